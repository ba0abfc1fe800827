/** The names by which a file's lemmas are cited, and how often each lemma has served again. */
import type { Definition, Goal } from "../../lean/protocol.ts";
import type { Database } from "../database.ts";
import { sql } from "./statement.ts";

export type NamedLemma = Pick<Goal, "name" | "key" | "header" | "preamble">;

const FILE_AND_TARGET =
  "SELECT location, name FROM targets JOIN files ON files.id = file_id WHERE targets.id = @targetId";

/** A later lemma of the same name takes the name over. */
export function saveLemmaName(db: Database, targetId: number, { name, key, header, preamble }: NamedLemma): void {
  sql(
    db,
    `REPLACE INTO lemma_names (location, target, name, goal_key, header, preamble)
     SELECT *, @name, @key, @header, @preamble FROM (${FILE_AND_TARGET})`,
  ).run({ targetId, name, key, header, preamble });
}

/**
 * The lemmas of this target in any run, and the latest `others` of its file. Oldest first, and its own last. A file that
 * had a target of the same name and statement counts as this one, since it may have moved.
 */
export function namedLemmas(db: Database, targetId: number, others: number): NamedLemma[] {
  const rows = sql<NamedLemma & { own: number }>(
    db,
    `SELECT lemma_names.name, lemma_names.goal_key AS key, header, preamble, target = here.name AS own
     FROM targets AS here JOIN lemma_names ON location IN (
       SELECT location FROM targets AS same JOIN files ON files.id = same.file_id
       WHERE same.name = here.name AND same.statement = here.statement)
     WHERE here.id = @targetId ORDER BY lemma_names.id`,
  ).all({ targetId });
  // The targets that one reply proves each have its lemmas.
  const distinct = new Map(rows.filter(({ own }) => !own).map((row) => [`${row.name} ${row.key}`, row]));
  return [...[...distinct.values()].slice(-others), ...rows.filter(({ own }) => own)];
}

export function saveDefinition(db: Database, location: string, definition: Definition): void {
  const insert = "INSERT INTO definitions (location, name, code, preamble) VALUES (@location, @id, @code, @preamble)";
  sql(db, insert).run({ location, ...definition });
}

/** Of these files, oldest first, with those that have been revised since. */
export function definitionsOf(db: Database, locations: string[]): Definition[] {
  return sql<Definition>(
    db,
    `SELECT name AS id, code, preamble FROM definitions
     WHERE location IN (SELECT value FROM json_each(@locations)) ORDER BY definitions.id`,
  ).all({ locations: JSON.stringify(locations) });
}

/** Counts only where the lemma was found for another target or in another run. */
export function saveReuse(db: Database, key: string, targetId: number): void {
  sql(
    db,
    `INSERT OR IGNORE INTO reuses (goal_key, target_id)
     SELECT goal_key, @targetId FROM lemmas WHERE goal_key = @key AND target_id != @targetId`,
  ).run({ key, targetId });
}
