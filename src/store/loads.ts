/** Each state in which Lean has read a file, with what the judge has accepted in it. */
import { digestOf } from "../digest.ts";
import type { Layout, Verdict } from "../lean/protocol.ts";
import { isAccepted } from "../results.ts";
import type { Database } from "./database.ts";
import { digestOfText, digestOnDisk } from "./disk.ts";
import { column, sql } from "./graph/statement.ts";

export interface Load {
  location: string;
  digest: string;
}

/** By the target's name. */
export type Verdicts = Record<string, Pick<Verdict, "status" | "reason">>;

/** `restsOn` are the paths of the other files that its meaning depends on. */
export function saveLoad(db: Database, load: Load & { bytes: Buffer; layout: Layout; restsOn: string[] }): void {
  const { location, digest, bytes, layout, restsOn } = load;
  const origins = JSON.stringify(restsOn.map((path) => [path, originOf(db, path, digestOnDisk(path))]));
  const imports = digestOf(origins);
  sql(db, "INSERT OR IGNORE INTO import_sets VALUES (?, ?)").run(imports, origins);
  sql(
    db,
    `INSERT INTO loads (location, digest, origin, imports, layout) VALUES (?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET imports = excluded.imports, layout = excluded.layout`,
  ).run(location, digest, originOf(db, location, digestOfText(bytes.toString())), imports, JSON.stringify(layout));
}

/** The digest that a file's text had before `--in-place` put proofs into it. They change the meaning of nothing. */
export function originOf(db: Database, location: string, digest: string | null): string | null {
  const query = "SELECT origin FROM loads WHERE location = ? AND written = ?";
  return column<string>(db, query, location, digest)[0] ?? digest;
}

/** These are also about the targets that the run has not chosen. `written` is what the input itself now holds. */
export function saveVerdicts(db: Database, load: Load, verdicts: Iterable<Verdict>, written: Buffer | null): void {
  const accepted = [...verdicts]
    .filter(({ status }) => isAccepted(status))
    .map(({ target, status, reason }) => [target, { status, reason }]);
  sql(db, "UPDATE loads SET verdicts = ?, written = coalesce(?, written) WHERE location = ? AND digest = ?").run(
    JSON.stringify(Object.fromEntries(accepted)),
    written && digestOfText(written.toString()),
    load.location,
    load.digest,
  );
}

/** Null for a load by an earlier release. */
export function layoutOf(db: Database, { location, digest }: Load): Layout | null {
  const query = "SELECT layout FROM loads WHERE location = ? AND digest = ?";
  return JSON.parse(column<string | null>(db, query, location, digest)[0] ?? "null");
}

/** The files that a run was given, before it has loaded any. */
export function saveInputs(db: Database, runId: number, inputs: { path: string; location: string }[]): void {
  const insert = sql(db, "INSERT OR IGNORE INTO inputs VALUES (?, ?, ?)");
  db.transaction(() => inputs.forEach(({ path, location }) => insert.run(runId, path, location)))();
}
