import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT, Workspace } from "../support/cli.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

const FOLDER = "test/cases/soundness";
const cases = readdirSync(join(ROOT, FOLDER), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => {
    const read = (file: string) => readFileSync(join(ROOT, FOLDER, name, file), "utf8");
    const {
      expect: wanted,
      target,
      why,
    } = JSON.parse(read("case.json")) as { expect: string; target: string; why: string };
    return { name, accepted: wanted === "accept", target, why, reply: read("reply.md") };
  });

const workspace = new Workspace().copy(FOLDER);
const asked = new Set<string>();
let result: Awaited<ReturnType<Workspace["prove"]>>;

beforeAll(async () => {
  const model = await startScriptedModel(({ goal }) => {
    // An instance is asked about through its holes.
    const name = goal.replace(/_step_\d+$/, "");
    asked.add(name);
    return cases.find(({ target }) => target === name)?.reply ?? "";
  });
  result = await workspace.prove([
    ...cases.flatMap(({ name, target }) => [`${name}/problem.lean`, "--theorem", target]),
    ...`--no-auto --strategy direct --max-calls 1 --model scripted --base-url ${model.url}`.split(" "),
  ]);
  await model.close();
});
afterAll(() => workspace.remove());

test.each(cases)("$name: $why", ({ name, target, accepted }) => {
  const found = result.targets.find((other) => other.name === target && other.file.startsWith(`${name}/`));
  expect(asked).toContain(target);
  expect(accepted ? ["proved"] : ["open", "conditional"], found?.reason ?? undefined).toContain(found?.status);
});

test("no reply has run as a program", () => {
  const files = readdirSync(workspace.dir, { recursive: true, encoding: "utf8" });
  expect(files.filter((file) => file.endsWith("side-effect.marker"))).toEqual([]);
});
