/** The latest outline of each file. Only listings read it: a run asks Lean. */
import { digestOf } from "../digest.ts";
import type { Database } from "./database.ts";
import { firstRow } from "./rows.ts";

/** `key` stands for all that the outline was made from. */
export function saveOutline(db: Database, location: string, key: unknown, outline: object): void {
  const json = JSON.stringify(outline);
  db.prepare("INSERT OR REPLACE INTO outlines VALUES (?, ?, ?)").run(location, json, digestOf([key, json]));
}

/** Undefined if it was saved under another key, or if its row has been damaged. */
export function findOutline<Outline>(db: Database, location: string, key: unknown): Outline | undefined {
  const query = "SELECT outline, seal FROM outlines WHERE location = :location";
  const row = firstRow<{ outline: string; seal: string }>(db, query, { location });
  if (!row || row.seal !== digestOf([key, row.outline])) return undefined;
  return JSON.parse(row.outline) as Outline;
}
