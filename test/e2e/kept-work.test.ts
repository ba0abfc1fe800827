/** A run never damages what a person or another run has written, and leaves nothing stale behind. */
import { existsSync, linkSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { ROOT, type Workspace } from "../support/cli.ts";
import { workspace } from "../support/system.ts";
import { lemmaByLemma, PROBLEM, scripted } from "./scene.ts";

const EASY = ["--jobs", "1", "--timeout", "10m"];
const COPY = "runs/solved/a.lean";
const theorem = (name: string, claim = "n ≤ n + 1") => `theorem ${name} (n : Nat) : ${claim} := by\n  sorry\n`;
const TWO = theorem("first") + theorem("second", "n - n = 0");

async function startAgent(space: Workspace) {
  const client = new Client({ name: "test", version: "0" });
  const env = process.env as Record<string, string>;
  const server = { command: join(ROOT, "prove"), args: ["mcp", "--jobs", "1"], cwd: space.dir, env };
  const transport = new StdioClientTransport(server);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const check = (name: string, code: string) =>
    client.callTool({ name: "check", arguments: { file: "a.lean", theorem: name, code } }, undefined, {
      timeout: 600_000,
    });
  /** Waits for as long as it takes, where the client's own `close` would kill the server. */
  const leave = () =>
    new Promise<void>((resolve) => {
      client.onclose = resolve;
      process.kill(transport.pid!, "SIGTERM");
    });
  return { check, leave };
}

test.each([
  ["an edited input", `-- Newer.\n${TWO}`],
  ["the same input", TWO],
])("an idle MCP server that is closed leaves alone a run's copy of %s", async (_, input) => {
  const space = workspace({ "a.lean": TWO });
  const agent = await startAgent(space);
  await agent.check("first", "omega");
  space.write("a.lean", input);
  await space.prove(["a.lean", ...EASY]);
  const newer = [space.read(COPY), statSync(space.path(COPY)).ino];
  await agent.leave();
  expect([space.read(COPY), statSync(space.path(COPY)).ino]).toEqual(newer);
  expect(readdirSync(space.path("runs/solved"))).toEqual(["a.lean"]);
});

test("an agent's proof joins those that a run has written meanwhile", async () => {
  const space = workspace({ "a.lean": TWO });
  const agent = await startAgent(space);
  await agent.check("first", "exact wrong");
  await space.prove(["a.lean", "--theorem", "second", ...EASY]);
  await agent.check("first", "omega");
  expect(space.read(COPY)).not.toContain("sorry");
});

test("an edit of a solved copy survives, also when no proof holds any more", async () => {
  const space = workspace({ "a.lean": theorem("first") });
  await space.prove(["a.lean", ...EASY]);
  const solved = space.read(COPY);
  space.write(COPY, `-- Mine.\n${solved}`);
  const { targets, stderr } = await space.prove(["a.lean", ...EASY]);
  expect(targets).toMatchObject([{ status: "proved", solution: "runs/solved/a.alt1.lean" }]);
  expect(space.read("runs/solved/a.alt1.lean")).toBe(solved);
  expect(stderr).toContain(`${COPY} was edited`);

  space.write("a.lean", theorem("first", "n < 3"));
  await space.prove(["a.lean", "--no-auto", ...EASY]);
  expect(readdirSync(space.path("runs/solved"))).toEqual(["a.lean"]);
  expect(space.read(COPY)).toBe(`-- Mine.\n${solved}`);
});

test.each([
  ["another statement", theorem("first", "n < 3"), true],
  ["no target", "-- Nothing is left.\n", true],
  ["another statement, and a store with no record of writes", theorem("first", "n < 3"), false],
])("a stale copy goes when its input has %s", async (_, input, isRecorded) => {
  const space = workspace({ "a.lean": theorem("first") });
  await space.prove(["a.lean", ...EASY]);
  if (!isRecorded) space.sql("DELETE FROM copy_writes");
  space.write("a.lean", input);
  const { stderr } = await space.prove(["a.lean", "--no-auto", ...EASY]);
  expect(existsSync(space.path(COPY))).toBe(false);
  expect(stderr).toContain("has been removed");
});

test("an edit of a written plan survives", async () => {
  const space = workspace({ "a.lean": PROBLEM });
  const command = ["a.lean", "--plan-only", ...(await scripted(lemmaByLemma)).flags];
  await space.prove(command);
  const plan = "runs/solved/a.both.plan.lean";
  const edited = `${space.read(plan)}-- Mine.\n`;
  space.write(plan, edited);
  const { targets } = await space.prove(command);
  expect([space.read(plan), targets[0]!.reason]).toEqual([edited, expect.stringContaining("a.both.plan.alt1.lean")]);
});

/** Has Node kill itself before it renames a file to `a.lean`, or in the middle of the first proof that it writes there. */
const KILLER = `const fs = require("node:fs");
const { renameSync, writeSync } = fs;
const isInput = (descriptor) => fs.fstatSync(descriptor).ino === fs.statSync("a.lean").ino;
fs.renameSync = (from, to) => (to.endsWith("/a.lean") ? process.kill(process.pid, "SIGKILL") : renameSync(from, to));
fs.writeSync = (descriptor, bytes, ...rest) => {
  if (!isInput(descriptor)) return writeSync(descriptor, bytes, ...rest);
  writeSync(descriptor, bytes, 0, ${Buffer.from(TWO).indexOf("sorry") + 2}, 0);
  process.kill(process.pid, "SIGKILL");
};
require("node:module").syncBuiltinESMExports();
`;

test.each([
  ["before the rename", false],
  ["halfway through a file with a hard link", true],
])("a kill %s leaves nothing beside the source once the run is resumed", async (_, isLinked) => {
  const space = workspace({ "a.lean": TWO, "other/killer.cjs": KILLER });
  if (isLinked) linkSync(space.path("a.lean"), space.path("other/twin.lean"));
  const command = ["a.lean", "--in-place", ...EASY];
  const killed = await space.run(command, { env: { NODE_OPTIONS: `--require "${space.path("other/killer.cjs")}"` } });
  expect(killed.signal).toBe("SIGKILL");
  expect(readdirSync(space.dir)).toContainEqual(expect.stringMatching(/^\.prove-/));
  expect(space.read("a.lean") !== TWO).toBe(isLinked);

  expect((await space.prove(command)).statuses).toEqual({ first: "proved", second: "proved" });
  expect(readdirSync(space.dir)).toEqual(["a.lean", "other", "runs"]);
  expect(space.read("a.lean")).not.toContain("sorry");
});
