import { describe, expect, test } from "vitest";
import { lastTarget, sketchOf } from "../support/core.ts";
import { ask, sharedLean } from "../support/lean.ts";

const lean = sharedLean();
const at = (text: string) => lastTarget(lean, text);

const TWICE = `def twice : Nat → Nat
  | 0 => 0
  | n + 1 => twice n + 2

theorem twice_eq (n : Nat) : twice n = 2 * n := by
  sorry
`;
const INDUCTION = "induction n with\n| zero => rfl\n| succ k ih => simp [twice]; omega";

describe("reading a reply", () => {
  test.each([
    ["tactics", INDUCTION],
    ["a by block", "by\n  induction n <;> grind [twice]"],
    ["a value", ":= by induction n <;> grind [twice]"],
    ["a term", "Nat.rec rfl (fun k ih => by grind [twice]) n"],
    ["an open before tactics", "open Nat in\ninduction n <;> grind [twice]"],
    ["another name", "theorem main (n : Nat) : twice n = 2 * n := by induction n <;> grind [twice]"],
    ["an example", "example (n : Nat) : twice n = 2 * n := by induction n <;> grind [twice]"],
    [
      "other binders",
      "lemma twice_eq : ∀ {m : Nat}, twice m = 2 * m := by\n  intro m\n  induction m <;> grind [twice]",
    ],
    [
      "a whole file",
      `import Mathlib\nopen BigOperators Nat\n${TWICE.replace("sorry", "induction n <;> grind [twice]")}#print axioms twice_eq`,
    ],
    [
      "a reworded definition",
      TWICE.replaceAll("| n + 1 => twice n", "| k + 1 => twice k").replace("sorry", "induction n <;> grind [twice]"),
    ],
    [
      "a broken helper that is not used",
      "theorem junk : 1 = 2 := rfl\ntheorem twice_eq (n : Nat) : twice n = 2 * n := by induction n <;> grind [twice]",
    ],
  ])("takes %s", async (_, code) => {
    const sketch = sketchOf(await (await at(TWICE)).check(code));
    expect(sketch.holes).toEqual([]);
    expect(sketch.text).toContain("theorem twice_eq (n : Nat) : twice n = 2 * n :=");
    expect(sketch.text).not.toMatch(/junk|import|def twice/);
  });

  test("renames a helper whose name the library or a later declaration has", async () => {
    const { check } = await at(`${TWICE}\ntheorem later : True := trivial\n`);
    const { text } = sketchOf(
      await check(`theorem later : twice 0 = 0 := rfl
theorem Nat.add_comm (k : Nat) : twice (k + 1) = twice k + 2 := rfl
theorem twice_eq (n : Nat) : twice n = 2 * n := by
  induction n with
  | zero => exact later
  | succ k ih => rw [Nat.add_comm k]; omega`),
    );
    expect(text).toContain("exact later_1");
    expect(text).toContain("rw [Nat.add_comm_1 k]");
  });

  test("drops a simp lemma that the proof did not use", async () => {
    const { check, goal } = await at(TWICE);
    const code = `@[simp] theorem idle : twice 5 = 10 := rfl\n${goal.header} := by induction n <;> grind [twice]`;
    expect(sketchOf(await check(code)).text).not.toContain("idle");
  });

  test("writes out what a search tactic found", async () => {
    const { check } = await at("theorem swap (a b : Nat) : a * b = b * a := by sorry");
    expect(sketchOf(await check("exact?")).text).toContain("exact Nat.mul_comm a b");
    expect(sketchOf(await check("simp? [Nat.mul_comm]")).text).toContain("simp only [Nat.mul_comm]");
  });

  test("does not let the target prove itself", async () => {
    const { check } = await at("@[simp] theorem wrong (n : Nat) : n + 1 = n := by sorry");
    for (const code of ["exact wrong n", "simp", "exact?"]) expect((await check(code)).verdict).toBe("rejected");
  });
});

