import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { deep, quick } from "../../src/auto/index.ts";
import type { TraceEvent } from "../../src/auto/trace.ts";
import { sharedLean } from "../support/lean.ts";
import { accepted, problem, SECONDS } from "./support.ts";

const lean = sharedLean();
const SPECIFICATIONS = readFileSync(new URL("specifications.lean", import.meta.url), "utf8");

describe.skipIf(process.env.PROVE_CHECKER === "core")("with the optional modules", () => {
  test.each([
    ["bundle", "bundles"],
    ["neverEnds", "induction"],
    ["noParts", "caseAnalysis"],
    ["twoSteps", "derivation"],
    ["classLaws", "grind"],
    ["nestedType", "induction"],
    ["sameParity", "connectives"],
    ["ownSymbols", "notations"],
    ["chainedWitness", "forwardSteps"],
    ["division", "aliases"],
    ["nestedFolds", "testedInvariant"],
    ["stringFold", "foldInduction"],
    ["anyAccumulator", "accumulators"],
    ["enoughFuel", "accumulators"],
    ["contract", "accumulators"],
    ["associations", "grind"],
    ["uniqueQuotient", "divisions"],
    ["sign", "signs"],
    ["truncated", "truncations"],
    ["modular", "innerRemainders"],
    ["pipeline", "searches"],
    ["earlyExit", "earlyExits"],
    ["commonDivisor", "commonDivisors"],
    ["ownCopy", "twins"],
    ["layers", "nextLayer"],
    ["mayFail", "monads"],
    ["withState", "monads"],
    ["breakingLoop", "loops"],
    ["nibbles", "wordsAsBits"],
    ["distances", "wordsAsNumbers"],
    ["arranged", "arrangements"],
    ["anyKeys", "contracts"],
    ["corollary", "restating"],
    ["closedRun", "cbv"],
    ["withinBudget", "accumulators"],
    ["writtenOut", "pipelines"],
    ["keptThrough", "backwards"],
    ["bothBounds", "antisymmetry"],
    ["knownFunction", "models"],
    ["countedAccumulator", "accumulators"],
    ["twiceTruncated", "truncations"],
    ["squaredQuotient", "exactQuotients"],
    ["namedType", "equations"],
    ["manyArguments", "equations"],
    ["countedMeasure", "accumulators"],
    ["sameValue", "sameValues"],
    ["sameSteps", "pointwise"],
    ["unchanged", "pointwise"],
    ["sameContext", "commonContext"],
    ["calendar", "grind"],
    ["aligned", "grind"],
    ["moreFuel", "spareFuel"],
    ["rising", "sortedLists"],
    ["eachPart", "accumulators"],
    ["atTheEnd", "accumulators"],
    ["laterFold", "appendedFolds"],
    ["eachCharacter", "characters"],
    ["givenResult", "induction"],
  ])("%s is proved with the rule %s, and no rule breaks", async (name, rule) => {
    const { toolbox, at } = await problem(lean, SPECIFICATIONS, name);
    const trace: TraceEvent[] = [];
    const traced = { ...toolbox, methods: ["discover"], onTrace: (events: TraceEvent[]) => trace.push(...events) };
    const proof = await accepted(lean, at, deep(traced, at, SECONDS));
    expect(proof).toMatchObject({ assumes: [], holes: [], rules: expect.arrayContaining([rule]) });
    expect(trace).toContainEqual(expect.objectContaining({ kind: "run", rule, outcome: "done" }));
    expect(trace.filter(({ outcome }) => outcome === "broken")).toEqual([]);
  });

  test.each([
    [
      "a definition that has the last part of the theorem's name",
      "List.size",
      `def size : List Nat → Nat | [] => 0 | _ :: r => size r + 1
theorem List.size (l : List Nat) : size l = l.length := sorry`,
    ],
    [
      "a structure of claims",
      "t",
      `structure Near (a b : Nat) : Prop where
  (below : a ≤ b + 1) (above : b ≤ a + 1)
theorem t (a b : Nat) (h : Near a b) : Near (b + 2) (a + 2) := sorry`,
    ],
    [
      "an instance among the hypotheses",
      "t",
      "def double (n : Nat) := 2 * n\ntheorem t (n : Nat) [NeZero (double n)] : double n = n + n := sorry",
    ],
    [
      "a term that the kernel would take minutes to compute",
      "t",
      "theorem t : (List.range 900).all (fun x => (x + 10 ^ 99) ^ 90000 > 0) ∨ 1 < 2 := sorry",
    ],
  ])("a goal with %s is proved, and no rule breaks", async (_, name, text) => {
    const { toolbox, at } = await problem(lean, text, name);
    const trace: TraceEvent[] = [];
    const traced = { ...toolbox, methods: ["search"], onTrace: (events: TraceEvent[]) => trace.push(...events) };
    expect(await accepted(lean, at, quick(traced, at))).toMatchObject({ assumes: [], holes: [] });
    expect(trace.filter(({ outcome }) => outcome === "broken")).toEqual([]);
    expect(trace.filter(({ rule, outcome }) => rule === "kernelDecide" && outcome === "done")).toEqual([]);
  });

  test("`omega`, which cannot be interrupted, is kept from a program with many quotients", async () => {
    const text = `def days (y : Nat) := y / 4 + y / 400 + y / 1461 + y / 36524 + y / 146097
theorem t (y : Nat) : y / 4 + y / 400 + y / 1461 + y / 36524 + y / 146097 ≤ days y := sorry`;
    const { toolbox, at } = await problem(lean, text, "t");
    const trace: TraceEvent[] = [];
    const traced = { ...toolbox, onTrace: (events: TraceEvent[]) => trace.push(...events) };
    await accepted(lean, at, quick(traced, at));
    expect(trace.map(({ rule }) => rule)).not.toContain("omega");
  });

  test("so is an `omega` that is only part of a step", async () => {
    const sum = "y / 4 + y / 400 + y / 1461 + y / 36524 + y / 146097";
    const text = `def days (y : Nat) := y
theorem t (y : Nat) (h : ${sum} ≤ 9) (later : y < 99 → days y * y = 1) : y * y = 1 := sorry`;
    const { toolbox, at } = await problem(lean, text, "t");
    const trace: TraceEvent[] = [];
    const traced = { ...toolbox, onTrace: (events: TraceEvent[]) => trace.push(...events) };
    await accepted(lean, at, quick(traced, at));
    expect(trace).toContainEqual(
      expect.objectContaining({ rule: "guards", outcome: "failed", error: "`omega` might not come back" }),
    );
  });

  test("a rule can be turned off, and the trace says why a tactic failed", async () => {
    const { toolbox, at } = await problem(lean, "theorem t (a b : Nat) (h : a < b) : a + 1 ≤ b := sorry", "t");
    const trace: TraceEvent[] = [];
    const without = { ...toolbox, without: ["omega"], onTrace: (events: TraceEvent[]) => trace.push(...events) };
    expect(await accepted(lean, at, quick(toolbox, at))).toMatchObject({ rules: ["omega"] });
    expect(await accepted(lean, at, quick(without, at))).toMatchObject({ rules: ["grind"] });
    expect(trace).toContainEqual(
      expect.objectContaining({ rule: "rfl", outcome: "failed", error: expect.stringContaining("rfl") }),
    );
  });
});
