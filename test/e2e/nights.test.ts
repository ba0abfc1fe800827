/** What only a real run shows of a night: its cap, its figures and its order. */
import { expect, test } from "vitest";
import type { Listing } from "../../src/run/list.ts";
import { lean, outputLimit } from "../support/scripted-model.ts";
import { workspace } from "../support/system.ts";
import { gate, scripted } from "./scene.ts";

const EASY = "theorem easy (n : Nat) : n ≤ n + 1 := sorry\n";

test("a cap that was steered between runs never raises the next one's --budget, and that run tells what all have cost", async () => {
  const space = workspace({ "a.lean": EASY });
  const model = await scripted(({ index, body }) => ({
    text: lean(`exact missing${index}`),
    usage: { output: Math.min(15_000, outputLimit(body)) },
  }));
  const prove = (...flags: string[]) => space.prove(["a.lean", ...model.flags, ...flags]);
  const first = await prove("--budget", "0.05");
  await space.run(["steer", "--budget", "2"]);
  const second = await prove("--budget", "0.1");
  expect(second.run).toMatchObject({ stopped: "budget", allRunsUsd: first.run.costUsd + second.run.costUsd });
  expect(second.run.costUsd).toBeLessThanOrEqual(0.1);
  expect(second.stderr).toContain("All runs together have cost");

  await space.run(["steer", "--budget", "0.04"]);
  await prove();
  expect(space.sql("SELECT budget_usd AS usd FROM runs")).toEqual([{ usd: 0.05 }, { usd: 0.1 }, { usd: 0.04 }]);
});

test("a reservation is shown apart from what is spent, and the episode is shown afterwards", async () => {
  const space = workspace({ "a.lean": EASY, "prove.toml": "[search]\nlemma-calls = 8\n" });
  const reply = gate();
  const model = await scripted(async () => {
    await reply.pass();
    return lean("omega");
  });
  const running = space.prove(["a.lean", ...model.flags]);
  await reply.reached;
  const { runs } = JSON.parse((await space.run(["status", "--json"])).stdout);
  expect(runs[0].costUsd).toBe(0);
  expect(runs[0].reservedUsd).toBeGreaterThan(0);
  reply.open();
  expect(await running).toMatchObject({
    statuses: { easy: "proved" },
    stderr: expect.stringContaining("search.lemma-calls has no effect"),
  });
  expect((await space.run(["show", "easy"])).stdout).toMatch(/Latest episodes\n +run 1 +prove +easy +settled +1 call/);
});

test("--list puts the likeliest and least tried targets first, and says how many the budget funds", async () => {
  const theorem = (name: string, k: number) => `theorem ${name} (n : Nat) : n ≤ n + ${k} := sorry\n`;
  const space = workspace({ "a.lean": theorem("tried", 1) + theorem("untried", 2) });
  const model = await scripted(({ index }) => lean(`exact missing${index}`));
  await space.prove(["a.lean", ...model.flags, "--theorem", "tried", "--max-calls", "7"]);
  const { stdout } = await space.run(["a.lean", ...model.flags, "--list", "--json", "--budget", "0.001"]);
  const { targets, budget } = JSON.parse(stdout) as Listing;
  expect([targets.map(({ name }) => name), budget!.targets]).toEqual([["untried", "tried"], 1]);
});

test("a second night repeats none of automation's searches, unless the file has changed", async () => {
  const hard = "theorem hard (f : Nat → Nat) (n : Nat) : ∃ k, Nat.repeat f k n = 1 ∨ f n ≠ n / 2 := sorry\n";
  const space = workspace({ "a.lean": hard });
  const searches = async () => {
    space.sql("UPDATE automation_passes SET spent = -1");
    await space.prove(["a.lean", "--timeout", "1s"]);
    return space.sql("SELECT 1 FROM automation_passes WHERE spent >= 0 AND allowed = 1.5").length;
  };
  await space.prove(["a.lean", "--timeout", "1s"]);
  expect(await searches()).toBe(0);
  space.write("a.lean", `theorem other : True := trivial\n${hard}`);
  expect(await searches()).toBe(1);
});
