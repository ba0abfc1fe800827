import type { Database } from "../database.ts";
import { rows } from "../rows.ts";
import { stretch, type Stretch, type Window } from "./paging.ts";
import { staleness } from "./stale.ts";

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
  /** Its other names: in other proofs, and in solved copies. */
  aliases: string[];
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
  /** It is about a definition that has been edited since. */
  stale: boolean;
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
  /** Words that must all occur in its names, the statement, the informal statement or the finder. Only ASCII has case. */
  search: string;
  sort: keyof typeof SORTS;
  descending: boolean;
}

const TABLES = "lemmas JOIN goals ON goals.key = lemmas.goal_key";

const ALIASES = `
  (SELECT name FROM lemma_names WHERE goal_key = goals.key AND name != goals.name
   UNION SELECT name FROM written_names WHERE goal_key = goals.key AND name != goals.name)`;

const LEMMAS = `
  SELECT lemmas.rowid AS id, goals.key, goals.name, goals.statement, informal, found_by AS foundBy,
         (SELECT json_group_array(name) FROM ${ALIASES}) AS "aliases:json",
         cost_nanos / 1e9 AS costUsd, solved_at AS solvedAt, times_reused AS timesReused,
         (SELECT model FROM calls WHERE goal_key = goals.key AND role = found_by AND created_at <= solved_at
          ORDER BY id DESC) AS model,
         (SELECT json_object('id', targets.id, 'name', name, 'runId', targets.run_id, 'file', path)
          FROM targets JOIN files ON files.id = file_id WHERE targets.id = lemmas.target_id) AS "foundFor:json",
         (SELECT json_group_array(json_object('id', id, 'name', name, 'runId', run_id))
          FROM (SELECT id, name, run_id FROM reuses JOIN targets ON id = target_id
                WHERE reuses.goal_key = goals.key ORDER BY target_id DESC LIMIT 10)) AS "reusedIn:json"
  FROM ${TABLES}`;

function lemmaRows(db: Database, clauses: string, values: Parameters<typeof rows>[2]): LemmaRow[] {
  const isStale = staleness(db);
  return rows<LemmaRow>(db, `${LEMMAS} ${clauses}`, values).map((lemma) => ({ ...lemma, stale: isStale(lemma.key) }));
}

/** What a search looks in: `SEARCHED` for the server, and `searchedText` for a report's script. */
const SEARCHED = `goals.name || ' ' || goals.statement || ' ' || coalesce(informal, '') || ' ' || found_by
                  || coalesce((SELECT ' ' || group_concat(name, ' ') FROM ${ALIASES}), '')`;

export function searchedText({ name, statement, informal, foundBy, aliases }: LemmaRow): string {
  return [name, statement, informal ?? "", foundBy, ...aliases].join(" ");
}

export function listLemmas(db: Database, { search, sort, descending }: LemmaQuery, window: Window): Stretch<LemmaRow> {
  const [beyond, direction] = descending ? ["<", "DESC"] : [">", "ASC"];
  const order = `${SORTS[sort]}, lemmas.rowid`;
  const words = search.split(/\s+/).filter(Boolean);
  const conditions = [
    words.length === 0
      ? "TRUE"
      : `NOT EXISTS (SELECT 1 FROM json_each(@words) WHERE NOT instr(lower(${SEARCHED}), lower(value)))`,
    ...(window.after === null
      ? []
      : [`(${order}) ${beyond} (SELECT ${order} FROM ${TABLES} WHERE lemmas.rowid = @after)`]),
  ];
  const clauses = `WHERE ${conditions.join(" AND ")}
                   ORDER BY ${SORTS[sort]} ${direction}, lemmas.rowid ${direction} LIMIT @size + 1`;
  return stretch(lemmaRows(db, clauses, { words: JSON.stringify(words), ...window }), window);
}

export function lemmaOfGoal(db: Database, key: string): LemmaRow | undefined {
  return lemmaRows(db, "WHERE lemmas.goal_key = @key", { key })[0];
}

/** The first that were verified for these targets. */
export function lemmasOfTargets(db: Database, targetIds: number[], most = 100): LemmaRow[] {
  const sql = "WHERE lemmas.target_id IN (SELECT value FROM json_each(@ids)) ORDER BY lemmas.rowid LIMIT @most";
  return lemmaRows(db, sql, { ids: JSON.stringify(targetIds), most });
}
