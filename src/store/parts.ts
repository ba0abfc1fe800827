/** A reply counts as read once one target has checked it. These rows keep a kill from losing the others' proofs. */
import type { Share } from "../lean/protocol.ts";
import type { Database } from "./database.ts";
import { sql } from "./graph/statement.ts";

export function savePart(db: Database, key: string, code: string, share: Share): number {
  const insert = sql(db, "INSERT INTO unchecked_parts (goal_key, code, share) VALUES (@key, @code, @share)");
  return Number(insert.run({ key, code, share: JSON.stringify(share) }).lastInsertRowid);
}

export function forgetPart(db: Database, id: number): void {
  sql(db, "DELETE FROM unchecked_parts WHERE id = @id").run({ id });
}

export function uncheckedParts(db: Database, key: string): { id: number; code: string; share: Share }[] {
  const select = "SELECT id, code, share FROM unchecked_parts WHERE goal_key = @key ORDER BY id";
  const rows = sql<{ id: number; code: string; share: string }>(db, select).all({ key });
  return rows.map((row) => ({ ...row, share: JSON.parse(row.share) as Share }));
}
