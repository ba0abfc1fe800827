import type { Diagnostic, FailureKind } from "../../lean/protocol.ts";
import type { Database } from "../database.ts";
import { sql } from "./statement.ts";

/** Where a candidate came from. */
export interface Author {
  /** A model's role, or automation, salvage, cache, assembly or user. */
  role: string;
  step: string;
  callId?: number;
  /** The attempt that it repairs. */
  parentId?: number;
  hintId?: number;
}

/** What became of a candidate. */
export interface AttemptResult {
  verdict: "proof" | "sketch" | "rejected" | "refused" | "aborted";
  failure: FailureKind | null;
  text: string;
  message: string | null;
  errors: Diagnostic[];
}

interface Attempt extends Author, AttemptResult {
  runId: number;
  targetId: number;
  key: string;
  digest: string | null;
  seconds: number;
  at: string;
}

export function saveAttempt(db: Database, attempt: Attempt): number {
  const { callId = null, parentId = null, hintId = null, errors } = attempt;
  const saved = sql(
    db,
    `INSERT INTO attempts (run_id, target_id, goal_key, call_id, parent_id, hint_id, role, step, digest, verdict,
                           failure_kind, text, message, errors, seconds, created_at)
     VALUES (@runId, @targetId, @key, @callId, @parentId, @hintId, @role, @step, @digest, @verdict,
             @failure, @text, @message, @errors, @seconds, @at)`,
  ).run({ ...attempt, callId, parentId, hintId, errors: JSON.stringify(errors) });
  return Number(saved.lastInsertRowid);
}

/** The earlier attempt that failed with this very candidate. */
export function findFailure(
  db: Database,
  digest: string,
): (AttemptResult & { id: number; callId: number | null }) | null {
  const row = sql<Omit<AttemptResult, "errors"> & { id: number; callId: number | null; errors: string }>(
    db,
    `SELECT id, call_id AS callId, verdict, failure_kind AS failure, text, message, errors
     FROM attempts WHERE digest = ? LIMIT 1`,
  ).get(digest);
  return row ? { ...row, errors: JSON.parse(row.errors) } : null;
}