describe("a failed proof", () => {
  const FAILING = `theorem base : twice 0 = 0 := rfl

theorem twice_eq (n : Nat) : twice n = 2 * n := by
  induction n with
  | zero => exact base
  | succ k ih =>
    rw [twice]
    exact Nat.no_such_lemma ih`;

  test("comes back with the place, the goal, the unknown name and the lemmas that held", async () => {
    expect(await (await at(TWICE)).check(FAILING)).toMatchObject({
      verdict: "rejected",
      failure: "unknown_name",
      errors: [
        { line: 8, column: 10, unknownName: "Nat.no_such_lemma", goal: expect.stringContaining("⊢ twice k + 2 =") },
      ],
      verified: [{ goal: { name: "base" }, text: "theorem base : twice 0 = 0 := rfl" }],
    });
  });

  test.each([
    ["a wrong step", FAILING, 1],
    ["a case left unfinished", "induction n with\n| zero => rfl\n| succ k ih => rw [twice]", 1],
    ["a bullet left unfinished", "induction n\n· rfl\n· rw [twice]", 1],
    ["goals left at the end", "induction n", 2],
    ["a wrong have", "have h : twice n = n + n := by omega\nomega", 1],
    ["an unknown tactic", "have h : 2 * n = n + n := by omega\nrw [h]\nnlinarith [sq_nonneg n]", 1],
  ])("with %s is salvaged", async (_, code, holes) => {
    const { check } = await at(TWICE);
    const failed = await check(code);
    if (failed.verdict !== "rejected") expect.fail(failed.verdict);
    expect(sketchOf(await check(failed.salvage!)).holes).toHaveLength(holes);
  });

  test("meets a limit although the file lifts it", async () => {
    const { check } = await at("set_option maxHeartbeats 0\ntheorem big : ∀ n < 5000, n * n ≠ 7 := by sorry");
    expect(await check("decide")).toMatchObject({ verdict: "rejected", failure: "resource_limit" });
  });
});

