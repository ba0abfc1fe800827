import type { FileFault, Status, Stopped } from "../../results.ts";
import type { Database } from "../database.ts";
import { firstRow, rows } from "../rows.ts";
import { UNPRICED_CALLS } from "../runs.ts";
import { blueprintOf, GoalReader, lemmasLeft } from "./blueprint.ts";
import { RUNNING, UNFINISHED } from "./live.ts";
import type { CurrentStatus } from "./standing.ts";
import { ABOUT_TARGET, holdOf } from "./steering.ts";
import { stretch, type Stretch, type Window } from "./paging.ts";

/** Those that need the user come first. */
export const STATUSES: Status[] = ["open", "conditional", "error", "blocked", "disproved", "proved"];

export const CURRENT_STATUSES: CurrentStatus[] = ["stale", ...STATUSES];

export type StatusCounts = Partial<Record<CurrentStatus, number>>;

export interface Run {
  id: number;
  command: string;
  model: string | null;
  checker: string;
  state: Stopped | "running" | "paused" | "killed";
  startedAt: string;
  updatedAt: string;
  seconds: number;
  budgetUsd: number;
  /** It never goes down. The calls that a kill left in flight are written off into it. */
  costUsd: number;
  /** For the calls in flight. */
  reservedUsd: number;
  modelCalls: number;
  unpricedCalls: number;
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** Verified for the first time in this run. */
  lemmas: number;
  attempts: number;
  statuses: StatusCounts;
  /** What keeps a live run from calling its model. */
  waiting: { for: string; since: string } | null;
  /** The last one, unless a reply has come since. */
  providerError: string | null;
}

const IN_FLIGHT = "(SELECT total(cost_nanos) / 1e9 FROM calls WHERE run_id = runs.id AND state = 'sent')";

const SPENT = `(SELECT total(cost_nanos) / 1e9 FROM run_spending WHERE run_id = runs.id) + iif(${RUNNING}, 0, ${IN_FLIGHT})`;

const RUNS = `
  SELECT id, command, model, checker, started_at AS startedAt, updated_at AS updatedAt, seconds,
         budget_usd AS budgetUsd, provider_error AS providerError,
         iif(${RUNNING} AND waiting_for IS NOT NULL, json_object('for', waiting_for, 'since', waiting_since), NULL)
           AS "waiting:json",
         coalesce(stopped, iif(${RUNNING}, 'running', 'killed')) AS state,
         ${SPENT} AS costUsd,
         iif(${RUNNING}, ${IN_FLIGHT}, 0) AS reservedUsd,
         (SELECT total(calls) FROM run_spending WHERE run_id = runs.id) AS modelCalls,
         (SELECT ${UNPRICED_CALLS} FROM call_totals WHERE run_id = runs.id) AS unpricedCalls,
         (SELECT total(input_tokens) FROM run_spending WHERE run_id = runs.id) AS inputTokens,
         (SELECT total(cached_tokens) FROM run_spending WHERE run_id = runs.id) AS cachedTokens,
         (SELECT total(output_tokens) FROM run_spending WHERE run_id = runs.id) AS outputTokens,
         coalesce((SELECT max(lemmas) FROM run_progress WHERE run_id = runs.id), 0) AS lemmas,
         (SELECT total(attempts) FROM run_verdicts WHERE run_id = runs.id) AS attempts,
         (SELECT json_group_object(status, amount)
          FROM (SELECT status, count(*) AS amount FROM targets WHERE run_id = runs.id GROUP BY status)
         ) AS "statuses:json"
  FROM runs`;

/** The run with this id, or with null the one that worked last, which may be an older one resumed. */
export function findRun(db: Database, id: number | null): Run | undefined {
  // Runs that are going at once would take turns, so the newest of them counts.
  const latest = `SELECT id FROM runs ORDER BY iif(${RUNNING}, '9', updated_at) DESC, id DESC`;
  return runRows(db, `WHERE id = coalesce(@id, (${latest} LIMIT 1))`, { id })[0];
}

function runRows(db: Database, clauses: string, values: Parameters<typeof rows>[2]): Run[] {
  const runs = rows<Run>(db, `${RUNS} ${clauses}`, values);
  return runs.map((run) => (run.state === "running" && isPaused(db, run) ? { ...run, state: "paused" } : run));
}

