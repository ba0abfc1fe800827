import { chmodSync, existsSync, readdirSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import type { Result } from "../../src/index.ts";
import { openDatabase } from "../../src/store/database.ts";
import { lean } from "../support/scripted-model.ts";
import { PATIENTLY, workspace } from "../support/system.ts";
import { gate, lemmaByLemma, PROBLEM, scripted } from "./scene.ts";

const TWO = "theorem quick (n : Nat) : n ≤ n + 1 := sorry\ntheorem slow (n : Nat) : n < n + 2 := sorry\n";

/** Proves `quick` at once, and `slow` when the test lets it. */
async function halfway() {
  const reply = gate();
  const model = await scripted(async ({ goal }) => {
    if (goal === "slow") await reply.pass();
    return lean("by omega");
  });
  return { reply, model, space: workspace({ "a.lean": TWO }), args: ["a.lean", ...model.flags] };
}

/** The living processes, each with its parent. */
async function processes() {
  const { stdout } = await execa("ps", ["-A", "-o", "pid=,ppid=,stat="]);
  const rows = stdout.split("\n").map((line) => line.trim().split(/\s+/));
  return new Map(
    rows.filter(([, , state]) => !state?.startsWith("Z")).map(([pid, parent]) => [Number(pid), Number(parent)]),
  );
}

async function descendants(root: number) {
  const all = await processes();
  const below = (pid: number): number[] =>
    [...all].flatMap(([child, parent]) => (parent === pid ? [child, ...below(child)] : []));
  return below(root);
}

test("after kill -9 the same command goes on, with its lemmas, its plan and its bill", async () => {
  const space = workspace({ "total.lean": PROBLEM });
  const reply = gate();
  const model = await scripted(async (request) => {
    if (request.goal === "total_twice") await reply.pass();
    return lemmaByLemma(request);
  });
  const child = space.run(["total.lean", ...model.flags]);
  await reply.reached;
  await expect.poll(() => space.sql("SELECT name FROM solved_lemmas"), PATIENTLY).toEqual([{ name: "total_ge" }]);
  const leans = await descendants(child.pid!);
  child.kill("SIGKILL");
  await child;
  expect(leans).not.toEqual([]);
  await expect
    .poll(async () => [...(await processes()).keys()].filter((pid) => leans.includes(pid)), PATIENTLY)
    .toEqual([]);

  const before = model.requests.length;
  reply.open();
  const { run, statuses, stderr } = await space.prove(["total.lean", ...model.flags]);
  expect(statuses).toEqual({ both: "proved" });
  expect(stderr).toContain("Resuming run 1");
  expect(model.requests.slice(before).map(({ goal }) => goal)).toEqual(["total_twice"]);
  expect(run).toMatchObject({ id: 1, modelCalls: before + 1 });
  expect(run.costUsd).toBeGreaterThan(model.billedUsd());
  expect(space.sql("PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
  expect(readdirSync(space.path("runs")).toSorted()).toEqual(["prove.db", "solved"]);
});

test("a copy is written as the run goes; Ctrl-C and SIGTERM end with the summary, and the run is resumed", async () => {
  const { space, args, reply, model } = await halfway();
  for (const [round, signal] of (["SIGINT", "SIGTERM"] as const).entries()) {
    const child = space.run([...args, "--json"]);
    await expect.poll(() => model.requests.filter(({ goal }) => goal === "slow"), PATIENTLY).toHaveLength(round + 1);
    await expect.poll(() => existsSync(space.path("runs/solved/a.lean")), PATIENTLY).toBe(true);
    child.kill(signal);
    const { exitCode, stdout, stderr } = await child;
    expect([exitCode, stderr]).toEqual([130, expect.stringContaining("1 proved, 1 open")]);
    expect((JSON.parse(stdout) as Result).run).toMatchObject({ id: 1, stopped: "interrupted" });
  }
  reply.open();
  expect(await space.prove(args)).toMatchObject({ run: { id: 1 }, statuses: { quick: "proved", slow: "proved" } });
});

test("a second signal stops at once", async () => {
  const { space, args, reply } = await halfway();
  const child = space.run([...args, "--theorem", "slow"]);
  await reply.reached;
  // While it is stopped both signals are queued, so that the second cannot come after the summary.
  for (const signal of ["SIGSTOP", "SIGINT", "SIGTERM", "SIGCONT"] as const) process.kill(child.pid!, signal);
  const { exitCode, stdout } = await child;
  expect(exitCode).toBe(130);
  expect(stdout).not.toContain("Run 1");
});

test("a hang-up and a broken pipe lose nothing", async () => {
  const { space, args, reply } = await halfway();
  const child = space.run([...args, "--theorem", "slow"]);
  await reply.reached;
  child.stdout.destroy();
  child.stderr.destroy();
  child.kill("SIGHUP");
  reply.open();
  expect((await child).exitCode).toBe(0);
  expect(space.read("runs/solved/a.lean")).toMatch(/slow.*omega/);
});

test("the same command twice at once makes two runs, which can be read as they go", async () => {
  const { space, args, reply, model } = await halfway();
  const runs = Promise.all([1, 2].map(() => space.prove([...args, "--theorem", "slow"])));
  await expect.poll(() => model.requests.filter(({ goal }) => goal === "slow"), PATIENTLY).toHaveLength(2);
  expect(space.sql("SELECT stopped FROM runs")).toEqual([{ stopped: null }, { stopped: null }]);
  expect(await space.run(["status"])).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/slow/) });
  reply.open();
  const results = await runs;
  expect(new Set(results.map(({ run }) => run.id))).toEqual(new Set([1, 2]));
  for (const { statuses } of results) expect(statuses).toEqual({ slow: "proved" });
});

