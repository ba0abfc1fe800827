import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { execa, execaSync } from "execa";
import { afterAll, describe, expect, test } from "vitest";
import { UsageError } from "../../src/errors.ts";
import { type Database, durably, keepSaved, openDatabase, readDatabase } from "../../src/store/database.ts";
import { networkWarning, StoreError } from "../../src/store/faults.ts";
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
    expect(() => readDatabase(workspace.dir, runs)).toThrow(/it is a folder/);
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

const canMount = execaSync("unshare", ["-rm", "true"], { reject: false }).exitCode === 0;

test.skipIf(!canMount)("a backup on a read-only mount is read, with what its log holds", async () => {
  const live = openDatabase(store("live/prove.db"));
  live.prepare(ADD_RUN).run("only in the log");
  store("backup/closed.db");
  for (const suffix of ["", "-wal"]) copyFileSync(live.name + suffix, workspace.path(`backup/open.db${suffix}`));
  live.close();
  const through = ["unshare", "-rm", "sh", "-c", 'mount --bind -o ro backup backup && exec "$@"', "sh"];
  for (const [name, expected] of Object.entries({ closed: 1, open: 2 })) {
    const { stdout, stderr } = await workspace.run(["status", "--json", "--db", `backup/${name}.db`], { through });
    expect([stderr, JSON.parse(stdout || "{}").runs?.length]).toEqual(["", expected]);
  }
});

test("a store of format 1 is read in the current format, and keeps its bytes", () => {
  const path = workspace.copy("test/store/fixtures/format-1.db", "old.db").path("old.db");
  const before = readFileSync(path);
  const format = (db: Database) => db.pragma("user_version", { simple: true });
  expect(readDatabase(path, (db) => [db.name, runs(db), format(db)])).toEqual([
    path,
    2,
    format(openDatabase(":memory:")),
  ]);
  expect(readFileSync(path).equals(before)).toBe(true);
  new Sqlite(path).exec(ADD_RUN.replace("?", "'later'")).close();
  expect(readDatabase(path, runs)).toBe(3);
});

describe("a store that goes away during a run", () => {
  function open(name: string) {
    const db = openDatabase(store(`${name}/prove.db`));
    const notices: string[] = [];
    const [insert, count] = [db.prepare(ADD_RUN), db.prepare("SELECT count(*) FROM runs").pluck()];
    const add = db.transaction(() => insert.run("more"));
    return { db, path: db.name, notices, add, count, keep: () => keepSaved(db, (line) => notices.push(line)) };
  }

  test.each(["folder", "file"])("with its %s is saved again, and takes later writes from both sides", (what) => {
    const { db, path, notices, add, count, keep } = open(what);
    add();
    expect(keep()).toBe(false);
    rmSync(what === "file" ? path : dirname(path), { recursive: true });
    add();
    expect([keep(), keep()]).toEqual([true, false]);
    add();
    expect(readDatabase(path, runs)).toBe(4);
    openDatabase(path).exec(ADD_RUN.replace("?", "'another process'")).close();
    expect(count.get()).toBe(5);
    db.close();
    expect(readDatabase(path, (saved) => [runs(saved), saved.pragma("integrity_check", { simple: true })])).toEqual([
      5,
      "ok",
    ]);
    expect(notices).toEqual([expect.stringMatching(/deleted during the run.*saved again/)]);
  });

  test("is saved beside a store that has taken its place", () => {
    const { db, path, notices, add, keep } = open("replaced");
    rmSync(dirname(path), { recursive: true });
    const other = openDatabase(store("replaced/prove.db"));
    keep();
    add();
    other.exec(ADD_RUN.replace("?", "'other'")).exec(ADD_RUN.replace("?", "'other'"));
    expect([readDatabase(path, runs), readDatabase(db.name, runs)]).toEqual([3, 2]);
    expect(notices).toEqual([expect.stringContaining(db.name)]);
  });

  test("is saved once that is possible", () => {
    const { path, notices, keep } = open("blocked");
    rmSync(dirname(path), { recursive: true });
    workspace.write("blocked", "a file where the folder was");
    expect([keep(), keep()]).toEqual([false, false]);
    rmSync(dirname(path));
    expect([keep(), readDatabase(path, runs)]).toEqual([true, 1]);
    expect(notices).toEqual([expect.stringContaining("could not be saved"), expect.stringContaining("saved again")]);
  });
});

test("a network disk is named, also by a type that does not fit a signed integer", () => {
  expect(networkWarning("a.db", 0x6969)).toMatch(/network disk \(NFS\).*--db/);
  expect(networkWarning("a.db", 0xff534d42 | 0)).toContain("SMB");
  expect(networkWarning("a.db", 0xef53)).toBeNull();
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
