/** The order of a goal's sketches. */
import type { Database } from "../database.ts";
import type { SketchNode } from "./events.ts";
import { column, sql } from "./statement.ts";

export type RankedSketch = Omit<SketchNode, "key" | "attemptId" | "parentId" | "holes"> & {
  /** How many holes it has, and how many of them are lemmas by now. */
  holes: number;
  solved: number;
};

const HOLES = "(SELECT count(*) FROM holes WHERE sketch_id = sketches.id)";
const SOLVED = "(SELECT count(*) FROM holes JOIN lemmas USING (goal_key) WHERE sketch_id = sketches.id)";

/** The sketch that gave the proof comes first, and dead ones last. Between them, a person's latest plan leads. */
const BY_STATE = "state = 'solved' DESC, state = 'dead', iif(role = 'user' AND step != 'partial', id, 0) DESC";
/** By rating and by the share of proved holes. Those that cost nothing to find again come last. */
const BY_PROMISE = `step IN ('automation', 'partial'), iif(role = 'user', id, 0) DESC, coalesce(elo, 1200) DESC,
                    step IN ('salvage', 'lookahead', 'draft'), 1.0 * ${SOLVED} / ${HOLES} DESC, id DESC`;
const LAST_FOLLOWED = "(SELECT max(episodes.id) FROM episodes WHERE sketch_id = sketches.id) DESC";
export const AS_SHOWN = `${BY_STATE}, ${LAST_FOLLOWED}, ${BY_PROMISE}`;

function sketchesBy(db: Database, key: string, order: string): RankedSketch[] {
  return sql<RankedSketch>(
    db,
    `SELECT id, role, step, text, state, cause, death, draft, review, elo, visits, ${HOLES} AS holes, ${SOLVED} AS solved
     FROM sketches WHERE goal_key = ? ORDER BY ${order}`,
  ).all(key);
}

/** For the search: the most promising first. */
export function rankedSketches(db: Database, key: string): RankedSketch[] {
  return sketchesBy(db, key, `${BY_STATE}, ${BY_PROMISE}`);
}

/** For people: the plan that was followed last comes before a more promising one, since that is where the work stands. */
export function shownSketches(db: Database, key: string): RankedSketch[] {
  return sketchesBy(db, key, AS_SHOWN);
}

/** The first of those. A run's summary, `plan`, `show` and the pages all speak of this one. */
export function bestSketch(db: Database, key: string): RankedSketch | undefined {
  return sketchesBy(db, key, `${AS_SHOWN} LIMIT 1`)[0];
}

/** The largest share of its holes that one of automation's sketches of the goal has closed. */
export function shareAutomated(db: Database, key: string): number {
  const query = `SELECT max(1.0 * ${SOLVED} / ${HOLES}) FROM sketches WHERE goal_key = ? AND step = 'automation'`;
  return column<number | null>(db, query, key)[0] ?? 0;
}

/** The user's hints that the author of an attempt was shown. */
export function hintsShownTo(db: Database, attemptId: number): string[] {
  const query = "SELECT hints FROM attempts JOIN targets ON targets.id = target_id WHERE attempts.id = ?";
  return JSON.parse(column<string>(db, query, attemptId)[0] ?? "[]");
}
