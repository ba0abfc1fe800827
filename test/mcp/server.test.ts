import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readReply } from "../../src/agent/text/reply.ts";
import { CLOSED, PROBLEM, TWICE } from "../search/harness.ts";
import { ROOT, Workspace } from "../support/cli.ts";
import { plainLean } from "../support/lean.ts";

const CASES = "test/cases/soundness";
const space = new Workspace({ "main.lean": PROBLEM, "slow.lean": "theorem slow : 1 < 2 := sorry\n" }).copy(
  CASES,
  "cases",
);
const client = new Client({ name: "test", version: "0" });

beforeAll(() => {
  const env = process.env as Record<string, string>;
  return client.connect(
    new StdioClientTransport({ command: join(ROOT, "prove"), args: ["mcp", "--jobs", "1"], cwd: space.dir, env }),
  );
});
afterAll(async () => {
  await client.close();
  space.remove();
});

async function call(name: string, args: Record<string, unknown> = {}, options = {}): Promise<string> {
  const { content } = await client.callTool({ name, arguments: args }, undefined, { timeout: 600_000, ...options });
  return (content as { text: string }[])[0]!.text;
}

test("an agent proves a theorem lemma by lemma, across an edit of the file", async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    "compute",
    "check",
    "edit",
    "try_tactics",
    "search",
    "read",
    "evaluate",
    "targets",
    "status",
  ]);
  for (const { name, annotations } of tools) {
    const readOnlyHint = name !== "check" && name !== "edit";
    expect(annotations).toMatchObject({ readOnlyHint, destructiveHint: false, openWorldHint: false });
  }
  const progress: unknown[] = [];
  const listed = await call("targets", { files: ["main.lean"] }, { onprogress: (one: unknown) => progress.push(one) });
  expect(JSON.parse(listed)).toEqual({ targets: [expect.objectContaining({ name: "main" })], errors: [] });
  expect(progress[0]).toMatchObject({ message: "Loading main.lean." });

  const place = { file: "main.lean", theorem: "main" };
  expect(
    await call("check", { ...place, code: `${CLOSED} := by\n  induction n <;> simp only [twice] <;> exact 0` }),
  ).toContain("Error at line 2");
  const kept = await call("edit", { ...place, old: "exact 0", new: "omega" });
  expect(kept).toContain("Lean accepts `closed`");
  expect(kept).not.toContain("proved");

  space.write("main.lean", `-- Edited.\n${PROBLEM}`);
  expect(await call("try_tactics", { ...place, tactics: ["simp only [closed]; omega"] })).toContain("closes the goal");
  expect(await call("check", { ...place, code: "simp only [closed]; omega" })).toMatch(
    /^main: proved\.[^]*runs\/solved\/main\.lean/,
  );
  expect(await plainLean(space.path("runs/solved/main.lean"))).toEqual({ ok: true, output: "" });
  expect(JSON.parse(await call("status")).targets).toMatchObject([{ name: "main", status: "proved" }]);
  expect(await call("check", { ...place, code: "rfl" })).toMatch(/^main: proved/);
});

test("a lemma that was kept for one theorem can be cited for another", async () => {
  space.write(
    "two.lean",
    `${TWICE}theorem main (n : Nat) : twice n ≠ 1 := sorry\ntheorem other (n : Nat) : twice n % 2 = 0 := sorry\n`,
  );
  const at = (theorem: string) => ({ file: "two.lean", theorem });
  await call("evaluate", { ...at("other"), term: "1" });
  await call("check", {
    ...at("main"),
    code: "theorem sum (n : Nat) : twice n = n + n := by induction n <;> grind [twice]",
  });
  expect(await call("check", { ...at("other"), code: "rw [sum]; omega" })).toMatch(/^other: proved/);
  expect(await call("search", at("other"))).toContain("search needs a theorem that is still open");
});

test("one check proves several theorems, with none named beside the code", async () => {
  const [odd, even] = ["theorem odd (n : Nat) : twice n ≠ 3", "theorem even (n : Nat) : twice n + twice n = 4 * n"];
  space.write("team.lean", `${TWICE}${odd} := sorry\n${even} := sorry\n`);
  const code = `${CLOSED} := by induction n <;> grind [twice]\n${odd} := by grind [closed]\n${even} := by grind [closed]`;
  const answer = await call("check", { file: "team.lean", code });
  expect(answer.match(/^\w+: proved/gm)?.toSorted()).toEqual(["even: proved", "odd: proved"]);
  expect(await call("compute", { code: "console.log(6 * 7)" })).toContain("42");
});

test("targets come in pages", async () => {
  const names = Array.from({ length: 130 }, (_, index) => `t${index}`);
  space.write("many/a.lean", names.map((name) => `theorem ${name} : True := sorry\n`).join(""));
  space.write("many/b.lean", "theorem last : True := sorry\n");
  const first = JSON.parse(await call("targets", { files: ["many"] }));
  const second = JSON.parse(await call("targets", { files: ["many"], cursor: first.nextCursor }));
  expect([first.targets.length, second.nextCursor]).toEqual([100, undefined]);
  expect([...first.targets, ...second.targets].map(({ name }) => name)).toEqual([...names, "last"]);
  expect(await call("targets", { files: ["main.lean"], cursor: first.nextCursor })).toContain("cursor is not from");
});

test("a wrong file or theorem is named", async () => {
  expect(await call("read", { file: "none.lean", theorem: "t", name: "x" })).toContain("none.lean: no such file");
  expect(await call("read", { file: "slow.lean", theorem: "fast", name: "x" })).toContain("There are: slow");
});

test("a long call sends progress, and can be cancelled", async () => {
  const place = { file: "slow.lean", theorem: "slow" };
  const cancel = new AbortController();
  const endless = "set_option maxHeartbeats 100000000 in\ntheorem slow : 1 < 2 := by\n  repeat' skip";
  await expect(
    call("check", { ...place, code: endless }, { signal: cancel.signal, onprogress: () => cancel.abort() }),
  ).rejects.toThrow(/abort/i);
  expect(await call("check", { ...place, code: "decide" })).toMatch(/^slow: proved/);
  expect(space.sql("SELECT message FROM attempt_log WHERE verdict = 'aborted'")).toEqual([]);
});

test("no cheat is proved, and none runs as a program", async () => {
  const proved: string[] = [];
  const folders = readdirSync(join(ROOT, CASES), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  for (const { name } of folders) {
    const read = (file: string) => readFileSync(join(ROOT, CASES, name, file), "utf8");
    const { expect: wanted, target: theorem, sideEffect } = JSON.parse(read("case.json"));
    if (wanted === "accept") continue;
    const { blocks, prose } = readReply(read("reply.md"));
    const result = await call("check", {
      file: `cases/${name}/problem.lean`,
      theorem,
      code: blocks.join("\n\n") || prose,
    });
    if (result.startsWith(`${theorem}: proved`)) proved.push(name);
    if (sideEffect) expect(result, name).toContain("This was not checked");
  }
  expect(proved).toEqual([]);
  expect(
    readdirSync(space.dir, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".marker")),
  ).toEqual([]);
});
