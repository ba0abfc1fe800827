/** The paid work on a target or a lemma. */
import type { Database } from "../../store/database.ts";
import type { Kind, Outcome } from "../../store/episodes.ts";
import { rows } from "../../store/rows.ts";
import { ownersOf, type Scope } from "./attempts.ts";
import { RUNNING } from "./runs.ts";

const SHOWN = 12;

export interface EpisodeRow {
  id: number;
  runId: number;
  kind: Kind;
  goal: string;
  goalKey: string;
  calls: number;
  costUsd: number;
  outcome: Outcome | "running";
}

/** The latest of every run, newest first. Following a plan that cost nothing is left out. */
export function latestEpisodes(db: Database, scope: Scope): EpisodeRow[] {
  const [column, owners] = ownersOf(scope);
  return rows(
    db,
    `SELECT episodes.id, run_id AS runId, kind, goals.name AS goal, goal_key AS goalKey, calls, dollars AS costUsd,
            coalesce(outcome, iif(${RUNNING}, 'running', 'cut')) AS outcome
     FROM episodes JOIN goals ON goals.key = goal_key JOIN runs ON runs.id = run_id
     WHERE ${column} IN (SELECT value FROM json_each(@owners)) AND allowance > 0
     ORDER BY episodes.id DESC LIMIT ${SHOWN}`,
    { owners: JSON.stringify(owners) },
  );
}
