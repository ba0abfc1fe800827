/** The rows of paid work. */
import type { Database } from "./database.ts";
import { column, sql } from "./graph/statement.ts";
import { rows } from "./rows.ts";

export type Kind = "prove" | "plan" | "disprove" | "mutate";

export type Outcome =
  /** Its goal is proved or refuted. */
  | "settled"
  /** A sketch has fewer or smaller holes. The conversation goes on, with twice the allowance. */
  | "progress"
  /** There are fewer errors, or lemmas that nothing uses yet. The conversation goes on. */
  | "headway"
  /** It brought a sketch, whose lemmas are paid for next. */
  | "planned"
  /** It brought a sketch, and the reviewer objected. */
  | "objected"
  | "stalled"
  | "gave-up"
  /** A limit or a command ended it early. The conversation goes on where it stood. */
  | "cut";

/** A bounded piece of paid work on one goal of a group. */
export interface Episode {
  id: number;
  runId: number;
  targetId: number;
  groupKey: string;
  goalKey: string;
  /** The goal is a hole in the user's own proof. */
  inProof: boolean;
  /** The episode whose plan has the goal as a lemma. */
  parentId: number | null;
  kind: Kind;
  /** In turns. A call is one turn, or less if it only looks something up. */
  allowance: number;
  turns: number;
  calls: number;
  dollars: number;
  /** How many of the user's hints it had. */
  hints: number;
  /** Whether it gave Lean a new text. */
  isFresh: boolean;
  /** The plan whose lemmas are paid for from here on. */
  sketchId: number | null;
  /** Null while it runs, and after a kill. */
  outcome: Outcome | null;
}

const EPISODES = `
  SELECT id, run_id AS runId, target_id AS targetId, group_key AS groupKey, goal_key AS goalKey,
         in_proof AS "inProof:flag", parent_id AS parentId, kind, allowance, turns, calls, dollars, hints,
         is_fresh AS "isFresh:flag", sketch_id AS sketchId, outcome
  FROM episodes`;

/** For a query over `targets`. The goal of a question is one choice of answers, and its episodes are about them all. */
export function groupKeyOf(goalKey: string): string {
  return `coalesce((SELECT group_key FROM targets AS paying JOIN episodes ON episodes.target_id = paying.id
                    WHERE paying.name = targets.name AND paying.goal_key = ${goalKey}), ${goalKey})`;
}

export function addEpisode(db: Database, episode: Omit<Episode, "id">): Episode {
  const added = sql(
    db,
    `INSERT INTO episodes (run_id, target_id, group_key, goal_key, in_proof, parent_id, kind, allowance, hints, is_fresh,
                           sketch_id, outcome, after_call)
     VALUES (@runId, @targetId, @groupKey, @goalKey, @inProof, @parentId, @kind, @allowance, @hints, @isFresh,
             @sketchId, @outcome, (SELECT coalesce(max(id), 0) FROM calls))`,
  ).run({ ...episode, inProof: Number(episode.inProof), isFresh: Number(episode.isFresh) });
  return { ...episode, id: Number(added.lastInsertRowid) };
}

export function saveEpisode(db: Database, episode: Episode): void {
  sql(
    db,
    `UPDATE episodes SET allowance = @allowance, turns = @turns, calls = @calls, dollars = @dollars, hints = @hints,
                         is_fresh = @isFresh, sketch_id = @sketchId, outcome = @outcome WHERE id = @id`,
  ).run({ ...episode, isFresh: Number(episode.isFresh) });
}

/** For one that could not make its first call. */
export function removeEpisode(db: Database, id: number): void {
  sql(db, "DELETE FROM conversations WHERE episode_id = ?").run(id);
  sql(db, "DELETE FROM episodes WHERE id = ?").run(id);
}

/** All that the store has, oldest first. */
export function allEpisodes(db: Database): Episode[] {
  return rows(db, `${EPISODES} ORDER BY id`);
}

/** The keys of the groups that were proved or refuted after they had episodes. */
export function settledGroups(db: Database): string[] {
  return column<string>(
    db,
    `SELECT key FROM goals WHERE key IN (SELECT group_key FROM episodes)
       AND EXISTS (SELECT 1 FROM lemmas WHERE goal_key IN (key, negation_key))`,
  );
}

/** From 0 to 1. Null if the rater gave none, and undefined if it was never asked. */
export function forecastOf(db: Database, key: string): number | null | undefined {
  return column<number | null>(db, "SELECT chance FROM forecasts WHERE goal_key = ?", key)[0];
}

export function saveForecast(db: Database, key: string, chance: number | null): void {
  sql(db, "REPLACE INTO forecasts VALUES (?, ?)").run(key, chance);
}
