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
  ])("%s is proved with the rule %s, and no rule breaks", async (name, rule) => {
    const { toolbox, at } = await problem(lean, SPECIFICATIONS, name);
    const trace: TraceEvent[] = [];
    const traced = { ...toolbox, methods: ["discover"], onTrace: (events: TraceEvent[]) => trace.push(...events) };
    const proof = await accepted(lean, at, deep(traced, at, SECONDS));
    expect(proof).toMatchObject({ assumes: [], holes: [], rules: expect.arrayContaining([rule]) });
    expect(trace).toContainEqual(expect.objectContaining({ kind: "run", rule, outcome: "done" }));
    expect(trace.filter(({ outcome }) => outcome === "broken")).toEqual([]);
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
