import type { Database } from "../database.ts";
import { firstRow, rows } from "../rows.ts";
import { GoalReader, type GoalRow } from "./blueprint.ts";
import { stretch, type Stretch, type Window } from "./paging.ts";

export interface SketchRow {
  id: number;
  parentId: number | null;
  attemptId: number;
  role: string;
  step: string;
  state: "alive" | "solved" | "dead";
  death: string | null;
  /** The reviewer's or the critic's objection. */
  review: string | null;
  elo: number | null;
  /** How often it was drawn as a parent. */
  visits: number;
  lemmasSolved: number;
  lemmasTotal: number;
  lemmaNames: string[];
}

/** What a sketch says, and what was said of it. */
export interface SketchText extends SketchRow {
  goalKey: string;
  goal: string;
  text: string;
  parentText: string | null;
  /** The latest ten, newest first. */
  critiques: { place: number; among: number; text: string }[];
}

export interface Sketch extends SketchText {
  lemmas: GoalRow[];
}

export interface Population {
  key: string;
  name: string;
  statement: string;
  /** The best 200 sketches. */
  members: SketchRow[];
  /** The first twenty of them in full. */
  leaders: SketchText[];
}

export interface PopulationRow {
  id: number;
  key: string;
  name: string;
  sketches: number;
  alive: number;
  bestElo: number | null;
}

const COLUMNS = `
  id, parent_id AS parentId, attempt_id AS attemptId, role, step, state, death, nullif(review, '') AS review, elo, visits,
  (SELECT count(*) FROM holes JOIN lemmas USING (goal_key) WHERE sketch_id = id) AS lemmasSolved,
  (SELECT count(*) FROM holes WHERE sketch_id = id) AS lemmasTotal,
  (SELECT json_group_array(name) FROM holes WHERE sketch_id = id) AS "lemmaNames:json"`;

const TEXTS = `
  SELECT ${COLUMNS}, goal_key AS goalKey, (SELECT name FROM goals WHERE key = goal_key) AS goal, text,
         (SELECT text FROM sketches AS parent WHERE parent.id = sketches.parent_id) AS parentText,
         (SELECT json_group_array(json_object('place', place, 'text', critique, 'among',
                                              (SELECT count(*) FROM rankings WHERE call_id = latest.call_id)))
          FROM (SELECT * FROM rankings WHERE sketch_id = sketches.id AND critique IS NOT NULL
                ORDER BY call_id DESC LIMIT 10) AS latest) AS "critiques:json"
  FROM sketches`;

/** Evolution has touched a sketch that has a rating or a parent. */
const EVOLVED = "(elo IS NOT NULL OR parent_id IS NOT NULL)";

/** Twenty of a goal's sketches: those that died, then the best, with automation's many last. */
export function sketchesTried(db: Database, key: string): SketchRow[] {
  const order = "step = 'automation', state != 'dead', elo DESC, id DESC";
  return rows(db, `SELECT ${COLUMNS} FROM sketches WHERE goal_key = @key ORDER BY ${order} LIMIT 20`, { key });
}

export function findSketch(db: Database, id: number): Sketch | undefined {
  const sketch = firstRow<SketchText>(db, `${TEXTS} WHERE id = @id`, { id });
  return sketch && { ...sketch, lemmas: new GoalReader(db).lemmasOfSketch(sketch.goalKey, id) };
}

export function hasEvolved(db: Database, key: string): boolean {
  return firstRow(db, `SELECT id FROM sketches WHERE goal_key = @key AND ${EVOLVED}`, { key }) !== undefined;
}

export function findPopulation(db: Database, key: string): Population | undefined {
  const goal = firstRow<Pick<Population, "name" | "statement">>(
    db,
    "SELECT name, statement FROM goals WHERE key = @key",
    { key },
  );
  const members = rows<SketchRow>(
    db,
    `SELECT ${COLUMNS} FROM sketches WHERE goal_key = @key AND step != 'automation'
     ORDER BY state = 'solved' DESC, state = 'dead', elo DESC, id DESC LIMIT 200`,
    { key },
  );
  const leaders = members.slice(0, 20).map(({ id }) => firstRow<SketchText>(db, `${TEXTS} WHERE id = @id`, { id })!);
  return goal && { key, ...goal, members, leaders };
}

/** The goals that evolution has worked on, the latest first. A row's id is that of its first evolved sketch. */
export function listPopulations(db: Database, window: Window): Stretch<PopulationRow> {
  const among = (figure: string): string =>
    `(SELECT ${figure} FROM sketches WHERE goal_key = key AND step != 'automation')`;
  const sql = `
    SELECT id, key, name, ${among("count(*)")} AS sketches, ${among("total(state != 'dead')")} AS alive,
           ${among("max(elo)")} AS bestElo
    FROM sketches AS first CROSS JOIN goals ON key = first.goal_key
    WHERE ${EVOLVED} AND id < coalesce(@after, 9e99)
      AND NOT EXISTS (SELECT 1 FROM sketches WHERE goal_key = key AND id < first.id AND ${EVOLVED})
    ORDER BY id DESC LIMIT @size + 1`;
  return stretch(rows<PopulationRow>(db, sql, { ...window }), window);
}
