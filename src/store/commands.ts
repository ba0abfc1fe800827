/** The rows by which a person steers a run. */
import type { Database } from "./database.ts";
import { sql } from "./graph/statement.ts";
import { UNFINISHED } from "./read/live.ts";

export interface Command {
  id: number;
  kind: "hint" | "plan" | "pause" | "resume" | "drop" | "budget" | "stop";
  location: string | null;
  target: string | null;
  /** Of a lemma. Null for the target itself. */
  goalKey: string | null;
  runId: number | null;
  text: string | null;
  outcome: string | null;
}

export function saveCommand(
  db: Database,
  command: Pick<Command, "kind"> & Partial<Omit<Command, "id" | "outcome">>,
): void {
  const empty = { location: null, target: null, goalKey: null, runId: null, text: null };
  sql(
    db,
    `INSERT INTO commands (kind, location, target, goal_key, run_id, text, created_at)
     VALUES (@kind, @location, @target, @goalKey, @runId, @text, @at)`,
  ).run({ ...empty, ...command, at: new Date().toISOString() });
}

/** The target that a command is for, or whose lemma it is for. */
export interface Subject {
  location: string;
  target: string;
}

export function subjectOf(db: Database, targetId: number): Subject | undefined {
  const query = "SELECT location, name AS target FROM targets JOIN files ON files.id = file_id WHERE targets.id = ?";
  return sql<Subject>(db, query).get(targetId);
}

/** Whether a live run has chosen the target, and has not finished with it. */
export function takesUp(db: Database, runId: number, subject: Subject): boolean {
  const query = `SELECT 1 FROM files JOIN targets ON targets.file_id = files.id
                 WHERE files.run_id = @runId AND location = @location AND name = @target AND ${UNFINISHED}`;
  return sql(db, query).get({ runId, ...subject }) !== undefined;
}

/** Whether the last command for the goal is the same, and nothing has come of it yet. A double click sends two. */
export function isRepeated(db: Database, command: Subject & Pick<Command, "kind" | "text" | "goalKey">): boolean {
  const query = `SELECT kind = @kind AND text IS @text AND outcome IS NULL FROM commands
                 WHERE goal_key IS @goalKey AND (goal_key IS NOT NULL OR location = @location AND target = @target)
                 ORDER BY id DESC LIMIT 1`;
  return sql(db, query).pluck().get(command) === 1;
}

/** Oldest first. */
export function commandsAfter(db: Database, id: number): Command[] {
  const query = `SELECT id, kind, location, target, goal_key AS goalKey, run_id AS runId, text, outcome
                 FROM commands WHERE id > ? ORDER BY id`;
  return sql<Command>(db, query).all(id);
}

export function saveOutcome(db: Database, id: number, outcome: string): void {
  sql(db, "UPDATE commands SET outcome = ? WHERE id = ?").run(outcome, id);
}

/**
 * Gives a run the last cap that was set while none was live, unless that is above `mostUsd`. A run with no model has null
 * there, and leaves the cap for the next. A stop that a killed run never read is void.
 */
export function claimCommands(db: Database, runId: number, mostUsd: number | null): void {
  const claim = `UPDATE commands SET run_id = ?, outcome = iif(id = last AND CAST(text AS REAL) <= ?, NULL, 'void')
                 FROM (SELECT max(id) AS last FROM commands WHERE kind = 'budget')
                 WHERE kind = 'budget' AND run_id IS NULL`;
  if (mostUsd !== null) sql(db, claim).run(runId, mostUsd);
  sql(db, "UPDATE commands SET outcome = 'void' WHERE kind = 'stop' AND run_id = ? AND outcome IS NULL").run(runId);
}