describe("a sketch", () => {
  test("a lemma's text and preamble have no other lemma that is only named like a field or a constructor", async () => {
    const { check } = await at(TWICE);
    const checked = await check(`theorem Even.map : 1 = 1 := rfl
theorem Even.step : 2 = 2 := rfl
def image (o : Option Nat) := o.map twice
inductive Walk : Option Nat → Prop
  | step (o) : Walk (image o)
theorem Walk.symm {o} (h : Walk o) : Walk o := h
theorem Other.symm : 3 = 3 := rfl
theorem walks (h : Walk none) : Walk none := h.symm.symm`);
    const { goal, text } = "verified" in checked ? checked.verified.at(-1)! : expect.fail();
    const declared = (code: string) => code.match(/(?<=^(theorem|def|inductive) )\S+/gm);
    expect(declared(goal.preamble)).toEqual(["image", "Walk"]);
    expect(declared(text)).toEqual(["image", "Walk", "Walk.symm", "walks"]);
  });

  test("a lemma that a hole's proof brings along fills its own sorry further down, and stands once", async () => {
    const [bound, exact] = ["theorem bound (n : Nat) : twice n ≤ 2 * n", "theorem exact (n : Nat) : 2 * n = twice n"];
    const proof = `${exact} := by induction n <;> grind [twice]`;
    const { complete } = await at(TWICE);
    const assembled = await complete(
      `${bound} := sorry\n${exact} := sorry\ntheorem twice_eq : _ := Nat.le_antisymm (bound n) (Nat.le_of_eq (exact n))`,
      `${proof}\n${bound} := Nat.le_of_eq (exact n).symm`,
      proof,
    );
    expect(assembled.verdict).toBe("proof");
    expect(sketchOf(assembled).text.match(/(?<=^theorem )\w+/gm)).toEqual(["exact", "bound", "twice_eq"]);
  });

  test("has its lemmas as holes, with the definitions that they share", async () => {
    const { check, complete } = await at(TWICE);
    const blueprint = `def double (n : Nat) := n + n
/-- Not cited yet. -/
theorem spare : twice 1 = 2 := sorry
theorem twice_double (n : Nat) : twice n = double n := by sorry
theorem twice_eq (n : Nat) : twice n = 2 * n := by rw [twice_double, double]; omega`;
    expect(sketchOf(await check(blueprint)).holes).toMatchObject([
      { name: "spare", needed: false, informal: "Not cited yet.", preamble: "" },
      { name: "twice_double", needed: true, stated: true, preamble: "def double (n : Nat) := n + n" },
    ]);
    const { text, holes } = sketchOf(await complete(blueprint, "induction n <;> grind [twice, double]"));
    expect(holes).toEqual([]);
    expect(text.match(/^(def|theorem) \w+/gm)).toEqual(["def double", "theorem twice_double", "theorem twice_eq"]);
  });

  test("gets a lemma on offer back as a hole, if it cites it", async () => {
    const { check, goal } = await at(TWICE);
    const [lemma] = sketchOf(
      await check(
        "theorem key (n : Nat) : twice n = n + n := sorry\ntheorem twice_eq (n : Nat) : twice n = 2 * n := by rw [key]; omega",
      ),
    ).holes;
    expect(sketchOf(await check("rw [key]; omega", goal, [lemma!])).holes).toMatchObject([{ key: lemma!.key }]);
    expect(sketchOf(await check(INDUCTION, goal, [lemma!])).holes).toEqual([]);
  });

  test("keeps the helpers of two holes apart when they have one name", async () => {
    const { complete } = await at("theorem both (n : Nat) : n + 0 = n ∧ 0 + n = n := ⟨sorry, sorry⟩");
    const proof = (claim: string) =>
      `theorem aux (n : Nat) : ${claim} := by omega\ntheorem main (n : Nat) : ${claim} := aux n`;
    const { text } = sketchOf(await complete("⟨sorry, sorry⟩", proof("n + 0 = n"), proof("0 + n = n")));
    expect(text).toContain("⟨by exact aux n, by exact aux_1 n⟩");
  });

  test.each([
    [
      "several goals at one hole",
      "theorem t (n : Nat) : n ≤ n ∧ 0 ≤ n := by\n  constructor <;> sorry",
      ["exact Nat.le_refl n", "exact Nat.zero_le n"],
    ],
    ["long proofs inside a term", "  theorem t (n : Nat) : n ≤ n ∧ 0 ≤ n := ⟨sorry, id sorry⟩", ["have := n\nomega"]],
    [
      "a hypothesis with no name",
      "theorem t : ∀ a b : Nat, a < b → a ≤ b := by\n  intros\n  sorry",
      ["exact Nat.le_of_lt h"],
    ],
    [
      "integers that print like naturals",
      "theorem t : True := by\n  have : (2 : Int) - 3 + 1 = 0 := sorry\n  trivial",
      ["decide"],
    ],
    [
      "a local definition",
      "theorem t (n : Nat) : n ≤ n + 1 := by\n  let m := n + 1\n  have h : m = n + 1 := rfl\n  sorry",
      ["intro m h\nomega"],
    ],
    [
      "a match of its own",
      "theorem t (n : Nat) : (match n with | 0 => 1 | k + 1 => k + 1) > 0 ∧ True := by\n  refine ⟨?_, trivial⟩\n  sorry",
      ["cases n <;> simp"],
    ],
    [
      "an included hypothesis",
      "variable (n : Nat) (h : 0 < n)\ninclude h\ntheorem t : n ≠ 0 ∧ True := ⟨sorry, trivial⟩",
      ["omega"],
    ],
    [
      "universes and instances",
      "theorem t {α : Type _} [DecidableEq α] (a : α) : decide (a = a) = true ∧ True := ⟨sorry, trivial⟩",
      ["simp"],
    ],
    ["a where lemma", "theorem t : 1 + 1 = 2 := go 1\nwhere go (n : Nat) : n + n = 2 * n := by sorry", ["omega"]],
    [
      "a calc step",
      "theorem t (a : Nat) : a < a + 2 :=\n  calc a < a + 1 := sorry\n    _ < a + 2 := by sorry",
      ["have := 1\nomega"],
    ],
    [
      "decreasing_by",
      "def halve (n : Nat) : Nat := if h : n = 0 then 0 else halve (n / 2) + 1\ndecreasing_by sorry",
      ["omega"],
    ],
    [
      "a mutual block",
      "mutual\ntheorem p : ∀ n : Nat, n ≤ n\n  | 0 => Nat.le_refl 0\n  | n + 1 => Nat.succ_le_succ (q n)\ntheorem q : ∀ n : Nat, n ≤ n\n  | 0 => sorry\n  | n + 1 => Nat.succ_le_succ (p n)\nend",
      ["omega"],
    ],
  ])("of the user's with %s is completed and judged", async (_, text, proofs) => {
    const { partial, complete, solved, place, target } = await at(text);
    const { verdicts } = await lean.judge(place.source, await solved(await complete(partial!, ...proofs)));
    expect(verdicts).toContainEqual(expect.objectContaining({ target: target.name, status: "proved" }));
  });

  test("may not leave data open", async () => {
    const { check } = await at("theorem t : ∃ n : Nat, 3 < n := sorry");
    expect(await check("exact ⟨sorry, sorry⟩")).toMatchObject({ verdict: "rejected", failure: "format" });
  });

  test("of a definition may not change its data", async () => {
    const { check } = await at("def small : { n : Nat // n < 3 } := ⟨1, sorry⟩");
    expect((await check("omega")).verdict).toBe("proof");
    expect((await check("def small : { n : Nat // n < 3 } := ⟨2, by omega⟩")).verdict).toBe("rejected");
  });
});

