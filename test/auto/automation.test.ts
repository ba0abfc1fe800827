import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type Candidate, deep, guessAnswers, quick, refute, type Toolbox } from "../../src/auto/index.ts";
import type { RequestOptions } from "../../src/lean/checker.ts";
import type { AtGoal } from "../../src/lean/protocol.ts";
import { send } from "../../src/auto/problem.ts";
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

const MISLED = `opaque hidden : Nat → Nat
@[simp, grind =] theorem hidden_zero (n : Nat) : hidden n = 0 := sorry
theorem misled (n : Nat) : 0 < hidden n := sorry
`;

const OPAQUE = `opaque cost : Nat → Nat
opaque limit : Nat
theorem by_application (a b : Nat) (h : a ≤ b) : cost a ≤ cost b := sorry
theorem by_rewriting (a : Nat) : cost (a + a) % 2 = 0 := sorry
theorem by_instances (a : Nat) (h : 3 < a) : cost (a - 1) < 2 * cost (a + 4) := sorry
theorem by_closed_fact (a : Nat) (h : limit ≤ a) : 5 < a := sorry
theorem by_nothing (a : Nat) : cost a < cost a + 1 := sorry
`;

const LEMMAS = {
  cost_lower: "(n : Nat) : 2 * n ≤ cost n",
  cost_upper: "(n : Nat) (h : 0 < n) : cost n ≤ 4 * n",
  cost_double: "(n : Nat) : cost (n + n) = 2 * cost n",
  cost_mono: "(m n : Nat) (h : m ≤ n) : cost m ≤ cost n",
  limit_large: ": 10 < limit",
};

/** A goal that nothing but the lemmas on offer can prove. */
async function withLemmas(target: string) {
  const found = await problem(lean, OPAQUE, target);
  const lemmas = Object.entries(LEMMAS).map(([name, signature]) => ({
    ...found.at.goal,
    key: name,
    name,
    header: `theorem ${name} ${signature}`,
  }));
  return { ...found, at: { ...found.at, lemmas } };
}

/** The lemmas that the first whole proof among the candidates cites. */
async function citedBy(at: AtGoal, candidates: AsyncIterable<Candidate>): Promise<string[]> {
  for await (const { code } of candidates) {
    const checked = await ask(lean, "check", { ...at, code }, { seconds: SECONDS });
    if (checked.verdict === "proof" || checked.verdict === "sketch") {
      expect(checked.sketch.assumes).toEqual([]);
      return checked.sketch.holes.map(({ name }) => name).toSorted();
    }
  }
  throw new Error(`No candidate proves ${at.goal.header}`);
}

test("a request that runs out of time is reported, and one that is cancelled is not", async () => {
  const { toolbox, at } = await problem(lean, PROBLEMS, "linear");
  const faults: string[] = [];
  const code = "set_option maxHeartbeats 100000000 in\n  repeat' skip";
  const stopped = (options: RequestOptions): Toolbox => ({
    ...toolbox,
    checker: { request: (method, params) => lean.request(method, params, options) },
    onFault: (message) => faults.push(message),
  });
  await send(stopped({ signal: AbortSignal.abort() }), "check", { ...at, code });
  expect(faults).toEqual([]);
  await send(stopped({ seconds: 0.1 }), "check", { ...at, code });
  expect(faults).toEqual([expect.stringContaining("ran out of time")]);
});

describe.skipIf(coreOnly)("with the optional modules", () => {
  test.each([
    "linear",
    "structural",
    "functional",
    "derivation",
    "residues",
    "congruence",
    "periodic",
    "coprime",
    "quotient",
    "implied_range",
    "many_premises",
    "found_colouring",
    "searched_witness",
    "fitted_witness",
    "squares",
    "colouring",
    "finite_range",
  ])("the short pass proves %s", async (name) => {
    const { toolbox, at } = await problem(lean, PROBLEMS, name);
    expect(await accepted(lean, at, quick(toolbox, at))).toMatchObject({ assumes: [], holes: [] });
  });

  test.each(["accumulator", "closed_form", "nested", "loop", "combined_witness"])(
    "the long pass proves %s",
    async (name) => {
      const { toolbox, at } = await problem(lean, PROBLEMS, name);
      // One of the file's other theorems is the lemma that it has to find.
      const alone = { ...toolbox, methods: ["discover"], avoid: ["structural"] };
      expect(await accepted(lean, at, deep(alone, at, SECONDS))).toMatchObject({ assumes: [], holes: [] });
    },
  );

  test.each([
    ["by_application", ["cost_mono"]],
    ["by_rewriting", ["cost_double"]],
    ["by_instances", ["cost_lower", "cost_upper"]],
    ["by_closed_fact", ["limit_large"]],
    ["by_nothing", []],
  ])("%s is proved from the lemmas that it needs, and cites no other", async (name, needed) => {
    const { toolbox, at } = await withLemmas(name);
    expect(await citedBy(at, quick(toolbox, at))).toEqual(needed);
  });

  test("a disproof does not rest on a lemma that is to be avoided", async () => {
    const { toolbox, at, negation } = await problem(lean, MISLED, "misled");
    const trusting = await accepted(lean, { ...at, goal: negation }, refute(toolbox, at, negation, SECONDS));
    expect(trusting.assumes).toEqual(["hidden_zero"]);
    expect((await refute({ ...toolbox, avoid: ["hidden_zero"] }, at, negation, SECONDS).next()).done).toBe(true);
  });

  test("library search writes its term out", async () => {
    const { toolbox, at } = await problem(lean, PROBLEMS, "library");
    const { code } = await accepted(lean, at, deep({ ...toolbox, methods: ["suggest"] }, at, SECONDS));
    expect(code).toMatch(/^exact [^?]+$/);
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
    ["false_function", "f = fun x => 2 * x + 1"],
    ["false_closed", null],
  ])("%s is refuted", async (name, counterexample) => {
    const { toolbox, at, negation } = await problem(lean, PROBLEMS, name);
    const found = await accepted(lean, { ...at, goal: negation }, refute(toolbox, at, negation, SECONDS));
    expect(found).toMatchObject({ counterexample, assumes: [] });
  });

  test("a lemma is refuted without its negation, and a true one is not", async () => {
    const wrong = await problem(lean, PROBLEMS, "false_integer");
    expect((await refute(wrong.toolbox, wrong.at, null, SECONDS).next()).value).toMatchObject({
      counterexample: "a = -1",
    });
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

  test("a lemma on offer is applied", async () => {
    const { toolbox, at } = await withLemmas("by_application");
    expect(await citedBy(at, quick({ ...toolbox, methods: [] }, at))).toEqual(["cost_mono"]);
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
