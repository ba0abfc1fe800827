/** The targets that money could go to, with what they have had. */
import type { Database } from "../database.ts";
import { groupKeyOf, type Outcome } from "../episodes.ts";
import { rows } from "../rows.ts";
import { GOAL_KEY } from "./dependencies.ts";
import type { Standing } from "./standing.ts";
import { ABOUT_TARGET, holdOf } from "./steering.ts";

export interface Candidate {
  target: Standing;
  /** Null if the search has never opened it. */
  key: string | null;
  groupKey: string | null;
  attributes: string;
  forecast: number | null;
  episodes: number;
  costUsd: number;
  /** Of the last episode, unless that was on a lemma. */
  outcome: Outcome | null;
}

/** Those that are open, and neither paused nor dropped. */
export function candidatesAmong(db: Database, targets: Standing[]): Candidate[] {
  const open = new Map(targets.filter(({ status }) => status === "open").map((target) => [target.id, target]));
  const paid = "FROM episodes WHERE group_key = groupKey AND allowance > 0";
  const found = rows<Omit<Candidate, "target"> & { id: number }>(
    db,
    `SELECT id, key, groupKey, attributes, (SELECT chance FROM forecasts WHERE goal_key = groupKey) AS forecast,
            (SELECT count(*) ${paid}) AS episodes, (SELECT total(dollars) ${paid}) AS costUsd,
            (SELECT iif(goal_key = groupKey, coalesce(outcome, 'cut'), NULL) ${paid} ORDER BY episodes.id DESC) AS outcome
     FROM (SELECT targets.id, attributes, ${GOAL_KEY} AS key, ${groupKeyOf(GOAL_KEY)} AS groupKey
           FROM json_each(@ids) CROSS JOIN targets ON targets.id = value JOIN files ON files.id = file_id
           WHERE targets.kind != 'answer' AND ${holdOf(ABOUT_TARGET)} IS NULL)`,
    { ids: JSON.stringify([...open.keys()]) },
  );
  return found.map(({ id, ...candidate }) => ({ ...candidate, target: open.get(id)! }));
}
