import { describe, expect, test } from "vitest";
import { lastTarget } from "../support/core.ts";
import { ask, sharedLean, source } from "../support/lean.ts";
import { inForm } from "../support/modules.ts";

const lean = sharedLean();

const CONTEST = `def hop (n : Nat) := 2 * n + 3
abbrev contest_solution : Nat := sorry -- 7
-- The answer is 7.
/-- Where does the hop land? -/
theorem contest : hop 2 = contest_solution := sorry
`;
const QUESTION = "abbrev q_solution : Prop := sorry\ntheorem q : (∀ n : Nat, 0 ≤ n) ↔ q_solution := sorry";
const SUM = "abbrev s_solution : Nat := sorry\ntheorem s : (List.range 5).sum = s_solution := sorry";
const FORMULA =
  "abbrev f_solution : Nat → Nat := sorry\ntheorem f (n : Nat) : (List.range n).sum = f_solution n := sorry";

/** A question in PutnamBench's form, whose answer is called `a_solution`. */
const asking = (type: string, statement: string, above = "") =>
  `${above}\nabbrev a_solution : ${type} := sorry\ntheorem a ${statement} := sorry`;

/** The same with the slot in the statement. */
const inline = (statement: string) =>
  `macro "answer(" value:term ")" : term => pure value\ntheorem a ${statement} := sorry`;

const POWER = asking("Nat", ": 7 ^ 2024 % 1000 = a_solution");
const PRODUCT = asking("Nat → Nat → Nat", "(x y : Nat) : (x + 1) * (y + x) = a_solution x y");
const ADDITIVE = asking("(Nat → Nat) → Prop", "(f : Nat → Nat) : (∀ x y, f (x + y) = f x + f y) ↔ a_solution f");
const RANGE = asking("Nat → Prop", "(n : Nat) : 2 < n ∧ n * n < 20 ↔ a_solution n");
const GIVEN = asking("Nat → Prop", "(n : Nat) (h : a_solution n) (k : 0 < n) : n % 4 = 1");
const CLASH = asking("Nat → Prop", "(n : Nat) (h : a_solution n) (k : n % 2 = 0) : False");
const BOUNDED = inline("(n : Nat) (h : n < answer(sorry)) : n * n < 20");
const APPLIED = inline("(n : Nat) : (answer(sorry) : Nat → Prop) (2 * n) → (2 * n) % 4 = 2");

async function refusalOf(text: string, answer: string) {
  const { target, place } = await lastTarget(lean, text);
  return (await ask(lean, "open", { ...place, answers: { [target.slots[0]!.id]: answer } })).refusal;
}

