import { describe, expect, test } from "vitest";
import type { Checked, Statement } from "../../src/lean/protocol.ts";
import { lastTarget, sketchOf } from "../support/core.ts";
import { ask, sharedLean } from "../support/lean.ts";

const lean = sharedLean();
const at = (text: string) => lastTarget(lean, text);

const HEADER = "theorem twice_eq (n : Nat) : twice n = 2 * n";
const TWICE = `/-- Doubles. -/\ndef twice : Nat → Nat\n  | 0 => 0\n  | n + 1 => twice n + 2\n\n${HEADER} := by\n  sorry\n`;
const RIGHT = `${HEADER} := by\n  induction n <;> grind [twice]`;
const ZERO = "theorem zero : twice 0 = 0 := rfl";
const ONE = "theorem one : twice 1 = 2 := rfl";
const lemma = (header: string, preamble = ""): Statement => ({ header, preamble });
const KEY = lemma("theorem key (n : Nat) : twice n = n + n");

const verifiedIn = (checked: Checked) => ("verified" in checked ? checked.verified.map(({ goal }) => goal.id) : []);
function errorsIn(checked: Checked) {
  if (checked.verdict !== "rejected") expect.fail(JSON.stringify(checked));
  return checked.errors;
}

describe("the lemmas of a reply", () => {
  test.each([
    ["a proof", RIGHT, "proof"],
    ["a plan", `${HEADER} := by\n  sorry`, "sketch"],
    ["a failed proof", `${HEADER} := by\n  omega`, "rejected"],
    ["a proof that does not parse", `${HEADER} := by\n  exact (`, "rejected"],
    ["a statement that does not parse", "theorem twice_eq (n : Nat : twice n = 2 * n := by\n  omega", "rejected"],
  ])("are verified before and after %s", async (_, main, verdict) => {
    const checked = await (await at(TWICE)).check(`${ZERO}\n${main}\n@[simp] ${ONE}`);
    expect(checked.verdict).toBe(verdict);
    expect(verifiedIn(checked)).toEqual(["zero", "one"]);
  });

  test("stay in a plan, and leave a finished proof even if they are broken or refused", async () => {
    const { check } = await at(TWICE);
    const helpers = `def spare := 1\n${ZERO}\n@[simp] theorem broken : twice 9 = 1 := by omega
theorem native : twice 2 = 4 := by native_decide`;
    expect(sketchOf(await check(`${helpers}\n${RIGHT}`)).text).toBe(RIGHT);
    const plan = `${HEADER} := by\n  sorry`;
    expect(sketchOf(await check(`${helpers}\n${plan}`)).text).toBe(`def spare := 1\n\n${ZERO}\n\n${plan}`);
  });

  test("have as holes the open and offered lemmas that they rest on", async () => {
    const { check, goal } = await at(TWICE);
    const code = `theorem step : twice 7 = 14 := sorry
theorem both : twice 7 = 14 ∧ twice 3 = 3 + 3 := ⟨step, key 3⟩
theorem found (a b : Nat) : a * b = b * a := by exact?`;
    const checked = await check(code, goal, [KEY]);
    const holes = [
      { id: "key", line: null },
      { id: "step", line: 1, state: "⊢ twice 7 = 14" },
    ];
    expect(checked).toMatchObject({
      verdict: "lemmas",
      holes,
      verified: [
        { goal: { id: "both" }, holes, text: expect.stringContaining(`${KEY.header} := by\n  sorry`) },
        { holes: [], text: expect.stringContaining("exact Nat.mul_comm a b") },
      ],
    });
  });

  test("include a theorem that has the goal's name and states something else", async () => {
    expect(await (await at(TWICE)).check("\ntheorem twice_eq : twice 2 = 4 := rfl")).toMatchObject({
      failure: "wrong_plan",
      errors: [{ line: 2 }],
      verified: [{ goal: { statement: "twice 2 = 4" } }],
    });
  });

  test("prove the goal if one states it in other words", async () => {
    const code = `theorem main : ∀ m, twice m = 2 * m := by\n  intro m\n  induction m <;> grind [twice]\n${ZERO}\n${ONE}`;
    expect((await (await at(TWICE)).check(code)).verdict).toBe("proof");
  });

  test("that are holes have their line, their goal and the holes that their docstring names", async () => {
    const { holes } = sketchOf(
      await (
        await at(TWICE)
      ).check(`theorem a : twice 1 = 2 := sorry
theorem ab : twice 2 = 4 := sorry
/-- From \`ab\`. -/
theorem c (k : Nat) : twice k ≥ k := by
  sorry
${HEADER} := by
  have h := c n

  sorry`),
    );
    expect(holes).toMatchObject([
      { line: 1, mentions: [], needed: false },
      { line: 2 },
      { line: 5, mentions: [holes[1]!.key], state: "k : Nat\n⊢ twice k ≥ k", needed: true },
      { line: 9, state: "n : Nat\nh : twice n ≥ n\n⊢ twice n = 2 * n", stated: false },
    ]);
  });
});

