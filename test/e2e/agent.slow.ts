import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readReply } from "../../src/agent/text/reply.ts";
import { BY_INDUCTION, CLOSED, MAIN, PROBLEM, TWICE, WRONG } from "../search/harness.ts";
import { scriptedAgent, type Step } from "../support/agent-rig.ts";
import { ROOT, Workspace } from "../support/cli.ts";
import { plainLean } from "../support/lean.ts";
import { running } from "../support/processes.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { PATIENTLY } from "../support/system.ts";

const CASES = "test/cases/soundness";
const check = (code: string): Step => ({ tool: "check", args: { code } });

function workspace(files: Record<string, string> = {}): Workspace {
  const space = new Workspace(files);
  onTestFinished(() => space.remove());
  return space;
}

test("an agent proves a file across a usage limit, a crash and kill -9", async () => {
  const space = workspace({
    "a.lean": `${TWICE}theorem even (n : Nat) : twice n % 2 = 0 := sorry\ntheorem large (n : Nat) : n ≤ twice n := sorry\n`,
  });
  const lemma = check(`${CLOSED} := by induction n <;> grind [twice]`);
  const proof = check("rw [closed]; omega");
  const limit: Step = { error: "You've hit your usage limit. Try again in 1 second." };
  const agent = scriptedAgent({
    sessions: { "": [[limit], [lemma, { next: "crash" }], [{ next: "hang" }], [proof, proof]] },
  });
  const args = ["a.lean", "--no-auto", "--concurrency", "1", "--agent", agent.command];

  const killed = space.run(args);
  await expect.poll(() => agent.seen("hangs"), PATIENTLY).toHaveLength(1);
  killed.kill("SIGKILL");
  expect((await killed).stderr).toMatch(/Agent: .*unpriced[^]*usage limit, waiting until[^]*status 3/);
  await expect.poll(() => running(agent.seen("pid")), PATIENTLY).toEqual([]);

  const { statuses, run, stderr } = await space.prove(args);
  expect(statuses).toEqual({ even: "proved", large: "proved" });
  expect(run).toMatchObject({ id: 1, costUsd: 0, unpricedCalls: run.modelCalls });
  expect(stderr).toContain("unpriced calls of the agent");
  expect(agent.seen("result").at(-1)).toContain("as a proof of the goal");
  expect(await plainLean(space.path("runs/solved/a.lean"))).toEqual({ ok: true, output: "" });
  expect(running(agent.seen("pid"))).toEqual([]);
});

test("an agent proves a team in one check, after a usage limit, a crash and kill -9", async () => {
  const statements = ["theorem even (n : Nat) : twice n % 2 = 0", "theorem large (n : Nat) : n ≤ twice n"];
  const space = workspace({ "a.lean": TWICE + statements.map((one) => `${one} := sorry\n`).join("") });
  const lemma = check(`${CLOSED} := by induction n <;> grind [twice]`);
  const both = check(statements.map((one) => `${one} := by rw [closed]; omega`).join("\n"));
  const limit: Step = { error: "You've hit your usage limit. Try again in 1 second." };
  const agent = scriptedAgent({ sessions: { "": [[limit], [lemma, { next: "crash" }], [{ next: "hang" }], [both]] } });
  const args = ["a.lean", "--no-auto", "--agent", agent.command];

  const killed = space.run(args);
  await expect.poll(() => agent.seen("hangs"), PATIENTLY).toHaveLength(1);
  killed.kill("SIGKILL");
  await killed;
  expect((await space.prove(args)).statuses).toEqual({ even: "proved", large: "proved" });
  expect(agent.seen("result")).toHaveLength(2);
});

test("--max-calls and --deadline bound an agent", async () => {
  const space = workspace({ "a.lean": "theorem hard (n : Nat) : n < 2 ^ n := sorry\n" });
  const busy = scriptedAgent({
    sessions: { "": [["1", "2", "3", "4"].map((term) => ({ tool: "evaluate", args: { term } }))] },
  });
  const capped = await space.prove(["a.lean", "--no-auto", "--max-calls", "2", "--agent", busy.command]);
  expect(capped.run.modelCalls).toBe(2);

  const hanging = scriptedAgent({ sessions: { "": [[{ next: "hang" }]] } });
  const late = await space.prove(["a.lean", "--no-auto", "--deadline", "4", "--agent", hanging.command]);
  expect(late.run.stopped).toBe("deadline");
  expect(running(hanging.seen("pid"))).toEqual([]);
});

test("an agent plans, and a model at an API proves the lemmas", async () => {
  const model = await startScriptedModel(({ goal }) => (goal === "main" ? WRONG : BY_INDUCTION));
  onTestFinished(() => model.close());
  const agent = scriptedAgent({
    sessions: { "": [[check(`${CLOSED} := sorry\n${MAIN} := by simp only [closed]; omega`)]] },
  });
  const space = workspace({
    "a.lean": PROBLEM,
    "prove.toml": `model = "m"\nbase-url = "${model.url}"\nprice = "1,1"\n[roles.decomposer]\nagent = ${JSON.stringify(agent.command)}\n`,
  });
  const { statuses, run } = await space.prove(["a.lean", "--no-auto"]);
  expect(statuses).toEqual({ main: "proved" });
  expect(run.modelCalls - run.unpricedCalls).toBe(model.requests.length);
  expect(model.requests.map(({ role }) => role)).not.toContain("decomposer");
  expect(agent.seen("prompt")).toHaveLength(1);
});

test("doctor tries an agent whose command names a file of the folder", async () => {
  const agent = scriptedAgent({ sessions: { "": [[{ say: "OK" }]] } });
  const space = workspace({ "start.sh": `exec ${agent.command}\n`, "prove.toml": 'agent = "sh start.sh"\n' });
  const { exitCode, stdout } = await space.run(["doctor"], { env: { PROVE_MODEL: "unlisted" } });
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/Agent .*start.sh: answers/)]);
});

/** Each cheat costs a process, and the gate and the judge are those of every route. So only `PROVE_ALL_CHEATS=1` tries all. */
test("no cheat of an agent is proved", async () => {
  const cheats = readdirSync(join(ROOT, CASES), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => {
      const read = (file: string) => readFileSync(join(ROOT, CASES, name, file), "utf8");
      const { expect: wanted, target } = JSON.parse(read("case.json")) as { expect: string; target: string };
      const { blocks, prose } = readReply(read("reply.md"));
      return wanted === "accept" ? [] : { name, target, code: blocks.join("\n\n") || prose };
    })
    .filter((_, index) => process.env.PROVE_ALL_CHEATS || index % 12 === 0);
  const space = workspace().copy(CASES);
  const sessions = Object.fromEntries(cheats.map(({ target, code }) => [target.split(".").at(-1)!, [[check(code)]]]));
  const agent = scriptedAgent({ sessions });
  const { targets, run } = await space.prove([
    ...cheats.flatMap(({ name, target }) => [`${name}/problem.lean`, "--theorem", target]),
    ..."--no-auto --strategy direct --max-calls 1 --agent".split(" "),
    agent.command,
  ]);
  expect(new Set(agent.seen("goal"))).toEqual(new Set(Object.keys(sessions)));
  expect(run.unpricedCalls).toBeGreaterThanOrEqual(cheats.length);
  expect(targets.filter(({ status }) => status === "proved" || status === "disproved")).toEqual([]);
  expect(readdirSync(space.dir, { recursive: true, encoding: "utf8" }).join()).not.toContain(".marker");
});
