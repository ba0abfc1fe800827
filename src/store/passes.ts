/** Automation's results, by request. */
import type { Database } from "./database.ts";
import { sql } from "./graph/statement.ts";

export interface Pass {
  allowed: number;
  spent: number;
  result: unknown;
}

export function savePass(db: Database, digest: string, pass: Pass): void {
  const insert = sql(db, "INSERT OR REPLACE INTO automation_passes VALUES (@digest, @allowed, @spent, @result)");
  insert.run({ ...pass, digest, result: JSON.stringify(pass.result) });
}

export function findPass(db: Database, digest: string): Pass | null {
  const select = "SELECT allowed, spent, result FROM automation_passes WHERE digest = @digest";
  const row = sql<Pass & { result: string }>(db, select).get({ digest });
  return row ? { ...row, result: JSON.parse(row.result) } : null;
}