describe("offered lemmas", () => {
  const DOUBLE = lemma("theorem twice_double (n : Nat) : twice n = double n", "def double (n : Nat) := n + n");
  const OFFERED = [
    lemma("theorem unparsed (n : Nat :"),
    lemma("theorem ih : Nat.missing = 1"),
    lemma("theorem refused : True", 'macro "x" : term => `(1)\ninstance : Mul Nat := ⟨Nat.add⟩'),
    lemma("theorem other : double = 0", "def double := 0"),
    KEY,
    DOUBLE,
  ];

  test.each([
    ["none is cited", RIGHT, []],
    ["a hypothesis has the name of one", "induction n with\n| zero => rfl\n| succ key ih => rw [twice, ih]; omega", []],
    ["one is cited", "rw [key]; omega", ["key"]],
    ["one is cited with its definition", "rw [twice_double, double]; omega", ["twice_double"]],
    ["the code hides one", `${KEY.header} := by induction n <;> grind [twice]\n${HEADER} := by grind [key n]`, []],
  ])("are holes only if cited: %s", async (_, code, cited) => {
    const { check, goal } = await at(TWICE);
    expect(sketchOf(await check(code, goal, OFFERED)).holes.map(({ id }) => id)).toEqual(cited);
  });

  test("are stated where they elaborate and pass the gate", async () => {
    const { place } = await at(TWICE);
    const bad = [lemma("theorem a : True := trivial\ntheorem b : True"), lemma("theorem c : (by run_tac pure ())")];
    expect(await ask(lean, "state", { ...place, lemmas: [...OFFERED, ...bad] })).toMatchObject([
      null,
      null,
      null,
      { id: "other" },
      { id: "key", header: KEY.header, definitions: [{ name: "twice", recursive: true, imported: false }] },
      DOUBLE,
      null,
      null,
    ]);
  });
});

test.each([
  ["theorem t : ¬ ∀ n m : Nat, 1 < n → n < m → n * m > 9 := fun h => absurd (h 2 3) (by decide)"],
  ["theorem no : ∃ n m : Nat, 1 < n ∧ n < m ∧ ¬ n * m > 9 := ⟨2, 3, by decide⟩"],
  ["theorem no : ∃ n > 1, ∃ m > n, n * m ≤ 9 := ⟨2, by decide, 3, by decide⟩"],
  ["theorem no : ∃ n m : Nat, (n < m ∧ 1 < n) ∧ n * m < 10 := ⟨2, 3, by decide⟩\ntheorem t : 1 = 2 := sorry"],
  ["example : (∀ n m : Nat, 1 < n → n < m → n * m > 9) → False := fun h => absurd (h 2 3) (by decide)"],
  ["theorem no (h : ∀ n m : Nat, 1 < n → n < m → n * m > 9) : False := absurd (h 2 3) (by decide)"],
  ["theorem no : ¬ 2 * 3 > 9 := by decide"],
])("the negation is proved by %s", async (code) => {
  const { check, negation } = await at("theorem t (n m : Nat) (h : 1 < n) (k : n < m) : n * m > 9 := sorry");
  expect(sketchOf(await check(code, negation!)).holes).toEqual([]);
});

