import type { Doubt, Status } from "../../results.ts";
import type { Database } from "../database.ts";
import { TARGET_FINDINGS } from "../findings.ts";
import { TARGET_CALLS, TARGET_COST, TARGET_REASON } from "../results.ts";
import { firstRow, rows } from "../rows.ts";
import { stretch, type Stretch, type Window } from "./paging.ts";
import { RUNNING } from "./live.ts";
import { type CurrentStatus, projectFiles, type Standing, standings } from "./standing.ts";
import { ABOUT_TARGET, type Hold, holdOf } from "./steering.ts";

/** A target in one run, or as it stands after all runs. */
export interface TargetRow {
  id: number;
  runId: number;
  file: string;
  name: string;
  line: number;
  statement: string;
  status: CurrentStatus;
  reason: string | null;
  answer: string | null;
  warnings: string[];
  findings: Doubt[];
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
         warnings AS "warnings:json", ${TARGET_FINDINGS}, iif(${RUNNING}, step, NULL) AS step, cached AS "cached:flag",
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

/** What each of these targets has taken in all runs. */
const TOTALS = `
  SELECT targets.id, sum(same.attempts) AS attempts, total(same.seconds) AS seconds,
         total((SELECT total(cost_nanos) FROM call_totals WHERE target_id = same.id)) / 1e9 AS costUsd,
         total((SELECT total(calls) FROM call_totals WHERE target_id = same.id)) AS modelCalls
  FROM json_each(@ids) CROSS JOIN targets ON targets.id = value
  CROSS JOIN targets AS same ON ${SAME_TARGET} AND same.statement = targets.statement GROUP BY targets.id`;

/** These targets as they stand, with the figures of all runs. */
export function rowsOf(db: Database, targets: Standing[]): TargetRow[] {
  const ids = JSON.stringify(targets.map(({ id }) => id));
  const byId = (query: string): Map<number, TargetRow> =>
    new Map(rows<TargetRow>(db, query, { ids }).map((row) => [row.id, row]));
  const own = byId(`${TARGETS} WHERE targets.id IN (SELECT value FROM json_each(@ids))`);
  const totals = byId(TOTALS);
  return targets.map(({ id, file, status, reason }) => {
    const row = { ...own.get(id)!, ...totals.get(id), file, status, reason };
    return status === "stale" ? { ...row, answer: null } : row;
  });
}

/** Every target that a run has chosen and that is still there. */
export function currentTargets(db: Database): TargetRow[] {
  return rowsOf(db, standings(db));
}

/** Where the target that a row is about stands now. Undefined if it is gone. */
export function standingOfRow(db: Database, id: number): Standing | undefined {
  const query = "SELECT location, name FROM targets JOIN files ON files.id = file_id WHERE targets.id = @id";
  const row = firstRow<{ location: string; name: string }>(db, query, { id });
  return row && projectFiles(db, row.location)[0]?.targets.find(({ name }) => name === row.name);
}

/** The same as a row. One that is gone is as its run left it, but that no result of it holds any more. */
export function currentTarget(db: Database, id: number): (TargetRow & { isGone: boolean }) | undefined {
  const standing = standingOfRow(db, id);
  if (standing) return { ...rowsOf(db, [standing])[0]!, isGone: false };
  const row = findTarget(db, id);
  if (!row) return undefined;
  const reason = `It was ${row.status} in run ${row.runId}. Its file is gone, or has no such target any more.`;
  return { ...row, status: "stale", reason, isGone: true };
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
