import type { Status } from "../../results.ts";
import type { Database } from "../../store/database.ts";
import { TARGET_CALLS, TARGET_COST, TARGET_REASON } from "../../store/results.ts";
import { firstRow, rows } from "../../store/rows.ts";
import { stretch, type Stretch, type Window } from "./paging.ts";
import { RUNNING } from "./runs.ts";
import { standings } from "./standing.ts";
import { ABOUT_TARGET, type Hold, holdOf } from "./steering.ts";

/** A target in one run. */
export interface TargetRow {
  id: number;
  runId: number;
  file: string;
  name: string;
  line: number;
  statement: string;
  status: Status;
  reason: string | null;
  answer: string | null;
  warnings: string[];
  /** What the search is doing to it now. */
  step: string | null;
  hold: Hold | null;
  cached: boolean;
  lemmasSolved: number;
  lemmasTotal: number;
  attempts: number;
  costUsd: number;
  modelCalls: number;
  seconds: number;
}

const TARGETS = `
  SELECT targets.id, targets.run_id AS runId, path AS file, name, line, statement, status, ${TARGET_REASON}, answer,
         warnings AS "warnings:json", iif(${RUNNING}, step, NULL) AS step, cached AS "cached:flag",
         iif(status IN ('open', 'conditional'), ${holdOf(ABOUT_TARGET)}, NULL) AS hold,
         lemmas_solved AS lemmasSolved, lemmas_total AS lemmasTotal, attempts, targets.seconds,
         ${TARGET_COST}, ${TARGET_CALLS}
  FROM targets JOIN files ON files.id = file_id JOIN runs ON runs.id = targets.run_id`;

/** Holds for the rows of `targets AS same` that are `targets` in any run: one name in one file. */
export const SAME_TARGET = `
  same.name = targets.name
  AND (SELECT location FROM files WHERE id = same.file_id) = (SELECT location FROM files WHERE id = targets.file_id)`;

export function findTarget(db: Database, id: number): TargetRow | undefined {
  return firstRow(db, `${TARGETS} WHERE targets.id = @id`, { id });
}

/** In the order of `ids`. */
export function findTargets(db: Database, ids: number[]): TargetRow[] {
  const sql = `${TARGETS} WHERE targets.id IN (SELECT value FROM json_each(@ids))`;
  const found = new Map(rows<TargetRow>(db, sql, { ids: JSON.stringify(ids) }).map((row) => [row.id, row]));
  return ids.map((id) => found.get(id)!);
}

/** Every target of the project, with its best status. */
export function currentTargets(db: Database): TargetRow[] {
  return findTargets(
    db,
    standings(db).map(({ id }) => id),
  );
}

export function targetsWithStatus(db: Database, runId: number, status: Status, window: Window): Stretch<TargetRow> {
  const sql = `${TARGETS} WHERE targets.run_id = @runId AND status = @status AND targets.id > coalesce(@after, 0)
               ORDER BY targets.id LIMIT @size + 1`;
  return stretch(rows<TargetRow>(db, sql, { runId, status, ...window }), window);
}

/** The targets that a run settled and that no earlier run had. */
export function newlySettled(db: Database, runId: number, window: Window): Stretch<TargetRow> {
  const sql = `${TARGETS}
    WHERE targets.run_id = @runId AND +status IN ('proved', 'disproved') AND targets.id > coalesce(@after, 0)
      AND NOT EXISTS (SELECT 1 FROM targets AS same WHERE ${SAME_TARGET} AND +same.run_id < @runId
                      AND same.statement = targets.statement AND same.status = targets.status)
    ORDER BY targets.id LIMIT @size + 1`;
  return stretch(rows<TargetRow>(db, sql, { runId, ...window }), window);
}

/** A target in every run that had it as it is now stated, the newest first. */
export function historyOf(db: Database, id: number): TargetRow[] {
  return rows(
    db,
    `${TARGETS} WHERE targets.id IN (SELECT same.id FROM targets, targets AS same
                                     WHERE targets.id = @id AND ${SAME_TARGET} AND same.statement = targets.statement)
     ORDER BY targets.id DESC`,
    { id },
  );
}

/** A target whose status differs between two runs. A side is null where that run did not have it. */
export interface Change {
  id: number;
  before: TargetRow | null;
  after: TargetRow | null;
}

export function changesBetween(db: Database, before: number, after: number, window: Window): Stretch<Change> {
  const twin = (run: string): string =>
    `(SELECT same.id FROM targets AS same WHERE ${SAME_TARGET} AND +same.run_id = ${run})`;
  const pairs = rows<{ id: number; beforeId: number | null; afterId: number | null }>(
    db,
    `SELECT * FROM (
       SELECT id, ${twin("@beforeRun")} AS beforeId, id AS afterId, status FROM targets WHERE run_id = @afterRun
       UNION ALL
       SELECT id, id, NULL, NULL FROM targets WHERE run_id = @beforeRun AND ${twin("@afterRun")} IS NULL
     ) AS pair
     WHERE id > coalesce(@after, 0) AND status IS NOT (SELECT status FROM targets WHERE id = beforeId)
     ORDER BY id LIMIT @size + 1`,
    { beforeRun: before, afterRun: after, ...window },
  );
  const side = (id: number | null): TargetRow | null => (id === null ? null : findTarget(db, id)!);
  return stretch(
    pairs.map(({ id, beforeId, afterId }) => ({ id, before: side(beforeId), after: side(afterId) })),
    window,
  );
}