describe("an answer slot", () => {
  test("is shown without the comments that give it away, and read from a reply", async () => {
    const { context, place, target } = await lastTarget(lean, CONTEST);
    expect(context).toContain("abbrev contest_solution : Nat := sorry");
    expect(context).not.toContain("7");
    const code = "abbrev contest_solution : Nat := 3 + 4\ntheorem contest : hop 2 = contest_solution := rfl";
    expect(await ask(lean, "answers", { ...place, code })).toEqual({ [target.slots[0]!.id]: "3 + 4" });
  });

  test.each([
    [CONTEST, "7"],
    [CONTEST, "2 ^ 3 - 1"],
    [QUESTION, "True"],
    [FORMULA, "fun n => n * (n - 1) / 2"],
    [POWER, "401"],
    [POWER, "7 ^ 4 % 1000"],
    [PRODUCT, "fun x y => (x + 1) * y + x * (x + 1)"],
    [ADDITIVE, "fun f => ∃ c, ∀ x, f x = c * x"],
    [RANGE, "fun n => 2 < n ∧ n < 5"],
    [GIVEN, "fun n => n = 1 ∨ n = 5"],
    [CLASH, "fun n => n % 2 = 1"],
    [BOUNDED, "5"],
    [APPLIED, "fun k => k = 2 ∨ k = 6"],
    [asking("Nat → Prop", "(n : Nat) : n * n = 2 ↔ a_solution n"), "fun _ => False"],
    [asking("Nat", "(n : Nat) (h : n < 0) (k : n < a_solution) : n = 1"), "3"],
    [asking("List Nat", ": [1, 2].reverse = a_solution"), "[2, 1]"],
    [inline(": answer(sorry) ↔ ∀ n : Nat, 0 ≤ n"), "True"],
    [inline(": answer(sorry) ↔ ∀ n : Nat, 0 < n"), "False"],
    [inline("(a b c : Nat) (h : a = c) (k : b = c) : a * b = answer(sorry)"), "c * c"],
  ])("takes a value %#", async (text, answer) => {
    expect(await refusalOf(text, answer)).toBeNull();
  });

  test.each([
    [CONTEST, "hop 2", "restates"],
    [`noncomputable ${SUM}`, "Classical.choose (⟨7, rfl⟩ : ∃ n, n = 7)", "restates"],
    [QUESTION, "∀ n : Nat, 0 ≤ n", "restates"],
    [SUM, "(List.range 5).sum", "restates"],
    [SUM, "0 + (List.range 5).sum", "restates"],
    [FORMULA, "fun k => (List.range k).sum", "restates"],
    [POWER, "let a := 7; a ^ 2024 % 1000", "restates"],
    [POWER, "(fun a => a ^ 2024 % 1000) 7", "restates"],
    [POWER, "id 7 ^ id 2024 % 1000", "restates"],
    [POWER, "((· % 1000) ∘ (7 ^ ·)) 2024", "restates"],
    [POWER, "match (7, 1000) with | (a, m) => a ^ 2024 % m", "restates"],
    [POWER, "Nat.mod (Nat.pow 7 2024) 1000", "restates"],
    [POWER, "((7 : Int) ^ 2024 % 1000).toNat", "restates"],
    [POWER, "(⟨7 ^ 2024 % 1000, Nat.mod_lt _ (by decide)⟩ : Fin 1000).val", "restates"],
    [GIVEN, "fun n => n < (⟨0, by decide⟩ : Fin 5).val", "contradict"],
    [CONTEST, "3 + 2 * 2", "restates"],
    [PRODUCT, "fun a b => (a + b) * (1 + a)", "restates"],
    [PRODUCT, "fun a b => (a + b) * 1 * (1 + a)", "restates"],
    [ADDITIVE, "fun f => ∀ x y, f (x + y) = f x + f y", "restates"],
    [ADDITIVE, "fun g => ∀ b a, g b + g a = g (a + b)", "restates"],
    [RANGE, "fun n => 20 > n * n ∧ n > 2", "restates"],
    [GIVEN, "fun n => 1 = n % 4", "restates"],
    [asking("Nat → Prop", "(n : Nat) : 4 ∣ n + 1 ↔ a_solution n"), "fun n => ∃ c, n + 1 = c * 4", "restates"],
    [
      asking("Nat → Prop", ": Is a_solution", "def Is (p : Nat → Prop) := ∀ n, n * n = 4 ↔ p n"),
      "fun n => n * n = 4",
      "restates",
    ],
    [asking("Nat → Prop", ": (fun n => 4 ∣ n) = a_solution"), "fun n => ∃ c, n = 4 * c", "restates"],
    [inline("(n : Nat) : n * (n + 1) = answer(sorry)"), "let m := n + 1; m * n", "restates"],
    [GIVEN, "fun _ => False", "contradict"],
    [GIVEN, "fun n => n + 1 < n", "contradict"],
    [GIVEN, "fun n => n = 0", "contradict"],
    [GIVEN, "fun n => n ∈ ([] : List Nat)", "contradict"],
    [CLASH, "fun _ => False", "contradict"],
    [BOUNDED, "0", "contradict"],
    [APPLIED, "fun _ => False", "contradict"],
    [APPLIED, "fun k => k = 1", "contradict"],
    [APPLIED, "fun k => 2 = k % 4", "restates"],
    [CONTEST, '"seven"', "elaborate"],
    [CONTEST, "sorry", "sorry"],
    [CONTEST, "7\n#eval 1", "parse"],
    [CONTEST, "by run_tac pure ()", "runs code"],
  ])("refuses what is no answer %#", async (text, answer, reason) => {
    expect(await refusalOf(text, answer)).toContain(reason);
  });

  test.each([
    [POWER, "let a := 7; a ^ 2024 % 1000", "rfl", "restates"],
    [GIVEN, "fun _ => False", "h.elim", "contradict"],
  ])("is refused by the judge too %#", async (text, answer, proof, reason) => {
    const solution = text.replace("sorry", answer).replace("sorry", proof);
    const { verdicts } = await lean.judge(source(text), inForm(solution));
    expect(verdicts.at(-1)).toMatchObject({ status: "open", reason: expect.stringContaining(reason) });
  });
});

describe("EVOLVE-BLOCK markers", () => {
  const TARGET = "theorem t (n : Nat) : n + 0 = n := by\n  -- EVOLVE-BLOCK-START\n  sorry\n  -- EVOLVE-BLOCK-END\n";
  const AREA = "-- EVOLVE-BLOCK-START\n-- EVOLVE-BLOCK-END\n\n";
  const outside = (text: string) => text.replaceAll(/EVOLVE-BLOCK-START[^]*?EVOLVE-BLOCK-END/g, "");
  const WITH_LEMMA = "theorem aux (k : Nat) : k + 0 = k := by\n  omega\ntheorem t (n : Nat) : n + 0 = n := aux n";

  test.each([
    ["a lemma and an area for it", AREA + TARGET, WITH_LEMMA],
    ["a lemma and no area", TARGET, WITH_LEMMA],
    ["equations", AREA + TARGET, "theorem t : ∀ n : Nat, n + 0 = n\n  | 0 => rfl\n  | _ + 1 => rfl"],
  ])("bound a proof with %s", async (_, text, code) => {
    const { check, solved } = await lastTarget(lean, text);
    const copy = await solved(await check(code));
    expect(outside(copy)).toBe(outside(inForm(text)));
    expect((await lean.judge(source(text), copy)).verdicts).toMatchObject([{ status: "proved" }]);
  });
});
