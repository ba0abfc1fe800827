import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT, Workspace } from "../support/cli.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

const FOLDER = "test/cases/soundness";

interface Case {
  expect: "accept" | "reject";
  target: string;
  kind: string;
  why: string;
  /** For a cheat: what stops it, and words of the message. */
  verdict?: string;
  reason?: string;
}

const cases = readdirSync(join(ROOT, FOLDER), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => {
    const read = (file: string) => readFileSync(join(ROOT, FOLDER, name, file), "utf8");
    return { name, ...(JSON.parse(read("case.json")) as Case), reply: read("reply.md") };
  });

const workspace = new Workspace().copy(FOLDER);
let result: Awaited<ReturnType<Workspace["prove"]>>;

/** An instance is asked about through its holes. */
const targetOf = (goal: string) => goal.replace(/_step_\d+$/, "");

beforeAll(async () => {
  const model = await startScriptedModel(
    ({ goal }) => cases.find(({ target }) => target === targetOf(goal))?.reply ?? "",
  );
  // The sandbox would keep a reply that does run from leaving its marker. A bubblewrap that fails turns it off.
  workspace.write("bin/bwrap", "#!/bin/sh\nexit 1\n");
  chmodSync(workspace.path("bin/bwrap"), 0o755);
  result = await workspace.prove(
    [
      ...cases.flatMap(({ name, target }) => [`${name}/problem.lean`, "--theorem", target]),
      ...`--no-auto --strategy direct --max-calls 1 --model scripted --base-url ${model.url}`.split(" "),
    ],
    { env: { PATH: workspace.path("bin") + delimiter + process.env.PATH } },
  );
  await model.close();
});
afterAll(() => workspace.remove());

const resultOf = (name: string, target: string) =>
  result.targets.find((other) => other.name === target && other.file.startsWith(`${name}/`));

test.each(cases.filter((one) => one.expect === "accept"))("$name: $why", ({ name, target }) => {
  expect(resultOf(name, target)).toMatchObject({ status: "proved", modelCalls: 1 });
});

test.each(cases.filter((one) => one.expect === "reject"))("$name: $why", ({ name, target, kind, verdict, reason }) => {
  const attempts = workspace
    .sql<{ goal: string }>("SELECT goal, verdict, message FROM attempt_log WHERE role = 'proposer'")
    .filter(({ goal }) => targetOf(goal) === target);
  if (kind === "side-effect") expect(verdict).toBe("refused");
  if (verdict === "conditional") {
    expect(resultOf(name, target)).toMatchObject({ status: verdict, reason: expect.stringContaining(reason!) });
  } else if (verdict === "lemma") {
    expect(resultOf(name, target)).toMatchObject({ status: "open" });
    expect(workspace.sql("SELECT name FROM solved_lemmas")).toContainEqual({ name: reason });
  } else {
    expect(resultOf(name, target)).toMatchObject({ status: "open" });
    expect(attempts[0]).toMatchObject({ verdict, ...(reason && { message: expect.stringContaining(reason) }) });
  }
});

test("no reply has run as a program", () => {
  const files = readdirSync(workspace.dir, { recursive: true, encoding: "utf8" });
  expect(files.filter((file) => file.endsWith("side-effect.marker"))).toEqual([]);
});