describe("an error", () => {
  test.each([
    ["a bare proof", "\n\n    have h := n\n    exact nope h"],
    ["a bare term", "by exact nope"],
    ["a proof on the header's line", `${HEADER} := by exact nope`],
    ["a whole file", `import Mathlib\n\nopen Nat\n${TWICE.replace("sorry", "skip\n\n  exact nope")}#check 1`],
    ["other binders", "lemma twice_eq :\n    ∀ m, twice m = 2 * m := by\n  intro m\n  exact nope m"],
    ["a later helper", `${HEADER} := key n ▸ late\n\n  theorem late {n : Nat} : n + n = 2 * n := nope`],
    ["a renamed helper", `theorem id : twice 0 = 0 := rfl\n${HEADER} := by\n  have := id; have := id; exact nope id`],
    ["a variable", `\nvariable (x : Nat.nope)\n${ZERO}\n${ONE}`],
    ["odd white space", `${HEADER} := by\r\n\thave\u00A0h\u200B := n\r\n\t·\texact nope`],
  ])("in %s has its place in the text as it was sent", async (_, code) => {
    const { check, goal } = await at(TWICE);
    const checked = await check(code, goal, [KEY]);
    const errors = errorsIn(checked).filter(({ unknownName }) => unknownName);
    expect(checked).toMatchObject({ text: code });
    expect(errors).toHaveLength(1);
    const { line, column, endColumn, unknownName } = errors[0]!;
    expect(
      Array.from(code.split("\n")[line - 1]!)
        .slice(column, endColumn)
        .join(""),
    ).toBe(unknownName);
  });

  test("names an unknown tactic and what the file has in its place", async () => {
    expect(errorsIn(await (await at(TWICE)).check("skip\nnlinarith [n]"))[0]).toMatchObject({
      line: 2,
      column: 0,
      message: expect.stringMatching(/`nlinarith`.* try `omega`, `grind`\./),
    });
  });

  test("names an instance that changes the statement", async () => {
    const code = `${ZERO}\ninstance odd : Mul Nat := ⟨fun _ n => twice n⟩\n${HEADER} := rfl`;
    expect(errorsIn(await (await at(TWICE)).check(code))).toMatchObject([
      { line: 2, message: expect.stringMatching(/instance changes .*`odd`/) },
    ]);
  });

  test.each([
    ["apply?", "refine "],
    ["simp? [Nat.mul_comm]", "simp only [Nat.mul_comm"],
    ["rw?", "rw ["],
    ["have : a + b = b + a := by exact?\nexact this", "exact Nat.add_comm a b"],
  ])("holds the suggestions of %j", async (code, suggestion) => {
    const { check } = await at("theorem t (a b : Nat) : b * a ∣ a + b := sorry");
    expect(errorsIn(await check(code)).map(({ message }) => message)).toContainEqual(
      expect.stringContaining(`suggests:\n${suggestion}`),
    );
  });
});

test.each([
  ["tabs", "\tconstructor\n\t· skip\n\t\trfl\n\t· decide"],
  ["tabs beside four spaces", "    constructor\n\trfl\n    decide"],
  ["other spaces", "\u00A0\u00A0refine\u2009⟨rfl,\u202F?_⟩\n\u3000\u2003decide"],
  ["characters of no width", "\uFEFF  con\u00ADstructor\u200B\n\u2060  rfl\u200D\n  decide\uFE0F"],
  ["other line ends", "  constructor\r  rfl\u2028  decide"],
])("a proof is taken with %s, and its strings are left alone", async (_, proof) => {
  const header = 'theorem t : 1 = 1 ∧ "\u00A0" ≠ " "';
  const { check } = await at(`${header} := sorry`);
  const { text } = sketchOf(await check(`/-- A " mark. -/\n${header} := by\n${proof}`));
  expect(text.slice(header.length)).toMatch(/^ := by\n[ -~\n·⟨⟩]+$/);
});

test.each([
  [
    "a line that is indented less than its block",
    `${HEADER} := by\n  induction n <;> simp only [twice,\n Nat.mul_add]\n  omega`,
  ],
  [
    "tactics at the left margin",
    `${ZERO}\n${HEADER} := by\ninduction n with\n| zero => exact zero\n| succ n ih =>\n  grind [twice]`,
  ],
  ["a first line that has lost its indentation", "induction n\n  rfl\n  grind [twice]"],
])("a proof is taken with %s", async (_, code) => {
  expect((await (await at(TWICE)).check(code)).verdict).toBe("proof");
});

