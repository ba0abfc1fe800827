/** The one order of a goal's sketches, which the search, `prove plan`, `prove show` and the dashboard share. */
import type { Database } from "../database.ts";
import type { SketchNode } from "./events.ts";
import { column, sql } from "./statement.ts";

export type RankedSketch = Omit<SketchNode, "key" | "attemptId" | "parentId" | "holes"> & {
  /** How many holes it has, and how many of them are lemmas by now. */
  holes: number;
  solved: number;
};

/**
 * Best first: the sketch that gave the proof, a person's latest plan, then by rating and by the share of proved holes.
 * Dead sketches come last, and before them those that cost nothing to find again.
 */
export function rankedSketches(db: Database, key: string, limit = -1): RankedSketch[] {
  return sql<RankedSketch>(
    db,
    `SELECT id, role, step, text, state, cause, death, draft, review, elo, visits,
            (SELECT count(*) FROM holes WHERE sketch_id = id) AS holes,
            (SELECT count(*) FROM holes JOIN lemmas USING (goal_key) WHERE sketch_id = id) AS solved
     FROM sketches WHERE goal_key = ?
     ORDER BY state = 'solved' DESC, state = 'dead', step IN ('automation', 'partial'),
              iif(role = 'user', id, 0) DESC, coalesce(elo, 1200) DESC, step IN ('salvage', 'lookahead', 'draft'),
              1.0 * solved / holes DESC, id DESC
     LIMIT ?`,
  ).all(key, limit);
}

export function bestSketch(db: Database, key: string): RankedSketch | undefined {
  return rankedSketches(db, key, 1)[0];
}

/** The largest share of its holes that one of automation's sketches of the goal has closed. */
export function shareAutomated(db: Database, key: string): number {
  const own = rankedSketches(db, key).filter(({ step, holes }) => step === "automation" && holes > 0);
  return Math.max(0, ...own.map(({ solved, holes }) => solved / holes));
}

/** The user's hints that the author of an attempt was shown. */
export function hintsShownTo(db: Database, attemptId: number): string[] {
  const query = "SELECT hints FROM attempts JOIN targets ON targets.id = target_id WHERE attempts.id = ?";
  return JSON.parse(column<string>(db, query, attemptId)[0] ?? "[]");
}
