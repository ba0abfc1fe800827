import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { execa } from "execa";
import { afterAll, describe, expect, test } from "vitest";
import { UsageError } from "../../src/errors.ts";
import { type Database, durably, openDatabase, readDatabase } from "../../src/store/database.ts";
import { StoreError } from "../../src/store/faults.ts";
import { ROOT, Workspace } from "../support/cli.ts";

const workspace = new Workspace();
afterAll(() => workspace.remove());

const ADD_RUN = "INSERT INTO runs (command, signature, budget_usd, started_at, updated_at) VALUES (?, '', 1, '', '')";

function runs(db: Database) {
  return db.prepare("SELECT count(*) FROM runs").pluck().get();
}

function store(name: string, change = "") {
  const db = openDatabase(workspace.path(name));
  db.prepare(ADD_RUN).run("first");
  db.exec(change).close();
  return workspace.path(name);
}

describe("a file that is not ours", () => {
  workspace.write("notes.txt", "These are my notes, and no database at all.\n".repeat(20));
  new Sqlite(workspace.path("other.db")).exec("CREATE TABLE runs (x); PRAGMA user_version = 1").close();
  store("newer.db", "PRAGMA user_version = 999");
  workspace.write("cut.db", readFileSync(store("whole.db")).subarray(0, 6000));

  test.each([
    ["notes.txt", /notes\.txt: it is not a database/],
    ["other.db", /other\.db is another program's database/],
    ["newer.db", /newer release of prove \(format 999/],
    ["cut.db", /cut\.db: it is damaged/],
  ])("%s is refused in one line, and keeps its bytes", (name, message) => {
    const before = readFileSync(workspace.path(name));
    for (const use of [() => openDatabase(workspace.path(name)), () => readDatabase(workspace.path(name), runs)]) {
      expect(use).toThrow(UsageError);
      expect(use).toThrow(message);
      expect(use).toThrow(/^.*$/);
    }
    expect(readFileSync(workspace.path(name)).equals(before)).toBe(true);
  });

  test("a folder, or a path through a file, is refused", () => {
    expect(() => openDatabase(workspace.dir)).toThrow(/it is a folder/);
    expect(() => openDatabase(workspace.path("notes.txt/prove.db"))).toThrow(/its folder cannot be made/);
  });
});

test("a read-only folder is refused for writing before any work, and can still be read", () => {
  const path = store("locked/prove.db");
  mkdirSync(workspace.path("locked/empty"));
  chmodSync(path, 0o444);
  for (const folder of [".", "locked", "locked/empty"]) chmodSync(workspace.path(folder), 0o555);
  // Permissions do not bind root.
  const root = process.geteuid?.() === 0;
  if (root) process.seteuid?.(65_534);
  try {
    for (const name of ["prove.db", "empty/prove.db", "new/prove.db"]) {
      expect(() => openDatabase(workspace.path(`locked/${name}`))).toThrow(/read-only/);
    }
    expect(readDatabase(path, runs)).toBe(1);
  } finally {
    if (root) process.seteuid?.(0);
    for (const folder of [".", "locked", "locked/empty"]) chmodSync(workspace.path(folder), 0o755);
  }
  expect(readdirSync(workspace.path("locked")).toSorted()).toEqual(["empty", "prove.db"]);
});

test("a disk that fills gives one clear error under any kind of write, and loses nothing", () => {
  const db = openDatabase(store("full.db"));
  db.pragma("max_page_count = 1");
  const large = "x".repeat(100_000);
  const writes = [
    () => db.prepare(ADD_RUN).run(large),
    () => db.prepare(`${ADD_RUN} RETURNING id`).pluck().get(large),
    () => db.exec(ADD_RUN.replace("?", `'${large}'`)),
    () => durably(db, () => ["small", large].map((command) => db.prepare(ADD_RUN).run(command))),
  ];
  for (const write of writes) {
    expect(write).toThrow(StoreError);
    expect(write).toThrow(/the disk is full\. What was stored is intact/);
  }
  expect(runs(db)).toBe(1);
  expect(db.pragma("integrity_check", { simple: true })).toBe("ok");
});

test("a mistake in our own SQL is not blamed on the user", () => {
  expect(() => openDatabase(":memory:").prepare("SELECT nothing FROM runs")).toThrow(Sqlite.SqliteError);
});

test("reading makes no file, and cannot write", () => {
  expect(readDatabase(workspace.path("missing/prove.db"), runs)).toBe(0);
  expect(existsSync(workspace.path("missing"))).toBe(false);
  workspace.write("empty.db", "");
  expect(readDatabase(workspace.path("empty.db"), runs)).toBe(0);
  expect(workspace.read("empty.db")).toBe("");
  expect(() => readDatabase(store("read.db"), (db) => db.exec("DELETE FROM runs"))).toThrow(/read-only/);
});

test("a reader sees one state while a run writes", () => {
  const writer = openDatabase(store("busy.db"));
  const seen = readDatabase(writer.name, (db) => [runs(db), writer.prepare(ADD_RUN).run("second").changes, runs(db)]);
  expect(seen).toEqual([1, 1, 1]);
  expect(readDatabase(writer.name, runs)).toBe(2);
});

test("processes that make the same stores at the same moment lose no write", async () => {
  const paths = Array.from({ length: 10 }, (_, index) => workspace.path(`shared/${index}.db`));
  const program = `
    import { once } from "node:events";
    import { openDatabase } from ${JSON.stringify(join(ROOT, "src/store/database.ts"))};
    console.log("ready");
    await once(process.stdin.resume(), "end");
    for (const path of ${JSON.stringify(paths)}) {
      const db = openDatabase(path);
      const next = db.transaction(() => db.prepare(${JSON.stringify(ADD_RUN)}).run(db.prepare("SELECT count(*) FROM runs").pluck().get()));
      for (let write = 0; write < 20; write++) next();
      db.close();
    }`;
  const writers = [1, 2, 3].map(() =>
    execa(process.execPath, ["--import", "tsx", "--input-type=module", "-e", program], { cwd: ROOT }),
  );
  await Promise.all(writers.map(({ stdout }) => new Promise((resolve) => stdout.once("data", resolve))));
  for (const { stdin } of writers) stdin.end();
  await Promise.all(writers);
  const distinct = (db: Database) => db.prepare("SELECT count(DISTINCT command) FROM runs").pluck().get();
  expect(paths.map((path) => readDatabase(path, distinct))).toEqual(paths.map(() => 60));
});
