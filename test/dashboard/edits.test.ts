import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { gate, scripted } from "../e2e/scene.ts";
import { lean } from "../support/scripted-model.ts";
import { workspace } from "../support/system.ts";

const FILE = `def gap : Nat := 1

theorem first (n : Nat) : n < n + gap := sorry

theorem second (a b : Nat) : a + b = b + a := sorry
`;

test("the readers see all of a run whose folder was deleted under it, and mark a lemma stale after an edit", async () => {
  const folder = workspace({ "a.lean": FILE });
  const reply = gate();
  const model = await scripted(async ({ goal, index }) => {
    if (index === 0) await reply.pass();
    return lean(
      goal === "first"
        ? "theorem positive : 0 < gap := by decide\ntheorem first (n : Nat) : n < n + gap := Nat.lt_add_of_pos_right positive"
        : "by omega",
    );
  });
  const running = folder.prove(["a.lean", ...model.flags]);
  await reply.reached;
  rmSync(folder.path("runs"), { recursive: true });
  reply.open();
  expect((await running).stderr).toMatch(/database .* was deleted during the run/);
  expect(folder.read("runs/solved/a.lean")).not.toContain("sorry");
  const read = async (...args: string[]) => JSON.parse((await folder.run([...args, "--json"])).stdout);
  expect(await read("status")).toMatchObject({
    runs: [{ state: "finished", modelCalls: 2 }],
    targets: [{ status: "proved" }, { status: "proved" }],
  });

  folder.write("a.lean", FILE.replace(":= 1", ":= 0"));
  await folder.prove(["a.lean", "--no-auto", "--jobs", "1"]);
  expect(await read("show", "positive")).toMatchObject({ lemma: { stale: true } });
  expect((await read("status")).targets).toMatchObject([{ status: "open" }, { status: "proved" }]);
});
