import { expect, test } from "vitest";
import { openDatabase } from "../../src/store/database.ts";
import { storedNight } from "./fixture.ts";

const workspace = storedNight();

test("a store of the first release reads whole, and a new run proves from it with no search", async () => {
  const db = openDatabase(workspace.path("runs/prove.db"));
  const names = db.prepare<[], string>("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')").pluck().all();
  const filled = names.filter((name) => db.prepare(`SELECT * FROM ${name}`).all().length > 0);
  expect(filled).toEqual(expect.arrayContaining(["runs", "targets", "transcripts", "sketches", "rankings", "lemmas"]));
  expect(db.pragma("integrity_check", { simple: true })).toBe("ok");
  workspace.write("moved.lean", db.prepare("SELECT text FROM files WHERE path = 'sums.lean'").pluck().get() as string);
  db.close();

  const { targets } = await workspace.prove(["moved.lean", "--theorem", "gauss", "--no-auto", "--jobs", "1"]);
  expect(targets).toMatchObject([{ status: "proved", cached: true }]);
});
