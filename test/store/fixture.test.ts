import { expect, test } from "vitest";
import { openDatabase } from "../../src/store/database.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { storedNight } from "./fixture.ts";

const stores = { 1: storedNight(1), 2: storedNight(2) };

test.each([1, 2] as const)(
  "a store of format %d reads whole, and a new run proves from it with no search",
  async (format) => {
    const workspace = stores[format];
    const db = openDatabase(workspace.path("runs/prove.db"));
    const names = db
      .prepare<[], string>("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')")
      .pluck()
      .all();
    const filled = names.filter((name) => db.prepare(`SELECT * FROM ${name}`).all().length > 0);
    expect(filled).toEqual(
      expect.arrayContaining(["runs", "targets", "transcripts", "sketches", "rankings", "lemmas", "findings"]),
    );
    expect(db.pragma("integrity_check", { simple: true })).toBe("ok");
    workspace.write(
      "moved.lean",
      db.prepare("SELECT text FROM files WHERE path = 'sums.lean'").pluck().get() as string,
    );
    db.close();

    const { targets } = await workspace.prove(["moved.lean", "--theorem", "gauss", "--no-auto", "--jobs", "1"]);
    expect(targets).toMatchObject([{ status: "proved", cached: true }]);
  },
);

test("the conversations of format 2 become episodes, from which the next night goes on", async () => {
  const workspace = stores[2];
  const db = openDatabase(workspace.path("runs/prove.db"));
  const column = (query: string) => db.prepare(query).pluck().all();
  expect(column("SELECT count(*) FROM episodes")).toEqual(column("SELECT count(*) FROM conversations"));
  expect(column("SELECT id FROM sketches WHERE (cause IS NULL) != (death IS NULL)")).toEqual([]);
  workspace.write("hard.lean", column("SELECT text FROM files WHERE path = 'hard.lean'")[0] as string);
  db.close();

  const model = await startScriptedModel(() => "No.");
  const flags = ["--model", "scripted", "--base-url", model.url, "--max-calls", "8", "--no-auto", "--jobs", "1"];
  const { run } = await workspace.prove(["hard.lean", "--theorem", "stubborn", ...flags]).finally(() => model.close());
  expect([run.modelCalls, model.invalid]).toEqual([8, []]);
  expect(run.allRunsUsd).toBeGreaterThan(0);
});
