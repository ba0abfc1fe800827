import type { Database } from "better-sqlite3";
import { UsageError } from "../errors.ts";
import { digestOfText } from "./disk.ts";
import { CALLS } from "./format-1/calls.ts";
import { GRAPH } from "./format-1/graph.ts";
import { RUNS } from "./format-1/runs.ts";
import { TOTALS } from "./format-1/totals.ts";
import { VIEWS } from "./format-1/views.ts";
import { FORMAT_2 } from "./format-2/index.ts";
import { FORMAT_3 } from "./format-3/index.ts";

/** "PROV" in ASCII. Tells our files from other programs'. */
const APPLICATION_ID = 0x50524f56;

/** Entry `n` takes a database from format `n` to `n + 1`. A released entry never changes. schema.sql has the result. */
const MIGRATIONS = [RUNS + CALLS + GRAPH + TOTALS + VIEWS, FORMAT_2.join(""), FORMAT_3.join("")];

/** The format of a database, which is 0 for an empty one. Refuses a file that this release must not touch. */
export function formatOf(db: Database, path = db.name): number {
  // One statement, so that all three facts are from before or from after another run's migration.
  const { owner, format, objects } = db
    .prepare<[], { owner: number; format: number; objects: number }>(
      `SELECT application_id AS owner, user_version AS format, (SELECT count(*) FROM sqlite_schema) AS objects
       FROM pragma_application_id, pragma_user_version`,
    )
    .get()!;
  const empty = owner === 0 && format === 0 && objects === 0;
  if (!empty && owner !== APPLICATION_ID) {
    throw new UsageError(`${path} is another program's database. Choose another file with --db.`);
  }
  if (format > MIGRATIONS.length) {
    throw new UsageError(
      `${path} is a database from a newer release of prove (format ${format}; this one reads ${MIGRATIONS.length}). ` +
        "Upgrade, or choose another file with --db.",
    );
  }
  return format;
}

/** Brings a database to the current format, wholly or not at all. */
export function migrate(db: Database): void {
  db.function("digest_of_text", digestOfText);
  db.transaction(() => {
    for (const migration of MIGRATIONS.slice(formatOf(db))) db.exec(migration);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    // Written even when unchanged: a store that cannot be written is then found before any work is done.
    db.pragma(`user_version = ${MIGRATIONS.length}`);
  }).immediate();
}