export function isLive({ state }: Run): boolean {
  return state === "running" || state === "paused";
}

/** Whether a live run has no call in flight, and only targets left that a person has paused, or one of their lemmas. */
function isPaused(db: Database, { id }: Run): boolean {
  const isQuiet = `SELECT 1 FROM commands WHERE kind = 'pause'
                   AND NOT EXISTS (SELECT 1 FROM calls WHERE run_id = @id AND state = 'sent')`;
  if (!firstRow(db, isQuiet, { id })) return false;
  const left = rows<{ key: string | null; hold: string | null; isPaying: boolean }>(
    db,
    `SELECT goal_key AS key, ${holdOf(ABOUT_TARGET)} AS hold,
            EXISTS (SELECT 1 FROM episodes WHERE target_id = targets.id AND outcome IS NULL) AS "isPaying:flag"
     FROM targets JOIN files ON files.id = file_id WHERE targets.run_id = @id AND ${UNFINISHED}`,
    { id },
  );
  const goals = new GoalReader(db);
  const waitsForLemma = (key: string | null): boolean =>
    lemmasLeft(blueprintOf(goals, goals.find(key))).some(({ state }) => state === "paused");
  return (
    left.length > 0 && left.every(({ key, hold, isPaying }) => hold === "paused" || (!isPaying && waitsForLemma(key)))
  );
}

/** The newest first. */
export function listRuns(db: Database, window: Window): Stretch<Run> {
  return stretch(
    runRows(db, "WHERE id < coalesce(@after, 9e99) ORDER BY id DESC LIMIT @size + 1", { ...window }),
    window,
  );
}

/** What all runs have cost, counted as each run counts it. */
export function spentInAll(db: Database): { runs: number; costUsd: number } {
  return firstRow(db, `SELECT count(*) AS runs, total(${SPENT}) AS costUsd FROM runs`)!;
}

export function runBefore(db: Database, id: number): number | null {
  return firstRow<{ id: number | null }>(db, "SELECT max(id) AS id FROM runs WHERE id < @id", { id })!.id;
}

export function targetCount({ statuses }: Pick<Run, "statuses">, only = CURRENT_STATUSES): number {
  return only.reduce((sum, status) => sum + (statuses[status] ?? 0), 0);
}

export function settledCount(run: Pick<Run, "statuses">): number {
  return targetCount(run, ["proved", "disproved"]);
}

export function fileFaults(db: Database, runId: number): FileFault[] {
  return rows(db, "SELECT path AS file, error AS message FROM files WHERE run_id = @runId AND error IS NOT NULL", {
    runId,
  });
}

export interface Progress {
  lemmas: number;
  costUsd: number;
  seconds: number;
}

/** What the run had used at each new lemma, or at a hundred evenly spaced ones. */
export function progressOf(db: Database, run: Run): Progress[] {
  const samples = Array.from({ length: 100 }, (_, index) => Math.ceil((run.lemmas * (index + 1)) / 100));
  return rows(
    db,
    `SELECT lemmas, cost_nanos / 1e9 AS costUsd, seconds FROM run_progress
     WHERE run_id = @id AND lemmas IN (SELECT value FROM json_each(@samples)) ORDER BY lemmas`,
    { id: run.id, samples: JSON.stringify(samples) },
  );
}

/** What bears on trust in settled targets. */
export interface Doubts {
  withWarnings: number;
  /** Those whose proof needs an axiom beyond Lean's three standard ones. */
  withExtraAxioms: number;
}

export function doubtsOf(db: Database, scope: { runId: number } | { targetIds: number[] }): Doubts {
  const [among, value] =
    "runId" in scope
      ? ["run_id = @value", scope.runId]
      : ["id IN (SELECT value FROM json_each(@value))", JSON.stringify(scope.targetIds)];
  return firstRow<Doubts>(
    db,
    `SELECT total(warnings != '[]') AS withWarnings,
            total(EXISTS (SELECT 1 FROM json_each(axioms)
                          WHERE value NOT IN ('propext', 'Classical.choice', 'Quot.sound'))) AS withExtraAxioms
     FROM targets WHERE ${among} AND status IN ('proved', 'disproved')`,
    { value },
  )!;
}
