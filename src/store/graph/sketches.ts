import type { Hole } from "../../lean/protocol.ts";
import type { Database } from "../database.ts";
import { column, sql } from "./statement.ts";

export interface StoredSketch {
  id: number;
  role: string;
  step: string;
  text: string;
  draft: string | null;
  death: string | null;
  review: string | null;
  elo: number | null;
  visits: number;
  /** JSON: the hints that its author had. */
  hints: string;
}

const COLUMNS = `id, role, step, text, draft, death, review, elo, visits,
  (SELECT hints FROM targets JOIN attempts ON target_id = targets.id WHERE attempts.id = attempt_id) AS hints`;

/** Automation's sketches and the user's partial proof cost nothing to find again. */
const WORTH_KEEPING = "step NOT IN ('automation', 'partial')";

interface NewSketch {
  key: string;
  attemptId: number;
  role: string;
  step: string;
  text: string;
  at: string;
}

export function findSketch(db: Database, key: string, text: string): StoredSketch | undefined {
  return sql<StoredSketch>(db, `SELECT ${COLUMNS} FROM sketches WHERE goal_key = ? AND text = ?`).get(key, text);
}

export function saveSketch(db: Database, sketch: NewSketch, holes: Hole[]): StoredSketch {
  const { lastInsertRowid: id } = sql(
    db,
    `INSERT INTO sketches (goal_key, attempt_id, role, step, text, created_at)
     VALUES (@key, @attemptId, @role, @step, @text, @at)`,
  ).run(sketch);
  const insert = sql(db, "INSERT INTO holes (sketch_id, position, goal_key, name, needed) VALUES (?, ?, ?, ?, ?)");
  for (const [position, { key, name, needed }] of holes.entries()) {
    // A partial proof such as `intro n; sorry` has its own goal as its hole. That edge would be a cycle.
    if (key !== sketch.key) insert.run(id, position, key, name, Number(needed));
  }
  return sql<StoredSketch>(db, `SELECT ${COLUMNS} FROM sketches WHERE id = ?`).get(id) as StoredSketch;
}

interface Changes {
  state: "alive" | "solved" | "dead";
  death: string | null;
  draft: string;
  review: string;
  elo: number;
  visits: number;
  parent_id: number;
}

export function updateSketch(db: Database, id: number, changes: Partial<Changes>): void {
  const assignments = Object.keys(changes).map((name) => `${name} = @${name}`);
  sql(db, `UPDATE sketches SET ${assignments.join(", ")} WHERE id = @id`).run({ ...changes, id });
}

/** A goal's living sketches, best first: a person's plan, then by rating, then by the lemmas that are left. */
export function populationOf(db: Database, key: string, limit = -1): StoredSketch[] {
  return sql<StoredSketch>(
    db,
    `SELECT ${COLUMNS} FROM sketches WHERE goal_key = ? AND state != 'dead' AND ${WORTH_KEEPING}
     ORDER BY state = 'solved' DESC, iif(role = 'user', id, 0) DESC, coalesce(elo, 1200) DESC,
       step IN ('salvage', 'lookahead'),
       (SELECT avg(goal_key IN (SELECT goal_key FROM lemmas)) FROM holes WHERE sketch_id = id) DESC, id DESC
     LIMIT ?`,
  ).all(key, limit);
}

/** What `prove plan`, `prove show` and the dashboard present. A dead sketch is better than none. */
export function bestSketch(db: Database, key: string): StoredSketch | undefined {
  const query = `SELECT ${COLUMNS} FROM sketches WHERE goal_key = ? ORDER BY state = 'dead', id DESC LIMIT 1`;
  return populationOf(db, key, 1)[0] ?? sql<StoredSketch>(db, query).get(key);
}

/** Why the latest of a goal's plans died. */
export function deathsOf(db: Database, key: string): string[] {
  const query = `SELECT death FROM sketches WHERE goal_key = ? AND death IS NOT NULL AND ${WORTH_KEEPING}
                 ORDER BY id DESC LIMIT 6`;
  return [...new Set(column<string>(db, query, key))];
}

export function holesOf(db: Database, sketchId: number): { key: string; name: string; solved: number }[] {
  return sql<{ key: string; name: string; solved: number }>(
    db,
    `SELECT goal_key AS key, name, goal_key IN (SELECT goal_key FROM lemmas) AS solved
     FROM holes WHERE sketch_id = ? ORDER BY position`,
  ).all(sketchId);
}

/** Marks these lemmas, and no others, as assumed in the goal's sketches. */
export function saveAssumed(db: Database, key: string, assumed: string[]): void {
  sql(
    db,
    `UPDATE holes SET assumed = goal_key IN (SELECT value FROM json_each(?))
     WHERE sketch_id IN (SELECT id FROM sketches WHERE goal_key = ?)`,
  ).run(JSON.stringify(assumed), key);
}

export function assumedFor(db: Database, key: string): string[] {
  const query =
    "SELECT holes.goal_key FROM sketches JOIN holes ON sketch_id = id WHERE sketches.goal_key = ? AND assumed";
  return column<string>(db, query, key);
}

/** These goals, and all that their living sketches need. With `uncited`, also the lemmas that those only state. */
export function goalsBelow(db: Database, keys: string[], { uncited = false } = {}): string[] {
  return column<string>(
    db,
    `WITH RECURSIVE below (key) AS (
       SELECT value FROM json_each(@keys)
       UNION
       SELECT holes.goal_key FROM below
       JOIN sketches ON sketches.goal_key = below.key AND state != 'dead'
       JOIN holes ON sketch_id = sketches.id AND (needed OR @uncited)
     )
     SELECT key FROM below`,
    { keys: JSON.stringify(keys), uncited: Number(uncited) },
  );
}
