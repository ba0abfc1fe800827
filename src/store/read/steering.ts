/** What a person has told the search. */
import type { Database } from "../database.ts";
import { rows } from "../rows.ts";

export type Hold = "paused" | "dropped";

/** Conditions on `commands`, in a query over `targets` and `files`, or over `goals`. */
export const ABOUT_TARGET =
  "commands.location = files.location AND commands.target = targets.name AND commands.goal_key IS NULL";
export const ABOUT_GOAL = "commands.goal_key = goals.key";

/** A `Hold`, or null for a goal that may be worked on. */
export function holdOf(about: string): string {
  return `(SELECT CASE commands.kind WHEN 'pause' THEN 'paused' WHEN 'drop' THEN 'dropped' END FROM commands
           WHERE ${about} AND commands.kind IN ('pause', 'resume', 'drop') ORDER BY commands.id DESC)`;
}

export interface SentCommand {
  id: number;
  kind: string;
  /** The start of a hint or a plan. */
  excerpt: string | null;
  /** What came of a plan. */
  outcome: string | null;
  createdAt: string;
}

/** The latest ten, newest first. */
export function commandsSent(db: Database, to: { targetId: number } | { goalKey: string }): SentCommand[] {
  const source =
    "goalKey" in to
      ? `goals JOIN commands ON ${ABOUT_GOAL} WHERE goals.key = @goalKey`
      : `targets JOIN files ON files.id = file_id JOIN commands ON ${ABOUT_TARGET} WHERE targets.id = @targetId`;
  const columns =
    "commands.id, commands.kind, substr(commands.text, 1, 300) AS excerpt, outcome, commands.created_at AS createdAt";
  return rows(db, `SELECT ${columns} FROM ${source} ORDER BY commands.id DESC LIMIT 10`, to);
}
