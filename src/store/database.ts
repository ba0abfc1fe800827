import { existsSync, mkdirSync } from "node:fs";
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
  return connect(path, { readonly: false }, (db) => {
    // Comes first, so that a file which is not ours is refused before anything is written to it.
    migrate(db);
    enableWal(db);
    db.pragma("synchronous = NORMAL");
    db.pragma(`journal_size_limit = ${64 * 2 ** 20}`);
    return db;
  });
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
  return connect(path, { readonly: true }, (db) => {
    if (formatOf(db) > 0) return db;
    db.close();
    return openDatabase(":memory:");
  });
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

function connect(path: string, options: { readonly: boolean }, setUp: (db: Database) => Database): Database {
  const db = explainFaults(path, () => explaining(path, new Sqlite(path, { ...options, timeout: BUSY_MS })));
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
      const busy = error instanceof Error && codeOf(error.cause) === "SQLITE_BUSY";
      if (!busy || Date.now() > giveUp) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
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
