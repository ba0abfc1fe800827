import { readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { plainLean } from "../support/lean.ts";
import { lean } from "../support/scripted-model.ts";
import { workspace } from "../support/system.ts";
import { lemmaByLemma, PROBLEM, scripted } from "./scene.ts";

test("a wrong proof, a blueprint, a repair, the lemmas and the judge, and then the same with no call", async () => {
  const space = workspace({ "total.lean": PROBLEM });
  const model = await scripted(lemmaByLemma);
  const first = await space.prove(["total.lean", ...model.flags, "--strict"]);

  expect(first).toMatchObject({ exitCode: 0, errors: [], run: { id: 1, stopped: "finished" } });
  expect(first.targets).toMatchObject([
    { file: "total.lean", name: "both", line: 5, status: "proved", reason: null, lemmas: 2, cached: false },
  ]);
  expect(first.run.modelCalls).toBe(model.requests.length);
  expect(first.run.costUsd).toBeCloseTo(model.billedUsd(), 8);
  expect(first.stderr).toMatch(/Model: scripted.*reserves[^]*Budget: \$5[^]*Database: runs\/prove\.db[^]*1 target/);
  expect(model.requests[0]).toMatchObject({ role: "proposer", goal: "both" });
  const verdicts = (goal: string) =>
    space.sql("SELECT verdict FROM attempt_log WHERE goal = ? AND role IN ('proposer', 'decomposer')", goal);
  expect(verdicts("total_ge")).toEqual([{ verdict: "rejected" }, { verdict: "proof" }]);
  expect(verdicts("both")).toEqual(expect.arrayContaining([{ verdict: "rejected" }, { verdict: "sketch" }]));

  const solved = space.read(first.targets[0]!.solution!);
  expect(solved).toMatch(/theorem total_ge[^]*theorem total_twice[^]*theorem both/);
  expect(await plainLean(space.path("runs/solved/total.lean"))).toEqual({ ok: true, output: "" });
  expect(space.read("total.lean")).toBe(PROBLEM);

  const again = await space.prove(["total.lean", ...model.flags, "--strict"]);
  expect(again.run).toMatchObject({ id: 2, modelCalls: 0, costUsd: 0, leanChecks: 0 });
  expect(again.targets).toMatchObject([{ status: "proved", cached: true, lemmas: 2 }]);
  expect(model.requests).toHaveLength(first.run.modelCalls);
  expect(space.read("runs/solved/total.lean")).toBe(solved);
});

test("a person steers: a hint, a plan only, one lemma, and an edited plan that assumes the other", async () => {
  const space = workspace({ "total.lean": PROBLEM, "hint.md": "Treat the two halves apart." });
  const model = await scripted(lemmaByLemma);
  const prove = (...flags: string[]) => space.prove(["total.lean", ...model.flags, ...flags]);
  const goalsAsked = () => new Set(model.requests.splice(0).map(({ goal }) => goal));

  const planned = await prove("--hint", "hint.md", "--plan-only");
  expect(planned.targets).toMatchObject([{ status: "open", reason: expect.stringContaining("total.both.plan.lean") }]);
  expect(space.read("runs/solved/total.both.plan.lean")).toContain("theorem total_twice");
  expect(model.requests.find(({ role }) => role === "decomposer")?.prompt).toContain("Treat the two halves apart.");
  expect(goalsAsked()).toEqual(new Set(["both"]));

  expect((await prove("--theorem", "total_ge")).statuses).toEqual({ both: "open" });
  expect(goalsAsked()).toEqual(new Set(["total_ge"]));
  expect(space.sql("SELECT hints FROM targets WHERE run_id = 2")).toEqual([
    { hints: '["Treat the two halves apart."]' },
  ]);

  const { stdout: plan } = await space.run(["plan", "both"]);
  expect(plan).toContain("cases n <;> simp [total]");
  const { sketches } = JSON.parse((await space.run(["plan", "both", "--list", "--json"])).stdout);
  expect(sketches).toMatchObject([{ state: "alive", lemmasSolved: 1, lemmasTotal: 2 }]);
  expect((await space.run(["plan", "both", "--sketch", `${sketches[0].id}`])).stdout).toBe(plan);
  expect(await space.run(["plan", "both", "--sketch", "99"])).toMatchObject({ exitCode: 2 });
  space.write("plan.lean", plan.replace("By induction.", "ASSUMED: Gauss."));
  expect((await plainLean(space.path("plan.lean"))).ok).toBe(true);
  const followed = await prove("--plan", "plan.lean");
  expect(followed.targets).toMatchObject([{ status: "conditional", reason: expect.stringContaining("total_twice") }]);
  expect(goalsAsked()).not.toContain("total_twice");
});

test("the example problems all load, and with no model the easy ones are settled", async () => {
  const space = workspace({}).copy("problems", "problems");
  const { stdout, exitCode } = await space.run(["problems", "--list"]);
  const files = readdirSync(join(ROOT, "problems"), { recursive: true }).filter((name) => name.includes(".lean"));
  expect(exitCode).toBe(0);
  expect(stdout.match(/^open +erdos_/gm)).toHaveLength(files.length);

  const easy = ["covering_twelve", "moser_exponent_two", "covering_four_classes"].map(
    (name) => `problems/erdos_${name}.lean`,
  );
  const run = await space.run([...easy, "--timeout", "10m", "--strict"]);
  expect(run.exitCode).toBe(1);
  expect(run.stdout).toMatch(/^disproved +erdos_covering_four_classes .*\n +Counterexample: n = 11$/m);
  expect(run.stdout).toContain("2 proved, 1 disproved");
  for (const path of easy) {
    expect(run.stdout).toContain(`runs/solved/${path}`);
    expect((await plainLean(space.path(`runs/solved/${path}`))).ok).toBe(true);
  }
});

test("one run proves a target and the hole of an imported file that it uses, and the copies compile together", async () => {
  const space = workspace({}).copy("test/cases/two-files");
  const proofs: Record<string, string> = { digits: "omega", digits_five: "simp [digits]" };
  const { flags } = await scripted(({ goal }) => lean(proofs[goal]!));
  const { statuses } = await space.prove(["Lib/B.lean", "Lib/A.lean", ...flags]);
  expect(Object.values(statuses)).toEqual(["proved", "proved"]);
  for (const file of ["Lib/A.lean", "Lib/B.lean"]) space.write(file, space.read(`runs/solved/${file}`));
  const { stdout } = await execa("lake", ["build", "Lib.B"], { cwd: space.dir });
  expect(stdout).not.toContain("sorry");
});
