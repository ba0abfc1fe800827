import { expect, onTestFinished, test, vi } from "vitest";
import { prove } from "../../src/index.ts";
import { LocalLean } from "../../src/lean/local.ts";
import { latch } from "../../src/signals.ts";
import { workspace } from "../support/system.ts";

test("a file is searched while the stored proofs of another are still with the judge", async () => {
  const space = workspace({
    "old.lean": "theorem old : 1 < 2 := sorry\n",
    "new.lean": "theorem new : 2 < 3 := sorry\n",
  });
  const options = { db: space.path("runs/prove.db"), out: space.path("out"), auto: false, jobs: 1 };
  await prove(space.path("old.lean"), options);
  const finding = { target: "old", kind: "proof", text: "theorem old : 1 < 2 := by decide", answers: {}, assumed: [] };
  space.sql("UPDATE targets SET finding = ?", JSON.stringify(finding));

  const searched = latch();
  const judge = vi.spyOn(LocalLean.prototype, "judge");
  onTestFinished(() => judge.mockRestore());
  judge.mockImplementationOnce(async function (this: LocalLean, ...given) {
    await searched.opened;
    return this.judge(...given);
  });
  const { targets } = await prove([space.path("old.lean"), space.path("new.lean")], {
    ...options,
    onProgress: (progress) => progress.kind === "target" && searched.open(),
  });
  expect(targets).toMatchObject([
    { name: "old", status: "proved", cached: true, leanChecks: 0 },
    { name: "new", status: "open" },
  ]);
});