describe("a goal", () => {
  const keyOf = async (text: string) => (await at(text)).goal.key;

  test("keeps its key under other names, and loses it with another definition", async () => {
    const file = (base: number, name: string, variable: string) =>
      `def f := ${base}\ndef g (n : Nat) := match n with | 0 => f | _ => 1\ntheorem ${name} (${variable} : Nat) : g ${variable} < 9 := sorry`;
    const key = await keyOf(file(1, "a", "x"));
    expect(await keyOf(`def other (n : Nat) := match n with | 0 => 5 | _ => 1\n${file(1, "b", "y")}`)).toBe(key);
    expect(await keyOf(file(2, "a", "x"))).not.toBe(key);
    expect(await keyOf("theorem a (x : Nat) : x - 1 < x := sorry")).not.toBe(
      await keyOf("theorem a (x : Int) : x - 1 < x := sorry"),
    );
  });

  test.each([
    ["(b a : Nat) (k : b < 9) (h : a < b) : a + b < 20", 0],
    [": ∀ a b : Nat, a < b ∧ b < 9 → a + b < 20", 0],
    ["(a b : Nat) (h : a < b) (k : b < 9) : 20 > a + b", 0],
    ["(a b c : Nat) (h : a < b) (k : b < c) : a + b < 2 * c", null],
    ["(n m a b : Nat) (h : a < b) (k : b < 9) (l : n ≤ m) : a + b < 20", null],
    ["(a b : Nat) (h : a < b) (k : b < 9) : a < 8", null],
  ])("%s restates the ancestor %s", async (signature, expected) => {
    const { check, goal, place } = await at("theorem t (a b : Nat) (h : a < b) (k : b < 9) : a + b < 20 := sorry");
    const [lemma] = sketchOf(
      await check(`theorem l ${signature} := sorry\n${goal.header} := by have := @l; omega`),
    ).holes;
    expect(await ask(lean, "restates", { ...place, goal: lemma!, ancestors: [goal] })).toBe(expected);
  });

  test.each([
    ["¬ n * 2 < f n → f n = n + n", 0],
    ["2 * n ≤ f n ∧ 2 * (n + 1) ≤ f (n + 1)", null],
    ["∀ m ≤ n, 2 * m ≤ f m", null],
  ])("%s restates by arithmetic the ancestor %s", async (claim, expected) => {
    const { check, goal, place } = await at("opaque f : Nat → Nat\ntheorem t (n : Nat) : 2 * n ≤ f n := sorry");
    const code = `theorem l (n : Nat) : ${claim} := sorry\n${goal.header} := by have := l n; grind`;
    const [lemma] = sketchOf(await check(code)).holes;
    expect(await ask(lean, "restates", { ...place, goal: lemma!, ancestors: [goal] })).toBe(expected);
  });

  test("has a negation in the lowest universe, which the judge takes", async () => {
    const { negation, check, solved, place } = await at(
      "theorem all_equal.{u} (α : Type u) (a b : α) : a = b := sorry",
    );
    const copy = await solved(await check("exact fun h => nomatch h Bool true false", negation!), "disproof");
    expect(copy).toContain("theorem all_equal.disproof : ¬∀ (α : Type) (a b : α), a = b");
    expect((await lean.judge(place.source, copy)).verdicts).toMatchObject([{ status: "disproved" }]);
  });
});
