import type { Diagnostic, FailureKind } from "../../lean/protocol.ts";
import { type Transcript, transcriptOf } from "../calls.ts";
import type { Database } from "../database.ts";
import { firstRow, rows } from "../rows.ts";
import { stretch, type Stretch, type Window } from "./paging.ts";

export interface AttemptRow {
  id: number;
  runId: number;
  goal: string;
  goalKey: string;
  role: string;
  step: string;
  model: string | null;
  verdict: "proof" | "sketch" | "rejected" | "refused" | "aborted";
  failureKind: FailureKind | null;
  /** The first line of the first complaint. */
  complaint: string | null;
  /** Of the model call that it came from. */
  costUsd: number;
  seconds: number;
  createdAt: string;
}

export interface Attempt extends AttemptRow {
  targetId: number;
  target: string;
  /** The attempt that it repairs. */
  parentId: number | null;
  text: string;
  message: string | null;
  errors: Diagnostic[];
  tokens: { input: number; cached: number; output: number } | null;
  transcript: Transcript | null;
}

/** The attempts on one goal, or those made for some targets, on whichever goal. */
export type Scope = { goalKey: string } | { targetIds: number[] };

export function ownersOf(scope: Scope): [column: string, owners: (string | number)[]] {
  return "goalKey" in scope ? ["goal_key", [scope.goalKey]] : ["target_id", scope.targetIds];
}

const COMPLAINT = "coalesce(errors ->> '$[0].message', iif(verdict IN ('proof', 'sketch'), NULL, message)) || char(10)";

const COLUMNS = `
  attempts.id, attempts.run_id AS runId, goals.name AS goal, goals.key AS goalKey, attempts.role, attempts.step,
  model, verdict, failure_kind AS failureKind, coalesce(cost_nanos, 0) / 1e9 AS costUsd, attempts.seconds,
  substr(${COMPLAINT}, 1, min(200, instr(${COMPLAINT}, char(10)) - 1)) AS complaint, attempts.created_at AS createdAt`;

const TABLES = "attempts JOIN goals ON goals.key = attempts.goal_key LEFT JOIN calls ON calls.id = call_id";

/** The newest first. */
export function listAttempts(db: Database, scope: Scope, window: Window): Stretch<AttemptRow> {
  const [column, owners] = ownersOf(scope);
  // One walk down the index for each owner, where a single query would sort all their attempts.
  const sql = `SELECT ${COLUMNS} FROM ${TABLES}
               WHERE attempts.${column} = @owner AND attempts.id < coalesce(@after, 9e99)
               ORDER BY attempts.id DESC LIMIT @size + 1`;
  const found = owners.flatMap((owner) => rows<AttemptRow>(db, sql, { owner, ...window }));
  return stretch(
    found.toSorted((a, b) => b.id - a.id),
    window,
  );
}

export interface CommonError {
  complaint: string;
  times: number;
  /** The latest attempt that had it. */
  attemptId: number;
}

/** A repeated candidate was not checked again, and has no error of its own. */
function isRepetition(complaint: string | null): boolean {
  return complaint?.startsWith("The same as attempt") ?? false;
}

/** Automation fails in the same dull ways everywhere, so its errors count only where no model has tried. */
export function commonestErrors(attempts: AttemptRow[]): CommonError[] {
  const byModels = attempts.filter(({ model }) => model !== null);
  const errors = new Map<string, CommonError>();
  for (const { id, complaint } of byModels.length > 0 ? byModels : attempts) {
    if (!complaint || isRepetition(complaint)) continue;
    const error = errors.get(complaint) ?? { complaint, times: 0, attemptId: id };
    errors.set(complaint, { ...error, times: error.times + 1 });
  }
  return [...errors.values()].toSorted((a, b) => b.times - a.times).slice(0, 5);
}

/** A failed attempt with what Lean said of it. */
export type Failure = AttemptRow & Pick<Attempt, "text" | "message" | "errors">;

/** The first five of `attempts` that failed, a model's before automation's. */
export function failuresAmong(db: Database, attempts: AttemptRow[]): Failure[] {
  const sql = 'SELECT text, message, errors AS "errors:json" FROM attempts WHERE id = @id';
  return attempts
    .filter(({ verdict, complaint }) => (verdict === "rejected" || verdict === "refused") && !isRepetition(complaint))
    .toSorted((a, b) => Number(a.model === null) - Number(b.model === null))
    .slice(0, 5)
    .map((attempt) => ({ ...attempt, ...firstRow<Failure>(db, sql, { id: attempt.id })! }));
}

/** A model call, with the conversation that it ends. */
export interface Call {
  id: number;
  targetId: number;
  target: string;
  role: string;
  model: string;
  createdAt: string;
  transcript: Transcript | null;
}

export function findCall(db: Database, id: number): Call | undefined {
  const call = firstRow<Call>(
    db,
    `SELECT calls.id, target_id AS targetId, name AS target, role, model, created_at AS createdAt
     FROM calls JOIN targets ON targets.id = target_id WHERE calls.id = @id`,
    { id },
  );
  return call && { ...call, transcript: transcriptOf(db, id) };
}

export function latestCallId(db: Database, scope: Scope): number | null {
  const [column, owners] = ownersOf(scope);
  const sql = `SELECT id FROM calls WHERE ${column} IN (SELECT value FROM json_each(@owners)) AND step != 'probe'
               AND EXISTS (SELECT 1 FROM transcripts WHERE call_id = id) ORDER BY id DESC`;
  return firstRow<{ id: number }>(db, sql, { owners: JSON.stringify(owners) })?.id ?? null;
}

export function findAttempt(db: Database, id: number): Attempt | undefined {
  const found = firstRow<Omit<Attempt, "transcript"> & { callId: number | null }>(
    db,
    `SELECT ${COLUMNS}, attempts.target_id AS targetId, targets.name AS target, parent_id AS parentId, text, message,
            errors AS "errors:json", call_id AS callId,
            iif(call_id, json_object('input', input_tokens, 'cached', cached_tokens, 'output', output_tokens), NULL)
              AS "tokens:json"
     FROM ${TABLES} JOIN targets ON targets.id = attempts.target_id WHERE attempts.id = @id`,
    { id },
  );
  if (!found) return undefined;
  const { callId, ...attempt } = found;
  return { ...attempt, transcript: callId === null ? null : transcriptOf(db, callId) };
}
