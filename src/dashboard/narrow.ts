import type { Database } from "../store/database.ts";

/**
 * Hides all but some targets from a connection, behind temporary views with the names of the tables. No page can then
 * show anything of another target, whatever it asks for.
 */
export function narrow(db: Database, targetIds: number[]): void {
  const chosen = `(${targetIds.join(", ")})`;
  db.exec(`
    CREATE TEMP TABLE seen_goals AS
    WITH RECURSIVE below (key) AS (
      SELECT goal_key FROM main.targets WHERE id IN ${chosen}
      UNION SELECT goal_key FROM main.attempts WHERE target_id IN ${chosen}
      UNION SELECT goal_key FROM main.lemmas WHERE target_id IN ${chosen}
      UNION SELECT negation_key FROM below JOIN main.goals USING (key)
      UNION SELECT holes.goal_key FROM below JOIN main.sketches ON sketches.goal_key = key JOIN main.holes ON sketch_id = id
    )
    SELECT key FROM below;

    CREATE TEMP VIEW targets AS SELECT * FROM main.targets WHERE id IN ${chosen};
    CREATE TEMP VIEW files AS SELECT * FROM main.files WHERE id IN (SELECT file_id FROM targets);
    CREATE TEMP VIEW runs AS
      SELECT id, '' AS command, model, budget_usd, checker, stopped, seconds, started_at, updated_at
      FROM main.runs WHERE id IN (SELECT run_id FROM targets);

    CREATE TEMP VIEW goals AS SELECT * FROM main.goals WHERE key IN seen_goals;
    CREATE TEMP VIEW lemmas AS SELECT rowid, * FROM main.lemmas WHERE goal_key IN seen_goals;
    CREATE TEMP VIEW sketches AS SELECT * FROM main.sketches WHERE goal_key IN seen_goals;
    CREATE TEMP VIEW attempts AS SELECT * FROM main.attempts WHERE target_id IN ${chosen};
    CREATE TEMP VIEW calls AS SELECT * FROM main.calls WHERE target_id IN ${chosen};

    CREATE TEMP VIEW run_spending AS SELECT * FROM main.call_totals WHERE target_id IN ${chosen};
    CREATE TEMP TABLE run_verdicts AS
      SELECT run_id, verdict, coalesce(failure_kind, '') AS failure_kind, count(*) AS attempts FROM attempts GROUP BY 1, 2, 3;
    CREATE TEMP TABLE run_progress AS
      SELECT run_id, row_number() OVER (PARTITION BY run_id ORDER BY solved_at) AS lemmas,
             (SELECT total(cost_nanos) FROM calls WHERE run_id = targets.run_id AND created_at <= solved_at) AS cost_nanos,
             (julianday(solved_at) - julianday(started_at)) * 86400 AS seconds
      FROM lemmas JOIN targets ON targets.id = target_id JOIN runs ON runs.id = run_id;
  `);
}
