import type { Database } from "../../store/database.ts";
import { rows } from "../../store/rows.ts";
import { stretch, type Stretch, type Window } from "./paging.ts";

export interface TargetLink {
  id: number;
  name: string;
  runId: number;
}

export interface LemmaRow {
  /** Counts the lemmas in the order of their finding. */
  id: number;
  key: string;
  name: string;
  statement: string;
  informal: string | null;
  foundBy: string;
  /** The model behind `foundBy`, if that is a role. */
  model: string | null;
  costUsd: number;
  solvedAt: string;
  /** Null in a narrowed report, for a lemma that another target found. */
  foundFor: (TargetLink & { file: string }) | null;
  timesReused: number;
  /** The latest ten. */
  reusedIn: TargetLink[];
}

export const SORTS = {
  time: "lemmas.rowid",
  name: "goals.name",
  cost: "lemmas.cost_nanos",
  reuse: "lemmas.times_reused",
};

export interface LemmaQuery {
  /** Words that must all occur in the name, the statement, the informal statement or the finder. */
  search: string;
  sort: keyof typeof SORTS;
  descending: boolean;
}

const TABLES = "lemmas JOIN goals ON goals.key = lemmas.goal_key";

const LEMMAS = `
  SELECT lemmas.rowid AS id, goals.key, goals.name, goals.statement, informal, found_by AS foundBy,
         cost_nanos / 1e9 AS costUsd, solved_at AS solvedAt, times_reused AS timesReused,
         (SELECT model FROM calls WHERE goal_key = goals.key AND role = found_by AND created_at <= solved_at
          ORDER BY id DESC) AS model,
         (SELECT json_object('id', targets.id, 'name', name, 'runId', targets.run_id, 'file', path)
          FROM targets JOIN files ON files.id = file_id WHERE targets.id = lemmas.target_id) AS "foundFor:json",
         (SELECT json_group_array(json_object('id', id, 'name', name, 'runId', run_id))
          FROM (SELECT id, name, run_id FROM reuses JOIN targets ON id = target_id
                WHERE reuses.goal_key = goals.key ORDER BY target_id DESC LIMIT 10)) AS "reusedIn:json"
  FROM ${TABLES}`;

export function listLemmas(db: Database, { search, sort, descending }: LemmaQuery, window: Window): Stretch<LemmaRow> {
  const [beyond, direction] = descending ? ["<", "DESC"] : [">", "ASC"];
  const order = `${SORTS[sort]}, lemmas.rowid`;
  const words = search.split(/\s+/).filter(Boolean).slice(0, 20);
  const conditions = [
    "TRUE",
    ...words.map(
      (_, index) =>
        `(goals.name || ' ' || goals.statement || ' ' || coalesce(informal, '') || ' ' || found_by) LIKE @word${index} ESCAPE '\\'`,
    ),
    ...(window.after === null
      ? []
      : [`(${order}) ${beyond} (SELECT ${order} FROM ${TABLES} WHERE lemmas.rowid = @after)`]),
  ];
  const patterns = words.map((word, index) => [`word${index}`, `%${word.replace(/[\\%_]/g, "\\$&")}%`]);
  const sql = `${LEMMAS} WHERE ${conditions.join(" AND ")}
               ORDER BY ${SORTS[sort]} ${direction}, lemmas.rowid ${direction} LIMIT @size + 1`;
  return stretch(rows<LemmaRow>(db, sql, { ...Object.fromEntries(patterns), ...window }), window);
}

export function lemmaOfGoal(db: Database, key: string): LemmaRow | undefined {
  return rows<LemmaRow>(db, `${LEMMAS} WHERE lemmas.goal_key = @key`, { key })[0];
}

/** The first hundred that were verified for these targets. */
export function lemmasOfTargets(db: Database, targetIds: number[]): LemmaRow[] {
  const sql = `${LEMMAS} WHERE lemmas.target_id IN (SELECT value FROM json_each(@ids)) ORDER BY lemmas.rowid LIMIT 100`;
  return rows(db, sql, { ids: JSON.stringify(targetIds) });
}
