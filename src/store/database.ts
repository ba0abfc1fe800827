import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "better-sqlite3";
import { codeOf, explainFaults } from "./faults.ts";
import { formatOf, migrate } from "./migrations.ts";

export type Database = Sqlite.Database;

/** How long a write waits for another run's. */
const BUSY_MS = 30_000;

/** Opens the store for writing, and makes or migrates it if need be. `:memory:` gives one that is never saved. */
export function openDatabase(path: string): Database {
  explainFaults(path, () => mkdirSync(dirname(path), { recursive: true }));
  return connect(
    path,
    () => new Sqlite(path, { timeout: BUSY_MS }),
    (db) => {
      // Comes first, so that a file which is not ours is refused before anything is written to it.
      migrate(db);
      enableWal(db);
      db.pragma("synchronous = NORMAL");
      db.pragma(`journal_size_limit = ${64 * 2 ** 20}`);
      return db;
    },
  );
}

/** Hands `read` one consistent state of the store, without changing or making it. A missing store reads as empty. */
export function readDatabase<T>(path: string, read: (db: Database) => T): T {
  const db = openReadOnly(path);
  try {
    return db.transaction(read)(db);
  } finally {
    db.close();
  }
}

/** The connection of `readDatabase`, for a reader that has to wait between rows. The caller closes it. */
export function openReadOnly(path: string): Database {
  if (!existsSync(path)) return openDatabase(":memory:");
  const orEmpty = (db: Database): Database => {
    if (formatOf(db, path) > 0) return db;
    db.close();
    return openDatabase(":memory:");
  };
  try {
    return connect(path, () => new Sqlite(path, { readonly: true, timeout: BUSY_MS }), orEmpty);
  } catch (error) {
    if (causeCode(error) !== "SQLITE_READONLY_DIRECTORY") throw error;
    // Even a reader of a write-ahead log makes files beside it. Where it may not, it reads a copy that has no log.
    return connect(path, () => new Sqlite(readFileSync(path).fill(1, 18, 20), { readonly: true }), orEmpty);
  }
}

/**
 * A write transaction that is on the disk when it returns, with all before it. Ordinary commits survive a killed
 * process; this one also survives a power cut, for the price of a flush. Not for use inside another transaction.
 */
export function durably<T>(db: Database, write: () => T): T {
  db.pragma("synchronous = FULL");
  try {
    return db.transaction(write).immediate();
  } finally {
    db.pragma("synchronous = NORMAL");
  }
}

function connect(path: string, open: () => Database, setUp: (db: Database) => Database): Database {
  const db = explainFaults(path, () => explaining(path, open()));
  try {
    return setUp(db);
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Changing the journal does not wait for a lock by itself, and two runs may make one file at the same moment. */
function enableWal(db: Database): void {
  for (const giveUp = Date.now() + BUSY_MS; ;) {
    try {
      db.pragma("journal_mode = WAL");
      return;
    } catch (error) {
      if (causeCode(error) !== "SQLITE_BUSY" || Date.now() > giveUp) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

function causeCode(error: unknown): string {
  return error instanceof Error ? codeOf(error.cause) : "";
}

/** The disk can fill under any statement, so every way of running one explains its faults. */
function explaining(path: string, db: Database): Database {
  const guard = <F extends (...args: never[]) => unknown>(run: F): F =>
    ((...args) => explainFaults(path, () => run(...args))) as F;
  const prepare = guard(db.prepare.bind(db));
  const transaction = db.transaction.bind(db);
  return Object.assign(db, {
    exec: guard(db.exec.bind(db)),
    pragma: guard(db.pragma.bind(db)),
    prepare(sql: string) {
      const statement = prepare(sql);
      return Object.assign(statement, {
        run: guard(statement.run.bind(statement)),
        get: guard(statement.get.bind(statement)),
        all: guard(statement.all.bind(statement)),
      });
    },
    transaction(work: (...args: unknown[]) => unknown) {
      const modes = transaction(work);
      const immediate = guard(modes.immediate.bind(modes));
      // A writer takes its lock at the start: one that reads first would fail if another run wrote meanwhile.
      return Object.assign(guard(db.readonly ? modes : immediate), { immediate });
    },
  });
}
