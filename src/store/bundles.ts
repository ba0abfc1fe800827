/** What a bundle says of how its result came about. */
import type { Database } from "./database.ts";
import { rows } from "./rows.ts";

export interface ModelCost {
  model: string;
  calls: number;
  costUsd: number;
}

/** Over all runs, the dearest first. */
export function modelCosts(db: Database, location: string, name: string): ModelCost[] {
  return rows(
    db,
    `SELECT model, sum(calls) AS calls, total(cost_nanos) / 1e9 AS costUsd
     FROM files JOIN targets ON targets.file_id = files.id JOIN call_totals ON target_id = targets.id
     WHERE location = :location AND name = :name GROUP BY model HAVING sum(calls) > 0 ORDER BY costUsd DESC, model`,
    { location, name },
  );
}
