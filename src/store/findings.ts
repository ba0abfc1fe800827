/** The audit's findings about a target's statement. */
import type { Doubt } from "../results.ts";
import type { Database } from "./database.ts";
import { firstRow, rows } from "./rows.ts";

/** A column for a query over `targets`, which `rows` gives as `findings: Doubt[]`. The certain ones come first. */
export const TARGET_FINDINGS = `(
  SELECT json_group_array(json_object('kind', kind, 'message', message, 'certain', json(iif(certain, 'true', 'false')))
                          ORDER BY certain DESC, findings.id)
  FROM findings WHERE target_id = targets.id) AS "findings:json"`;

export function findingsOf(db: Database, id: number): Doubt[] {
  const query = `SELECT ${TARGET_FINDINGS} FROM targets WHERE id = :id`;
  return firstRow<{ findings: Doubt[] }>(db, query, { id })?.findings ?? [];
}

/** All that is stored about a file as `digest` has it, by the target's name. */
export function findingsIn(db: Database, digest: string): Map<string, Doubt[]> {
  const stored = rows<Doubt & { name: string }>(
    db,
    `SELECT name, findings.kind, message, certain AS "certain:flag" FROM targets JOIN findings ON target_id = targets.id
     WHERE digest = :digest GROUP BY name, message ORDER BY min(findings.id)`,
    { digest },
  );
  const byName = new Map<string, Doubt[]>();
  for (const { name, ...finding } of stored) byName.set(name, [...(byName.get(name) ?? []), finding]);
  return byName;
}

/** One whose message the target has already is left out. */
export function addFindings(db: Database, id: number, findings: Doubt[]): void {
  if (findings.length === 0) return;
  const insert = db.prepare("INSERT OR IGNORE INTO findings (target_id, kind, message, certain) VALUES (?, ?, ?, ?)");
  db.transaction(() => {
    for (const { kind, message, certain } of findings) insert.run(id, kind, message, Number(certain));
    const messages = findingsOf(db, id).map(({ message }) => message);
    db.prepare("UPDATE targets SET warnings = ? WHERE id = ?").run(JSON.stringify(messages), id);
  })();
}

export function replaceFindings(db: Database, id: number, findings: Doubt[]): void {
  db.prepare("DELETE FROM findings WHERE target_id = ?").run(id);
  db.prepare("UPDATE targets SET warnings = '[]' WHERE id = ? AND warnings <> '[]'").run(id);
  addFindings(db, id, findings);
}
