import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { readDatabase } from "../../src/store/database.ts";
import { storedNight } from "./fixture.ts";

const workspace = storedNight();

const COMMANDS = {
  "example@2": "/-- A theorem about ℕ. -/ example : 2 < k := sorry",
  claim: "/-- As the lemma says. -/ def claim : 2 < k := sorry",
  stated: "theorem stated : 2 < k := sorry",
};

test("a store of the first release loses the disproofs that may have ignored a section's hypotheses", () => {
  const path = workspace.path("runs/prove.db");
  const old = new Sqlite(path);
  for (const [file, first] of Object.entries({ section: "variable (k : ℕ) (hk : 3 < k)", plain: "def k := 1" })) {
    const text = [first, ...Object.values(COMMANDS)].join("\n");
    const spans = Object.entries(COMMANDS).map(([name, command]) => {
      const start = Buffer.from(text).indexOf(command);
      return { name, start, end: start + Buffer.byteLength(command) };
    });
    const { lastInsertRowid } = old
      .prepare("INSERT INTO files (run_id, path, text, spans) VALUES (1, ?, ?, ?)")
      .run(file, text, JSON.stringify(spans));
    const add = old.prepare(
      `INSERT INTO targets (run_id, file_id, name, line, statement, status, finding)
       VALUES (1, ?, ?, 1, '', 'disproved', 'kept')`,
    );
    for (const { name } of spans) add.run(lastInsertRowid, name);
  }
  old.close();

  const rows = readDatabase(path, (db) =>
    db
      .prepare(
        `SELECT path, name, status, reason FROM targets JOIN files ON files.id = file_id
         WHERE finding = 'kept' ORDER BY targets.id`,
      )
      .raw()
      .all(),
  );
  const doubt = expect.stringContaining("section variables");
  expect(rows).toEqual([
    ["section", "example@2", "open", doubt],
    ["section", "claim", "open", doubt],
    ["section", "stated", "disproved", null],
    ...Object.keys(COMMANDS).map((name) => ["plain", name, "disproved", null]),
  ]);
});
