/** The paid work on a target or a lemma. */
import type { Database } from "../database.ts";
import type { Kind, Outcome } from "../episodes.ts";
import { rows } from "../rows.ts";
import { ownersOf, type Scope } from "./attempts.ts";
import { RUNNING } from "./live.ts";

const SHOWN = 40;

export interface EpisodeRow {
  id: number;
  runId: number;
  startedAt: string;
  kind: Kind;
  goal: string;
  goalKey: string;
  calls: number;
  costUsd: number;
  outcome: Outcome | "running";
  /** The plan that it left to be followed. */
  sketchId: number | null;
  /** The lemmas that were verified in its replies. */
  lemmas: { key: string; name: string }[];
}

export const OUTCOMES: Record<EpisodeRow["outcome"], string> = {
  settled: "settled its goal",
  progress: "left fewer or smaller holes",
  headway: "left fewer errors, or lemmas for later",
  planned: "found a plan",
  objected: "found a plan that the reviewer objected to",
  stalled: "came no nearer",
  "gave-up": "the model gave up",
  cut: "cut short, and can go on",
  running: "under way",
};

/** An episode has the calls on its goal from its start up to the start of the next one there. */
const GAINED = `
  SELECT json_group_array(json_object('key', gained.key, 'name', gained.name))
  FROM calls CROSS JOIN attempts ON attempts.call_id = calls.id
  CROSS JOIN lemmas ON lemmas.attempt_id = attempts.id JOIN goals AS gained ON gained.key = lemmas.goal_key
  WHERE calls.goal_key = episodes.goal_key AND +calls.target_id = episodes.target_id AND calls.id > episodes.after_call
    AND calls.id <= coalesce((SELECT min(later.after_call) FROM episodes AS later
                              WHERE later.goal_key = episodes.goal_key AND later.target_id = episodes.target_id
                                AND later.id > episodes.id AND later.allowance > 0), 9e99)
    AND gained.key != episodes.goal_key AND gained.name != goals.name`;

/** The latest of every run, newest first. Following a plan that cost nothing is left out. */
export function latestEpisodes(db: Database, scope: Scope): EpisodeRow[] {
  const [column, owners] = ownersOf(scope);
  return rows(
    db,
    `SELECT episodes.id, run_id AS runId, started_at AS startedAt, kind, goals.name AS goal, goal_key AS goalKey, calls,
            dollars AS costUsd, coalesce(outcome, iif(${RUNNING}, 'running', 'cut')) AS outcome, sketch_id AS sketchId,
            (${GAINED}) AS "lemmas:json"
     FROM (SELECT * FROM episodes WHERE ${column} IN (SELECT value FROM json_each(@owners)) AND allowance > 0
           ORDER BY id DESC LIMIT ${SHOWN}) AS episodes
     JOIN goals ON goals.key = goal_key JOIN runs ON runs.id = run_id ORDER BY episodes.id DESC`,
    { owners: JSON.stringify(owners) },
  );
}