test("a deadline ends the run normally, and the next command starts a new one", async () => {
  const { space, args } = await halfway();
  const prove = () => space.prove([...args, "--theorem", "slow", "--deadline", "0.1"]);
  expect(await prove()).toMatchObject({ exitCode: 0, run: { id: 1, stopped: "deadline" }, statuses: { slow: "open" } });
  expect((await prove()).run.id).toBe(2);
});

test("a refused key stops the run, which is resumed once the key is right", async () => {
  const space = workspace({ "a.lean": TWO });
  const first = gate();
  const model = await scripted(async ({ headers, index }) => {
    if (headers.authorization === "Bearer right-key") return lean("by omega");
    if (index === 0) await first.pass();
    return { status: 401, error: { message: "Bad key" } };
  });
  const refused = space.run(["a.lean", ...model.flags], { env: { OPENAI_API_KEY: "wrong-key" } });
  // The run goes on until the cause has been told.
  refused.stderr.on("data", (text) => String(text).includes("Bad key") && first.open());
  const { exitCode, stdout, stderr } = await refused;
  expect([exitCode, stderr.match(/OPENAI_API_KEY/g)?.length]).toEqual([1, 1]);
  expect(stdout).toContain("The provider stopped the run");

  const resumed = await space.prove(["a.lean", ...model.flags], { env: { OPENAI_API_KEY: "right-key" } });
  expect(resumed).toMatchObject({ exitCode: 0, run: { id: 1 }, statuses: { slow: "proved" } });
});

test("a disk that fills stops the run clearly, and damages nothing", async () => {
  const space = workspace({ "a.lean": TWO });
  let prose = "Let me think. ".repeat(150_000);
  const model = await scripted(() => prose + lean("by omega"));
  const args = ["a.lean", ...model.flags, "--max-tokens", "600000", "--concurrency", "1"];
  const full = await space.run(args, { through: ["sh", "-c", 'ulimit -f 2000 && exec "$@"', "sh"] });
  expect(full).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/prove: Cannot use the database .*disk is full.*$/),
  });
  expect(space.sql("PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
  prose = "";
  expect(await space.prove(args)).toMatchObject({ run: { id: 1 }, statuses: { quick: "proved", slow: "proved" } });
});

test("a folder that turns unwritable during the run loses no proof", async () => {
  const { space, args, reply, model } = await halfway();
  const child = space.run([...args, "--theorem", "slow"]);
  await reply.reached;
  space.write("runs/solved", "a file in the folder's place");
  reply.open();
  expect(await child).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/prove: Cannot write runs\/solved\/a\.lean/),
  });
  expect(space.sql("SELECT status FROM target_results")).toEqual([{ status: "open" }]);
  expect((await space.prove([...args, "--out", "elsewhere", "--theorem", "slow"])).statuses).toEqual({
    slow: "proved",
  });
  expect(model.requests).toHaveLength(1);
});

test("a read-only folder, a file that is no database and a newer database are refused, and left as they are", async () => {
  const space = workspace({ "a.lean": TWO, "notes.db": "my notes, which are no database", "locked/.keep": "" });
  chmodSync(space.path("locked"), 0o555);
  openDatabase(space.path("runs/prove.db")).close();
  space.sql("PRAGMA user_version = 999");
  // Root may write anywhere, unless it gives that up.
  const through = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] : [];
  const cases = [
    [["--db", "locked/prove.db"], /read-only/],
    [["--out", "locked"], /Cannot write locked\/a\.lean: permission denied/],
    [["--db", "notes.db"], /not a database/],
    [[], /newer/],
  ] as const;
  for (const [flags, cause] of cases) {
    const { exitCode, stderr } = await space.run(["a.lean", ...flags], { through });
    expect([exitCode, stderr.split("\n")]).toEqual([2, [expect.stringMatching(cause)]]);
  }
  chmodSync(space.path("locked"), 0o755);
  expect(space.read("notes.db")).toBe("my notes, which are no database");
  expect(space.sql("PRAGMA user_version")).toEqual([{ user_version: 999 }]);
});