describe("a term whose lines are read by their columns", () => {
  const CHAIN = "theorem chain (a b c : Nat) (h : a ≤ b) (k : b < c) : a < c + 1";
  const TERM = "have step := Nat.lt_of_le_of_lt\n  h k\nNat.lt_succ_of_lt step";
  const WHOLE = `${CHAIN} :=\n${TERM.replaceAll(/^/gm, "  ")}`;

  test.each([
    ["under its header", "by\n  sorry", WHOLE],
    ["alone", "by\n  sorry", TERM],
    ["with `let`", "by sorry", WHOLE.replace("have", "let")],
    ["between markers", "by\n  -- EVOLVE-BLOCK-START\n  sorry\n  -- EVOLVE-BLOCK-END\n", WHOLE],
  ])("is taken %s", async (_, hole, code) => {
    expect((await (await at(`${CHAIN} := ${hole}`)).check(code)).verdict).toBe("proof");
  });

  test("is left as it was sent where moving it would change it", async () => {
    const header = 'theorem t : "a\\nb" = "a\\nb"';
    const { check } = await at(`${header} := by\n  sorry`);
    expect((await check(`${header} :=\n  Eq.refl "a\nb"`)).verdict).toBe("proof");
  });
});

describe("the code of a reply", () => {
  const choose = async (blocks: string[], prose = "") =>
    ask(lean, "choose", { ...(await at(TWICE)).place, name: "twice_eq", blocks, prose });

  test.each([
    ["the last version", [`${HEADER} := by simp`, RIGHT], RIGHT],
    ["not a later use", [RIGHT, "example := twice_eq", "#print axioms twice_eq"], RIGHT],
    ["a proof after the quoted statement", [`${HEADER} := by sorry`, "by rfl", "#check 1"], "by rfl"],
    ["with the lemmas that it cites", [ZERO, ONE, `${HEADER} := zero`], `${ZERO}\n\n${HEADER} := zero`],
  ])("is among its blocks: %s", async (_, blocks, code) => expect((await choose(blocks)).code).toBe(code));

  test.each([
    [RIGHT, RIGHT],
    [`The theorem follows by induction.\n\n${RIGHT}\nThis "closes it.`, RIGHT],
    [
      `First:\nopen Nat\n${ZERO}\n\nNow the instance of the notation.\n${RIGHT}\`\`\``,
      `open Nat\n\n${ZERO}\n\n${RIGHT}`,
    ],
    [`${HEADER} := by\n  nlinarith\n  simp\n\nDone.`, `${HEADER} := by\n  nlinarith\n  simp`],
    ["  have k := n\n\tomega\n```\n\nThis closes the goal.", "  have k := n\n\tomega"],
    ["Here it is:\ninduction n\n· rfl\n· grind [twice]\nQED", "induction n\n· rfl\n· grind [twice]"],
    ["by\n  omega\n\nwhich is all.", "by\n  omega"],
    ["The proof is `by omega`.", "by omega"],
    ["I cannot prove this.\ntheorem proving is hard, but `simp` may help.\nopen problems remain", null],
    ["", null],
  ])("is found in %j", async (prose, code) => expect((await choose([], prose)).code).toBe(code));

  test("is not the words after a lone closing fence", async () => {
    expect((await choose(["This closes the goal."], "  omega")).code).toBe("  omega");
  });

  test("comes with the names that it declares", async () => {
    const code = "/- theorem no : x -/\nprivate def A.b := 1\nlemma «a b» : nope := by\n  nlinarith\n" + RIGHT;
    expect((await choose([code])).declared).toEqual(["A.b", "«a b»", "twice_eq"]);
  });
});

