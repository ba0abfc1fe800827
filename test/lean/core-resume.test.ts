import { expect, test } from "vitest";
import { lastTarget } from "../support/core.ts";
import { ask, sharedLean, source } from "../support/lean.ts";

const lean = sharedLean();

const TWICE = `def twice : Nat → Nat
  | 0 => 0
  | n + 1 => twice n + 2

def open_ : Nat → { n : Nat // n < 3 }
  | 0 => ⟨0, sorry⟩
  | _ + 1 => ⟨1, by omega⟩
`;
const HEADER = "theorem twice_eq (n : Nat) : twice n = 2 * n";
const cases = (zero: string, successor: string) =>
  `induction n with\n| zero => ${zero}\n| succ k ih =>\n  ${successor}`;
const withHelper = (helper: string, proof: string) => `${helper}\n${HEADER} := by\n  ${proof}`;

/** Each begins like the one before it. */
const REPAIRS = [
  cases("simp [twice]", "rw [twice]"),
  cases("simp [twice]", "rw [twice]\n  omega"),
  cases("exact 1", "rw [twice]"),
  cases("exact 1", "rw [twice]\n  omega"),
  cases("exact 1", "rw [twice]\n  omega ("),
  cases("exact 1", "rw [twice]\n  sorry"),
  cases("sorry", "rw [twice.eq_2]\n  sorry"),
  cases("sorry", "rw [twice.eq_2]\n  omega"),
  cases("sorry", "rw [twice.eq_2]\n  omega"),
  "have h : (open_ 0).val = 0 := by rw [open_]\nomega",
  "have h : (open_ 0).val = 0 := by rw [open_]\ninduction n <;> grind [twice]",
  "have h : twice 0 = 0 := by simp? [twice]\nomega",
  "have h : twice 0 = 0 := by simp? [twice]\ninduction n <;> grind [twice]",
  withHelper("theorem key (n : Nat) : twice n = 2 * n := by omega", "exact key n"),
  withHelper("theorem key (n : Nat) : twice n = 2 * n := by omega", "rw [key]"),
  withHelper("theorem key (n : Nat) : twice n = 2 * n := by induction n <;> grind [twice]", "rw [key]"),
  withHelper("theorem key (n : Nat) : twice n = twice n := rfl", "rw [key]"),
  ...[
    ["n + n", "by omega"],
    ["n + n", "by induction n <;> grind [twice, double]"],
    ["n + n + 1", "by induction n <;> grind [twice, double]"],
    ["n + n", "sorry"],
  ].map(([body, proof]) =>
    withHelper(
      `def double (n : Nat) := ${body}
theorem first (n : Nat) : twice n = double n := ${proof}
theorem unfolded (n : Nat) : double n = 2 * n := by simp only [double]; omega
theorem second (n : Nat) : twice n = 2 * n := by rw [first, unfolded]`,
      "simp only [second, double]",
    ),
  ),
  "theorem twice_eq : ∀ {m : Nat}, twice m = 2 * m := by\n  intro m\n  induction m <;> grind [twice]",
  "theorem twice_eq : ∀ {m : Nat}, twice m = 2 * m := by\n  intro m\n  induction m",
];

test.each([
  ["a plain target", ""],
  ["a target behind `open … in`", "open Nat in\n@[simp] "],
])("a verdict on %s does not depend on the checks before it", async (_, lead) => {
  const file = `${TWICE}\n${lead}${HEADER} := by\n  sorry\n`;
  const inTurn = await lastTarget(lean, file);
  const verdicts = new Set<string>();
  for (const [index, code] of REPAIRS.entries()) {
    const [resumed, afresh] = [await inTurn.check(code), await lastTarget(lean, `${file}-- ${index}`)];
    expect(resumed, code).toEqual(await afresh.check(code));
    verdicts.add(resumed.verdict);
  }
  expect(verdicts).toEqual(new Set(["rejected", "proof", "sketch"]));
});

test("the helpers and the leading steps that a repair repeats are not run again", async () => {
  const { check } = await lastTarget(
    lean,
    `import Lean
elab "stamp" : tactic => do Lean.logError (toString (← IO.monoNanosNow))
theorem t : 1 = 1 := by sorry`,
  );
  async function stamps(helper: string, proof: string) {
    const checked = await check(
      `theorem l : 1 = 1 := by stamp; ${helper}\ntheorem t : 1 = 1 := by\n  stamp\n  ${proof}`,
    );
    return checked.verdict === "rejected" ? checked.errors.map(({ message }) => message) : [];
  }
  const [helper, main] = await stamps("rfl", "exact l");
  expect(await stamps("rfl", "exact l.symm")).toEqual([helper, main]);
  const afterChange = await stamps("exact rfl", "exact l.symm");
  expect(afterChange).toEqual([helper, expect.stringMatching(/^\d+$/)]);
  expect(afterChange).not.toContain(main);
});

test("a lemma is run once for all the targets at which it means the same, and again only if what it names changes", async () => {
  const file = source(`import Lean
elab "stamp" : tactic => do Lean.logError (toString (← IO.monoNanosNow))
theorem a : 1 = 1 := sorry
theorem b : 2 = 2 := sorry
@[simp] theorem c : 3 = 3 := sorry
theorem d : 4 = 4 := sorry`);
  async function stamp(target: string, base: string) {
    const place = { source: file, target };
    const { goal } = await ask(lean, "open", place);
    const code = `theorem base : ${base}\ntheorem l : True := by have := base; stamp; trivial\ntheorem ${target} : _ := by have := l; rfl`;
    const checked = await ask(lean, "check", { ...place, goal, code });
    expect(checked).toMatchObject({ verdict: "rejected", errors: [{ line: 2 }] });
    return checked.verdict === "rejected" && checked.errors[0]!.message;
  }
  const first = await stamp("a", "0 < 1 := by decide");
  expect(await stamp("b", "0 < 1 := by decide")).toBe(first);
  expect(await stamp("b", "0 < 1 := by omega")).toBe(first);
  expect(await stamp("b", "0 < 2 := by omega")).not.toBe(first);
  expect(await stamp("d", "0 < 1 := by decide")).not.toBe(first);
});

test("a proof that cites a lemma which an earlier check derived holds in the file", async () => {
  const { check, solved, place } = await lastTarget(lean, `${TWICE}\n${HEADER} := by\n  sorry\n`);
  await check("simp [twice]");
  const copy = await solved(await check(cases("exact twice.eq_1", "rw [twice.eq_2]; omega")));
  expect((await lean.judge(place.source, copy)).verdicts.at(-1)).toMatchObject({ status: "proved" });
});
