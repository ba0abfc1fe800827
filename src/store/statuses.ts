/** What runs have said of a file's targets. */
import type { Status } from "../results.ts";
import type { Database } from "./database.ts";
import { TARGET_REASON } from "./results.ts";
import { rows } from "./rows.ts";

export interface StoredStatus {
  name: string;
  runId: number;
  status: Status;
  reason: string | null;
  /** Whether that run saw the file and its imports as they are now. */
  isCurrent: boolean;
}

/**
 * The weightiest row for each target, by name. One about the project as `digest` has it comes first. Then a proof
 * outweighs all, and a run that was cut short does not undo an earlier verdict.
 */
export function statusesOf(db: Database, location: string, digest: string): Map<string, StoredStatus> {
  const weightiestLast = rows<StoredStatus>(
    db,
    `SELECT name, targets.run_id AS runId, status, ${TARGET_REASON}, targets.digest IS :digest AS "isCurrent:flag"
     FROM files JOIN targets ON targets.file_id = files.id JOIN runs ON runs.id = targets.run_id
     WHERE location = :location
     ORDER BY targets.digest IS :digest,
              targets.digest IS :digest AND status = 'proved',
              status <> 'open' OR coalesce(stopped, '') IN ('finished', 'budget'),
              runs.updated_at, targets.id`,
    { location, digest },
  );
  return new Map(weightiestLast.map((row) => [row.name, row]));
}
