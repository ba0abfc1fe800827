/** With a model no time limit ends a target, so a run has to notice by itself what is no longer worth its money. */
import { expect, test } from "vitest";
import { readStatus } from "../../src/cli/status.ts";
import { steer } from "../../src/run/steer.ts";
import { openDatabase } from "../../src/store/database.ts";
import { activities } from "../../src/store/results.ts";
import { call } from "../search/harness.ts";
import { lean } from "../support/scripted-model.ts";
import { PATIENTLY, workspace } from "../support/system.ts";
import { gate, scripted } from "./scene.ts";

test("a statement that is corrected during the run is taken up in place of the old one, and a drop still holds", async () => {
  const text = (bound: string) =>
    `theorem dropped (n : Nat) : n + 2 < n := sorry\ntheorem edited (n : Nat) : n < ${bound} := sorry\n`;
  const space = workspace({ "a.lean": text("n") });
  const reply = gate();
  const model = await scripted(async ({ index, prompt }) => {
    await reply.pass();
    return lean(prompt.includes("n < n + 1") ? "by omega" : `exact nope${index}`);
  });
  const running = space.prove(["a.lean", "--budget", "0.1", ...model.flags]);
  await reply.reached;
  const store = space.path("runs/prove.db");
  steer(store, { kind: "drop", goal: { kind: "target", name: "dropped", targetId: 1, goalKey: null } });
  steer(store, { kind: "budget", usd: 0.09 });
  await expect.poll(() => space.sql("SELECT budget_usd AS usd FROM runs"), PATIENTLY).toEqual([{ usd: 0.09 }]);
  space.write("a.lean", text("n + 1"));
  reply.open();

  expect((await running).targets).toMatchObject([{ reason: expect.stringContaining("dropped") }, { status: "proved" }]);
  expect(model.requests.length).toBeLessThanOrEqual(3);
});

test("a model's proof for a teammate raises no doubt, and a question's episodes count as its own", async () => {
  const tag = '@[deprecated "research open" (since := "1950")]';
  const space = workspace({
    "a.lean": `def seven := 7
theorem first : seven < 8 := sorry
${tag} theorem famous : seven < 9 := sorry
abbrev root_solution : Nat := sorry
theorem root : ∀ n, seven + n = n + root_solution := sorry
`,
  });
  const draft = "abbrev root_solution : Nat := 7\ntheorem root : ∀ n, seven + n = n + root_solution := by\n  intro n\n";
  const model = await scripted(({ goal }) =>
    goal === "first"
      ? lean("theorem first : _ := by decide\ntheorem famous : _ := by decide")
      : call("check", { code: `${draft}  have h : seven = 7 := sorry\n  rw [h, Nat.add_comm]` }),
  );
  const { targets } = await space.prove(["a.lean", "--max-calls", "1", ...model.flags]);
  expect(targets[1]).toMatchObject({ name: "famous", status: "proved", warnings: [] });

  const db = openDatabase(space.path("runs/prove.db"));
  space.sql("UPDATE episodes SET outcome = 'stalled'");
  expect(readStatus(db).outlook).toMatchObject([{ next: "lemmas", episodes: 1 }]);
  space.sql("UPDATE sketches SET step = 'automation'");
  expect(readStatus(db).outlook).toMatchObject([{ next: "new approach" }]);

  // The panel has room for a few rows only.
  space.sql("UPDATE targets SET step = 'automation'");
  space.sql("UPDATE episodes SET outcome = NULL WHERE id = (SELECT max(id) FROM episodes)");
  expect(activities(db, 1)[0]).toMatchObject({ name: "root" });
  db.close();
});
