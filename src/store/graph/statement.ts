import type { Statement } from "better-sqlite3";
import type { Database } from "../database.ts";

const statements = new WeakMap<Database, Map<string, Statement>>();

/** A statement that is compiled once for each connection: the search runs the same few for every check. */
export function sql<Row = unknown>(db: Database, text: string): Statement<unknown[], Row> {
  const known = statements.get(db) ?? new Map<string, Statement>();
  if (!known.has(text)) statements.set(db, known.set(text, db.prepare(text)));
  return known.get(text) as Statement<unknown[], Row>;
}

/** The first column of each row. */
export function column<Value>(db: Database, text: string, ...values: unknown[]): Value[] {
  return sql<Value>(db, text)
    .pluck()
    .all(...values);
}
