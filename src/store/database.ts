import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, parse } from "node:path";
import Sqlite from "better-sqlite3";
import { messageOf } from "../errors.ts";
import { type Connection, type Database, databaseOn } from "./connection.ts";
import { codeOf, explainFaults, networkWarning, refuseFolder } from "./faults.ts";
import { formatOf, migrate } from "./migrations.ts";
import { copyWithLog, migratedCopy } from "./temporary-copy.ts";

export type { Database };

type Notify = (message: string) => void;

/** How long a write waits for another run's. */
const BUSY_MS = 30_000;
const IN_MEMORY = ":memory:";

/** For each store that is open for writing, the file that it is in, and why it could last not be saved. */
const writers = new WeakMap<Database, { connection: Connection; file: string | null; failure?: string }>();

/** Opens the store for writing, and makes or migrates it if need be. `:memory:` gives one that is never saved. */
export function openDatabase(path: string, notify?: Notify): Database {
  const connection = connectWriter(path);
  const db = databaseOn(connection);
  if (path === IN_MEMORY) return db;
  writers.set(db, { connection, file: fileAt(path) });
  const warning = notify && networkWarning(path);
  if (warning) notify(warning);
  return db;
}

function connectWriter(path: string): Connection {
  refuseFolder(path);
  explainFaults(path, () => fs.mkdirSync(dirname(path), { recursive: true }));
  const connection = { path, sqlite: explainFaults(path, () => new Sqlite(path, { timeout: BUSY_MS })) };
  closingOnError(databaseOn(connection), (db) => {
    // Comes first, so that a file which is not ours is refused before anything is written to it.
    migrate(db);
    enableWal(db);
    db.pragma("synchronous = NORMAL");
    db.pragma(`journal_size_limit = ${64 * 2 ** 20}`);
  });
  return connection;
}

/**
 * If the store's file was deleted or replaced, saves the store from the open connection, and sends later writes to the
 * new file. Returns whether it did. Not for use inside a transaction.
 */
export function keepSaved(db: Database, notify: Notify): boolean {
  const writer = writers.get(db);
  const lost = db.name;
  if (!writer || fileAt(lost) === writer.file) return false;
  try {
    const path = explainFaults(lost, () => saveAgain(db));
    const old = writer.connection.sqlite;
    Object.assign(writer.connection, connectWriter(path));
    old.close();
    writers.set(db, { connection: writer.connection, file: fileAt(path) });
    notify(
      path === lost
        ? `Warning: the database ${lost} was deleted during the run. It has been saved again, with nothing lost.`
        : `Warning: the database ${lost} was replaced during the run. This run's database is now ${path}.`,
    );
    return true;
  } catch (error) {
    // The open connection still holds everything, and the next call tries again.
    const failure = `Warning: the database was deleted during the run, and could not be saved. ${messageOf(error)}`;
    if (failure !== writer.failure) notify(failure);
    writer.failure = failure;
    return false;
  }
}

/** Gives the new file's path. Another store that has taken the old one is left alone. */
function saveAgain(db: Database): string {
  const { dir, name, ext } = parse(db.name);
  const spare = join(dir, `${name}-saved-${randomUUID().slice(0, 8)}${ext}`);
  fs.mkdirSync(dir, { recursive: true });
  try {
    db.prepare("VACUUM INTO ?").run(spare);
  } catch (error) {
    fs.rmSync(spare, { force: true });
    throw error;
  }
  if (fs.existsSync(db.name)) return spare;
  // SQLite would replay the old file's log into the new one.
  for (const suffix of ["-wal", "-shm"]) fs.rmSync(db.name + suffix, { force: true });
  fs.renameSync(spare, db.name);
  return db.name;
}

/** Tells a file from any other that later has its path. */
function fileAt(path: string): string | null {
  const stats = fs.existsSync(path) ? fs.statSync(path, { bigint: true, throwIfNoEntry: false }) : undefined;
  return stats ? `${stats.dev}:${stats.ino}` : null;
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

let currentFormat: number | undefined;

/** The connection of `readDatabase`, for a reader that has to wait between rows. The caller closes it. */
export function openReadOnly(path: string): Database {
  const empty = (): Database => databaseOn({ ...connectWriter(IN_MEMORY), path });
  const reader = (file: string): Database =>
    databaseOn({ path, sqlite: explainFaults(path, () => new Sqlite(file, { readonly: true, timeout: BUSY_MS })) });
  if (!fs.existsSync(path)) return empty();
  refuseFolder(path);
  currentFormat ??= formatOf(empty());

  const db = reader(path);
  let format: number;
  try {
    format = closingOnError(db, formatOf);
  } catch (error) {
    // Even a reader of a write-ahead log makes files beside it, which a read-only folder or mount forbids.
    if (!/^SQLITE_(READONLY|CANTOPEN)/.test(causeCode(error))) throw error;
    return reader(migratedCopy(path, (copy) => copyWithLog(path, copy)));
  }
  if (format === currentFormat) return db;
  try {
    return format === 0 ? empty() : reader(migratedCopy(path, (copy) => db.prepare("VACUUM INTO ?").run(copy)));
  } finally {
    db.close();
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

function closingOnError<T>(db: Database, use: (db: Database) => T): T {
  try {
    return use(db);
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
