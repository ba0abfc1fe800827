/** The rows that a run's result and its live display are made of. */
import type { Activity, TargetResult } from "../results.ts";
import type { Database } from "./database.ts";
import { rows } from "./rows.ts";

/** Columns for a query over `targets`. */
export const TARGET_REASON =
  "coalesce(reason, iif(status = 'disproved', 'Counterexample: ' || counterexample, NULL)) AS reason";
export const TARGET_COST = "(SELECT total(cost_nanos) / 1e9 FROM call_totals WHERE target_id = targets.id) AS costUsd";
export const TARGET_CALLS = "(SELECT total(calls) FROM call_totals WHERE target_id = targets.id) AS modelCalls";

export function targetResults(db: Database, ids: number[]): TargetResult[] {
  return rows(
    db,
    `SELECT files.path AS file, name, line, status, ${TARGET_REASON}, solution_path AS solution,
            answer, lemmas_solved AS lemmas, cached AS "cached:flag", statement, axioms AS "axioms:json",
            warnings AS "warnings:json", ${TARGET_COST}, ${TARGET_CALLS},
            lean_checks AS leanChecks, round(seconds, 2) AS seconds
     FROM json_each(:ids) AS wanted
     JOIN targets ON targets.id = wanted.value JOIN files ON files.id = targets.file_id ORDER BY wanted.key`,
    { ids: JSON.stringify(ids) },
  );
}

/** Those that are being paid for come first. In a large run, most others only wait for their turn. */
export function activities(db: Database, runId: number): Activity[] {
  return rows(
    db,
    `SELECT files.path AS file, name, step, lemmas_solved AS lemmasSolved, lemmas_total AS lemmasTotal, attempts,
            ${TARGET_COST}, seconds
     FROM targets JOIN files ON files.id = targets.file_id
     WHERE targets.run_id = :runId AND step IS NOT NULL
     ORDER BY EXISTS (SELECT 1 FROM episodes WHERE target_id = targets.id AND outcome IS NULL) DESC, targets.id`,
    { runId },
  );
}
