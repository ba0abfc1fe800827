import { describe, expect, test } from "vitest";
import { evaluated } from "../auto/support.ts";
import { sharedLean, source } from "../support/lean.ts";
import { project } from "../support/toolchain.ts";

const lean = sharedLean();
const hasMathlib = project !== undefined && "mathlib" in (await lean.environment(source(""))).dependencies;

const FILE = `import Mathlib
noncomputable def leastFactor (n : ℕ) : ℕ := sInf {p | p.Prime ∧ p ∣ n}
noncomputable def root (n : ℕ) : ℕ := sSup {k | k * k ≤ n}
noncomputable def multiples (n : ℕ) : ℕ := {k | n ∣ k}.ncard
noncomputable def density (A : Set ℕ) : ℝ := Filter.atTop.limsup fun n => (A ∩ Set.Iio n).ncard / (n : ℝ)
theorem goal : True := sorry
`;

describe.skipIf(!hasMathlib)("with Mathlib, under `npm run test:toolchain`", () => {
  // A counterexample comes from refutation, and has been checked as a disproof.
  test.each([
    ["∀ n, 0 < n → 2 ≤ leastFactor n", /^false\. Counterexample: n = 1/],
    ["∀ n, 0 < root n", /^false\. Counterexample: n = 0/],
    ["∀ A : Set ℝ, A.Finite → sSup A ∈ A", /^false\. Counterexample: A = ∅/],
    ["∀ A : Set ℕ, A.Nonempty → 0 < A.ncard", /^false\. Counterexample: A = Set.univ/],
    ["∀ (p : ℕ → Prop) n, Nat.nth p n < Nat.nth p (n + 1)", /^false\. Counterexample: p = fun _ => False/],
    ["∀ A, 0 < density A", /^false\. Counterexample: A = ∅/],
    ["leastFactor 1", /^0$/],
    ["leastFactor 35", /^5$/],
    ["root 10", /^3$/],
    ["multiples 1", /^0$/],
    ["{k : ℕ | 3 * k < 20 ∧ k % 2 = 1}.ncard", /^3$/],
    ["Nat.nth (fun _ => False) 4", /^0$/],
    ["density ∅", /^0$/],
  ])("`evaluate` settles %s by proof", async (term, answer) => {
    expect(await evaluated(lean, FILE, term)).toMatch(answer);
  });
});
