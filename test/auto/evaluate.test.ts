import { expect, test } from "vitest";
import { sharedLean } from "../support/lean.ts";
import { evaluated } from "./support.ts";

const lean = sharedLean();

const FILE = `noncomputable def least : Nat := Classical.choice ⟨0⟩
noncomputable def top (p : Nat → Prop) : Nat := Classical.epsilon fun n => p n ∧ ∀ m, p m → m ≤ n
open Classical in noncomputable def size (p : Nat → Prop) : Nat := if ∃ n, p n then 1 else 0
theorem goal : True := sorry
`;

test.skipIf(process.env.PROVE_CHECKER === "core").each([
  ["least > 1", /^No case could be tested/],
  ["∀ n, top (· < n + 1) = n + 5", /^No case could be tested/],
  ["∀ n, least = n + 1 → n < 9", /^No case could be tested/],
  ["∀ n : Nat, n * n ≤ 3 ^ n", /^Cases tested: 100\. None fails/],
  ["∀ l : List Nat, l.mergeSort.head? = l.min?", /^Cases tested: 100\. None fails/],
  ["∀ n : Nat, n < 3 ∨ least > n", /^Cases tested: 3\. .* Another 97 could not be tested/],
  ["∀ n : Nat, n < n * n", /^false\. Counterexample: n = 0/],
  ["∀ n, 0 < size (· < n)", /^false\. Counterexample: n = 0/],
  ["∀ (α : Type) (f : α → α), ∃ x, f x = f x", /^false\. Counterexample: α = Empty/],
  ["size (fun _ => True) + 1", /^2$/],
  ["size (· < 0) = 0", /^true$/],
])("`evaluate` says how far %s was tested", async (claim, answer) => {
  expect(await evaluated(lean, FILE, claim)).toMatch(answer);
});
