/** What runs have written to `--out`. */
import type { Database } from "./database.ts";
import { firstRow, rows } from "./rows.ts";

export interface CopyWrite {
  text: string | null;
  digest: string;
  readAt: number;
}

export function saveCopyWrite(db: Database, path: string, write: CopyWrite): void {
  db.prepare(
    "INSERT INTO copy_writes (path, text_digest, input_digest, read_at) VALUES (:path, :text, :digest, :readAt)",
  ).run({ ...write, path });
}

/** Oldest first. */
export function copyWrites(db: Database, path: string): CopyWrite[] {
  return rows(
    db,
    `SELECT text_digest AS text, input_digest AS digest, read_at AS readAt FROM copy_writes
     WHERE path = :path ORDER BY id`,
    { path },
  );
}

/** The latest solved copy that a file's rows describe, as its input's text and the edits to it. */
export function lastSolution(
  db: Database,
  location: string,
): { text: string; edits: { start: number; end: number; text: string }[] } | undefined {
  const query = `SELECT text, edits AS "edits:json" FROM files JOIN runs ON runs.id = run_id
                 WHERE location = :location AND solution_path IS NOT NULL AND text IS NOT NULL AND json_valid(edits)
                 ORDER BY runs.updated_at DESC`;
  return firstRow(db, query, { location });
}
