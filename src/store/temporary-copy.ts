/** Lets a reader use a store that is in an older format or on a read-only mount, without changing it. */
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { databaseOn } from "./connection.ts";
import { explainFaults } from "./faults.ts";
import { migrate } from "./migrations.ts";

/** For a store that SQLite cannot open where it is. */
export function copyWithLog(path: string, copy: string): void {
  const real = fs.realpathSync(path);
  for (const suffix of ["", "-wal"].filter((one) => fs.existsSync(real + one))) {
    fs.copyFileSync(real + suffix, copy + suffix);
    fs.chmodSync(copy + suffix, 0o600);
  }
}

/** By the store's path. The dashboard opens the store for every request, so a copy is kept until the store changes. */
const copies = new Map<string, { folder: string; version: string }>();
process.once("exit", () => copies.forEach(({ folder }) => fs.rmSync(folder, { recursive: true, force: true })));

/** The path of a temporary copy of a store, in the current format. */
export function migratedCopy(path: string, copyTo: (copy: string) => unknown): string {
  return explainFaults(path, () => {
    const real = fs.realpathSync(path);
    const version = [real, `${real}-wal`]
      .map((file) => fs.statSync(file, { throwIfNoEntry: false }))
      .map((stats) => (stats?.size ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : ""))
      .join();
    const known = copies.get(path);
    if (known?.version === version && fs.existsSync(known.folder)) return join(known.folder, "copy.db");
    if (known) fs.rmSync(known.folder, { recursive: true, force: true });

    const folder = fs.mkdtempSync(join(tmpdir(), "prove-store-"));
    const copy = join(folder, "copy.db");
    copies.set(path, { folder, version: "unfinished" });
    copyTo(copy);
    const db = databaseOn({ path, sqlite: new Sqlite(copy) });
    try {
      migrate(db);
    } finally {
      db.close();
    }
    copies.set(path, { folder, version });
    return copy;
  });
}