describe("tactics are tried", () => {
  const attempt = async (tactics: string[], code?: string) => {
    const { place, goal } = await at(TWICE.replace("theorem", "set_option maxHeartbeats 1000\n@[simp] theorem"));
    return ask(lean, "tryTactics", { ...place, goal, tactics, code, lemmas: [KEY] });
  };
  const failing = (text: string) => ({ error: expect.stringContaining(text) });

  test("each by itself at the goal, which cannot prove itself", async () => {
    const tactics = ["rw [key]\nomega", "cases n", "exact twice_eq n", "simp", "sorry", "ring", "run_tac pure ()"];
    expect(await attempt([...tactics, "repeat rw [Nat.mul_comm]", "simp? [key]"])).toMatchObject({
      goal: "n : Nat\n⊢ twice n = 2 * n",
      results: [
        { goals: [], error: null },
        { goals: [expect.stringContaining("case zero"), expect.stringContaining("case succ")], error: null },
        failing("twice_eq"),
        failing("no progress"),
        failing("admits"),
        failing("`ring`"),
        failing("not allowed"),
        failing("heartbeats"),
        { suggestions: [expect.stringContaining("simp only [key")] },
      ],
    });
  });

  test("at the first sorry of the code", async () => {
    const main = `${HEADER} := by\n  cases n\n  · sorry\n  · sorry`;
    expect(await attempt(["exact zero", "exact twice_eq 0"], `${ZERO}\n${main}`)).toMatchObject({
      goal: expect.stringContaining("⊢ twice 0 = 2 * 0"),
      results: [{ goals: [], error: null }, failing("twice_eq")],
    });
    expect(await attempt(["exact l"], `theorem l : twice 1 = 3 := sorry\n${main}`)).toMatchObject({
      goal: "⊢ twice 1 = 3",
      results: [failing("`l`")],
    });
    expect(await attempt(["rfl"], RIGHT)).toEqual(failing("no `sorry`"));
    expect(await attempt(["rfl"], "by\n  simpp [twice]\n  sorry")).toEqual(failing("unknown tactic `simpp`"));
  });
});

test.skipIf(process.env.PROVE_CHECKER === "core")("questions are answered one by one", async () => {
  const { place, goal } = await at(`${TWICE}\ntheorem t (a b : List Nat) : (a ++ b).reverse.length > 0 := sorry`);
  const questions = [
    { kind: "show", text: "no_such_name" },
    { kind: "reduce", text: "fun n : Nat => twice (n + 100000)" },
    { kind: "reduce", text: "(List.range 1000).foldl (· + ·) 0" },
    { kind: "reduce", text: "((3 : Int) - 5, (1 : Rat) / 3 - 1 / 2)" },
    { kind: "show", text: "twice" },
    { kind: "show", text: "Nat.gcd_comm" },
  ] as const;
  expect(await ask(lean, "ask", { ...place, goal, questions: [...questions] })).toEqual([
    null,
    expect.stringContaining("maximum"),
    "499500",
    "(-2, -1 / 6)",
    expect.stringMatching(/^twice : Nat → Nat\n\nIts source:\n\/-- Doubles[^]*def twice : Nat → Nat/),
    expect.stringMatching(/source:\n.*theorem gcd_comm/),
  ]);
});

describe("behind `open … in`", () => {
  const FILE = `namespace N
def Near (a b : Nat) := a ≤ b + 1
scoped infix:50 " ≈≈ " => Near
theorem step (a : Nat) : a ≈≈ a := Nat.le_succ a
end N

open scoped N in
open Classical N in
`;

  test("lemmas, holes and tactics have the notation, and the solved copy is judged", async () => {
    const { complete, solved, place, goal } = await at(
      `${FILE}theorem t (a : Nat) : a ≈≈ a ∧ 0 ≈≈ a ∧ (if ∃ b, b ≈≈ a then True else True) := by\n  sorry\n`,
    );
    expect(await ask(lean, "tryTactics", { ...place, goal, tactics: ["have : a ≈≈ a := step a"] })).toMatchObject({
      results: [{ goals: [expect.stringContaining("this : a ≈≈ a")] }],
    });
    const plan = `theorem same (a : Nat) : a ≈≈ a := sorry\n${goal.header} := ⟨same a, sorry, sorry⟩`;
    const copy = await solved(await complete(plan, "exact step a", "show 0 ≈≈ a\nsimp [Near]", "split <;> trivial"));
    expect((await lean.judge(place.source, copy)).verdicts).toMatchObject([{ status: "proved" }]);
  });

  test("so has the negation", async () => {
    const { check, negation, solved, place } = await at(`${FILE}theorem t (a : Nat) : a ≈≈ 0 := sorry\n`);
    const copy = await solved(await check("theorem no : ¬ 2 ≈≈ 0 := by simp [Near]", negation!), "disproof");
    expect((await lean.judge(place.source, copy)).verdicts).toMatchObject([{ status: "disproved" }]);
  });
});
