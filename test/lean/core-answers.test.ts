import { describe, expect, test } from "vitest";
import { lastTarget } from "../support/core.ts";
import { ask, sharedLean, source } from "../support/lean.ts";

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
    [CONTEST, '"seven"', "elaborate"],
    [CONTEST, "sorry", "sorry"],
    [CONTEST, "7\n#eval 1", "parse"],
    [CONTEST, "by run_tac pure ()", "runs code"],
  ])("refuses what is no answer %#", async (text, answer, reason) => {
    expect(await refusalOf(text, answer)).toContain(reason);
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
    expect(outside(copy)).toBe(outside(text));
    expect((await lean.judge(source(text), copy)).verdicts).toMatchObject([{ status: "proved" }]);
  });
});

test("likely slips in a statement are warned of", async () => {
  const text =
    "theorem a (n : Nat) : n - 1 + 1 = n / 1 := sorry\ntheorem b : m + 0 = m := sorry\ntheorem c {k : Int} : k - 1 < k := sorry";
  const { targets } = await ask(lean, "load", { source: source(text) });
  expect(targets.map(({ warnings }) => warnings)).toEqual([
    [expect.stringContaining("subtraction"), expect.stringContaining("division")],
    [expect.stringContaining("`m`")],
    [],
  ]);
});
