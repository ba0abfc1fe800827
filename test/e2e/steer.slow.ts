import { expect, test, vi } from "vitest";
import { call } from "../search/harness.ts";
import { lean } from "../support/scripted-model.ts";
import { PATIENTLY, workspace } from "../support/system.ts";
import { gate, lemmaByLemma, PROBLEM, scripted, UNTIDIED } from "./scene.ts";

const PLAN = `theorem total_ge (n : Nat) : n ≤ total n := sorry
theorem total_twice (n : Nat) : 2 * total n = n * (n + 1) := sorry
theorem both (n : Nat) : n ≤ total n ∧ 2 * total n = n * (n + 1) := ⟨total_ge n, total_twice n⟩`;

/** The run reads the commands in order, and shows that it has read a cap. */
async function steerAndWait(space: ReturnType<typeof workspace>, usd: number, ...commands: string[][]) {
  for (const command of [...commands, ["--budget", `${usd}`]])
    expect(await space.run(["steer", ...command])).toMatchObject({ exitCode: 0 });
  await vi.waitFor(() => expect(space.sql("SELECT budget_usd AS usd FROM runs")[0]).toEqual({ usd }), PATIENTLY);
}

test("a live run takes a hint into its conversation, then a plan, and a pause and a resume for a lemma", async () => {
  const space = workspace({
    ...UNTIDIED,
    "total.lean": PROBLEM,
    "hint.txt": "Treat the halves apart.",
    "plan.lean": PLAN,
  });
  const [first, second, lemma] = [gate(), gate(), gate()];
  const model = await scripted(async (request) => {
    const { index, goal, messages } = request;
    if (goal === "both") return (await (index === 0 ? first : second).pass(), call("read", { name: "total" }));
    if (goal === "total_ge" && messages.length === 2) await lemma.pass();
    return lemmaByLemma(request);
  });
  const running = space.prove(["total.lean", ...model.flags]);
  await first.reached;
  expect((await space.prove(["total.lean", "--no-auto", "--jobs", "1"])).stderr).toMatch(/Run 1 is live.*steer/);
  await steerAndWait(space, 4, ["both", "--hint", "hint.txt"]);
  first.open();
  await second.reached;
  expect(model.requests[1]!.messages.at(-1)!.content).toContain("Treat the halves apart.");
  expect(model.requests[1]!.prompt.startsWith(model.requests[0]!.prompt)).toBe(true);

  await space.run(["steer", "both", "--plan", "plan.lean"]);
  await lemma.reached;
  second.open();
  await steerAndWait(space, 3, ["total_ge", "--pause"]);
  lemma.open();
  await vi.waitFor(
    () => expect(space.sql("SELECT 1 FROM attempt_log WHERE goal = 'total_ge'")).toHaveLength(1),
    PATIENTLY,
  );
  const asked = () => model.requests.filter(({ goal }) => goal === "total_ge" || goal === "both").length;
  expect((await space.run(["status"])).exitCode).toBe(0);
  expect(asked()).toBe(3);

  await space.run(["steer", "total_ge", "--resume"]);
  expect((await running).statuses).toEqual({ both: "proved" });
  expect(asked()).toBe(4);
});

test("a stop ends the run as Ctrl-C does, and a cap, a pause and a drop hold for the runs that follow", async () => {
  const space = workspace({ ...UNTIDIED, "total.lean": PROBLEM, "plan.lean": PLAN });
  const held = gate();
  const model = await scripted(
    async ({ index, role }) => (index === 0 && (await held.pass()), role === "decomposer" ? lean(PLAN) : "No."),
  );
  const prove = () => space.prove(["total.lean", ...model.flags, "--strategy", "blueprint"]);
  const running = prove();
  await held.reached;
  await steerAndWait(space, 2, ["both", "--pause"]);
  await space.run(["steer", "--stop"]);
  expect(await running).toMatchObject({ exitCode: 130, run: { stopped: "interrupted" } });
  held.open();

  expect((await space.run(["steer", "both", "--plan", "plan.lean"])).stdout).toContain("kept for the next");
  expect(await prove()).toMatchObject({ run: { id: 1 }, targets: [{ reason: expect.stringContaining("paused") }] });
  expect([model.requests.length, space.sql("SELECT budget_usd AS usd FROM runs")]).toEqual([1, [{ usd: 2 }]]);

  await space.run(["steer", "total_twice", "--drop"]);
  await space.run(["steer", "both", "--resume"]);
  await prove();
  expect(model.requests.filter(({ goal }) => goal.startsWith("total"))).toEqual([]);
  expect(model.requests.at(-1)!.prompt).toContain("The user has dropped `total_twice");

  await space.run(["steer", "total_twice", "--resume"]);
  await prove();
  expect(model.requests.map(({ goal }) => goal)).toContain("total_twice");

  for (const wrong of [
    ["both"],
    ["--pause"],
    ["both", "--stop"],
    ["--budget", "lots"],
    ["nobody", "--pause"],
    ["--stop", "--run", "9"],
    ["both", "--pause", "--run", "1"],
  ]) {
    expect(await space.run(["steer", ...wrong]), wrong.join(" ")).toMatchObject({ exitCode: 2 });
  }
});
