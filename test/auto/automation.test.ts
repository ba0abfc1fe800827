import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { contradictory, deep, guessAnswers, quick, refute } from "../../src/auto/index.ts";
import { ask, sharedLean } from "../support/lean.ts";
import { accepted, problem, SECONDS } from "./support.ts";

const lean = sharedLean();
const PROBLEMS = readFileSync(new URL("problems.lean", import.meta.url), "utf8");
const coreOnly = process.env.PROVE_CHECKER === "core";

const SHRINK = `def shrink (n : Nat) : Nat := n / 2
@[simp, grind =] theorem shrink_id (n : Nat) : shrink n = n := sorry
theorem shrink_le (n : Nat) : shrink n ≤ n := sorry
`;

const RIDDLE = `abbrev riddle_solution : Nat := sorry
theorem riddle (n : Nat) : 7 * n + 1 = 260 ↔ n = riddle_solution := sorry
`;

describe.skipIf(coreOnly)("with the optional modules", () => {
  test.each([
    ["linear", /^omega$/],
    ["structural", /^induction n/],
    ["functional", /^fun_induction interleave/],
    ["derivation", /^induction h/],
    ["residues", /n = 2 \* k \+ 1/],
    ["congruence", /r < 8/],
    ["periodic", /n = k \+ 5/],
    ["coprime", /gcd_dvd_left/],
    ["quotient", /^induction n/],
    ["implied_range", /a < 5/],
    ["many_premises", /^revert[^]*decide/],
    ["found_colouring", /^refine ⟨fun i =>/],
    ["searched_witness", /^refine ⟨49, /],
    ["fitted_witness", /^refine ⟨n \^ 2 \+ 3 \* n \+ 1, /],
    ["squares", /Int.sq_nonneg/],
    ["colouring", /decide/],
    ["finite_range", /^unfold Prime/],
  ])("the short pass proves %s", async (name, shape) => {
    const { toolbox, at } = await problem(lean, PROBLEMS, name);
    expect(await accepted(lean, at, quick(toolbox, at))).toMatchObject({
      code: expect.stringMatching(shape),
      assumes: [],
    });
  });

  test.each([
    ["accumulator", "a.onto xs = a.toList ++ xs"],
    ["closed_form", "2 * triangle x = "],
    ["nested", "weight (xs ++ ys) = "],
    ["loop", "(h : "],
    ["combined_witness", "refine ⟨a"],
  ])("the long pass finds what %s needs", async (name, lemma) => {
    const { toolbox, at } = await problem(lean, PROBLEMS, name);
    // Without its neighbours, one of which is the lemma.
    const alone = { ...toolbox, methods: ["discover"], avoid: ["structural"] };
    const { code, assumes } = await accepted(lean, at, deep(alone, at, SECONDS));
    expect(code).toContain(lemma);
    expect(assumes).toEqual([]);
  });

  test("library search writes its term out", async () => {
    const { toolbox, at } = await problem(lean, PROBLEMS, "library");
    expect((await accepted(lean, at, deep(toolbox, at, SECONDS))).code).toBe("exact Nat.gcd_mul_left a b c");
  });

  test.each([
    ["false_number", "n = 16"],
    ["false_integer", "a = -1"],
    ["false_list", expect.stringMatching(/^xs = \[.*, ys = \[/)],
    ["false_tree", expect.stringContaining("node")],
    ["false_finite", "i = 4, b = false"],
    ["false_far", "n = 98765"],
    ["false_loop", "n = 15"],
    ["false_colouring", null],
    ["false_closed", null],
  ])("%s is refuted", async (name, counterexample) => {
    const { toolbox, at, negation } = await problem(lean, PROBLEMS, name);
    const found = await accepted(lean, { ...at, goal: negation }, refute(toolbox, at, negation, SECONDS));
    expect(found).toMatchObject({ counterexample, checked: true, assumes: [] });
  });

  test("a lemma is refuted without its negation, and a true one is not", async () => {
    const wrong = await problem(lean, PROBLEMS, "false_integer");
    expect((await refute(wrong.toolbox, wrong.at, null, SECONDS).next()).value).toMatchObject({ checked: true });
    const right = await problem(lean, PROBLEMS, "linear");
    expect((await refute(right.toolbox, right.at, null, SECONDS).next()).done).toBe(true);
  });

  test("tests leave out the values that are too large to compute", async () => {
    const { toolbox, at } = await problem(lean, PROBLEMS, "explosive");
    const params = { ...at, seconds: SECONDS, negated: false, thorough: false, tactics: [], avoid: [] };
    expect(await toolbox.checker.request("refute", params)).toMatchObject({ ok: true, result: null });
  });

  test("an answer is found by testing", async () => {
    const { toolbox, at, slots } = await problem(lean, RIDDLE, "riddle");
    expect((await guessAnswers(toolbox, at, slots).next()).value).toEqual({ [slots[0]!.id]: "37" });
  });
});

describe.each(coreOnly ? ["core"] : ["full", "core"])("with the %s checker", (checker) => {
  async function opened(text: string, name: string) {
    const found = await problem(lean, text, name);
    return checker === "core" ? { ...found, toolbox: { ...found.toolbox, methods: [] } } : found;
  }

  test("a proof keeps clear of an unproved lemma when told to", async () => {
    const { toolbox, at } = await opened(SHRINK, "shrink_le");
    const wary = { ...toolbox, avoid: ["shrink_id"], wins: { simp_all: 2, grind: 1 } };
    expect((await accepted(lean, at, quick(wary, at))).assumes).toEqual([]);
  });

  test.each([
    ["vacuous", true],
    ["linear", false],
    ["meant_to_clash", false],
  ])("the hypotheses of %s are reported as contradictory: %s", async (name, expected) => {
    const { toolbox, at } = await opened(PROBLEMS, name);
    expect(await contradictory(toolbox, at)).toBe(expected);
  });
});

describe("with the core alone", () => {
  async function opened(name: string) {
    const found = await problem(lean, PROBLEMS, name);
    return { ...found, toolbox: { ...found.toolbox, methods: [] } };
  }

  test.each(["structural", "functional"])("%s is proved by induction", async (name) => {
    const { toolbox, at } = await opened(name);
    expect((await accepted(lean, at, deep(toolbox, at, SECONDS))).method).toMatch(/induction$/);
  });

  test("an induction that does not close leaves its cases as goals", async () => {
    const { toolbox, at } = await opened("closed_form");
    let last = "";
    for await (const { code } of deep(toolbox, at, SECONDS)) last = code;
    expect(await ask(lean, "check", { ...at, code: last })).toMatchObject({ sketch: { holes: { length: 2 } } });
  });

  test.each([
    ["false_integer", "a = (-1)"],
    ["false_closed", null],
  ])("%s is refuted", async (name, counterexample) => {
    const { toolbox, at, negation } = await opened(name);
    const found = await accepted(lean, { ...at, goal: negation }, refute(toolbox, at, negation, SECONDS));
    expect(found.counterexample).toBe(counterexample);
  });

  test("the tactic that has won most often goes first, and imported ones join only where they parse", async () => {
    const { toolbox, at } = await opened("linear");
    const methods: string[] = [];
    for await (const { method } of quick({ ...toolbox, tactics: ["linarith"], wins: { linarith: 3 } }, at)) {
      methods.push(method);
    }
    expect(methods[0]).toBe("linarith");
    expect(methods).not.toContain("aesop");
  });
});
