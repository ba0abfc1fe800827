import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { deep, refute } from "../../src/auto/index.ts";
import { call } from "../../src/auto/problem.ts";
import type { TraceEvent } from "../../src/auto/trace.ts";
import { sharedLean, source } from "../support/lean.ts";
import { project } from "../support/toolchain.ts";
import { accepted, problem, SECONDS } from "./support.ts";

const lean = sharedLean();
const PROBLEMS = readFileSync(new URL("mathlib.lean", import.meta.url), "utf8");
const NAMES = PROBLEMS.match(/(?<=^theorem )\w+/gm) ?? [];
const isFalse = (name: string) => name.startsWith("false_");
const hasMathlib = project !== undefined && "mathlib" in (await lean.environment(source(""))).dependencies;

describe.skipIf(!hasMathlib)("with Mathlib, under `npm run test:toolchain`", () => {
  test.each(NAMES.filter((name) => !isFalse(name) && name !== "infinitely_many"))("%s is proved", async (name) => {
    const { toolbox, at } = await problem(lean, PROBLEMS, name);
    expect(await accepted(lean, at, deep(toolbox, at, SECONDS))).toMatchObject({ assumes: [], holes: [] });
  });

  test("`grind`, which would overrun its limit, is kept from many inverses", async () => {
    const { toolbox, at } = await problem(lean, PROBLEMS, "many_inverses");
    const rules: string[] = [];
    const onTrace = (events: TraceEvent[]) => rules.push(...events.map(({ rule }) => rule));
    await accepted(lean, at, deep({ ...toolbox, methods: ["search"], onTrace }, at, SECONDS));
    expect(rules).not.toContain("grind");
  });

  test.each([
    ["infinitely_many", true],
    ["eventually", true],
    ["infimum", false],
    ["functional", false],
    ["unbounded", false],
    ["vanishing", false],
  ])("%s is remote: %s", async (name, result) => {
    const { toolbox, at } = await problem(lean, PROBLEMS, name);
    expect(await call(toolbox, "remote", { ...at, seconds: SECONDS })).toMatchObject({ result });
  });

  test.each(NAMES.filter(isFalse))("%s is refuted", async (name) => {
    const { toolbox, at, negation } = await problem(lean, PROBLEMS, name);
    const found = await accepted(lean, { ...at, goal: negation }, refute(toolbox, at, negation, SECONDS));
    expect(found).toMatchObject({ assumes: [], holes: [] });
  });
});
