import { resolve } from "node:path";
import { UsageError } from "../errors.ts";
import type { Database } from "./database.ts";
import { rows } from "./rows.ts";

/** A target or a lemma, as the latest run that met it knew it. */
export interface Named {
  kind: "target" | "lemma";
  name: string;
  file: string;
  /** The file's absolute path. */
  location: string;
  /** For a lemma, the target that it serves. */
  targetId: number;
  /** Null for a target that the search has never opened. */
  goalKey: string | null;
}

/** Targets before lemmas, and the newest first. */
const CANDIDATES = `
  SELECT named.kind, named.name, files.path AS file, files.location, targets.id AS targetId, named.goalKey
  FROM (
    SELECT 'target' AS kind, name, id AS target_id, id AS age,
           (SELECT goal_key FROM targets AS same JOIN files ON files.id = same.file_id
            WHERE same.name = targets.name AND same.statement = targets.statement AND goal_key IS NOT NULL
              AND location = (SELECT location FROM files WHERE id = targets.file_id)
            ORDER BY same.id DESC) AS goalKey
    FROM targets
    UNION ALL
    SELECT 'lemma', holes.name, attempts.target_id, attempts.id, holes.goal_key
    FROM holes JOIN sketches ON sketches.id = sketch_id JOIN attempts ON attempts.id = attempt_id
    UNION ALL
    SELECT 'lemma', name, target_id, attempt_id, key FROM lemmas JOIN goals ON key = goal_key
  ) AS named
  JOIN targets ON targets.id = named.target_id
  JOIN files ON files.id = targets.file_id
  WHERE named.name GLOB @name AND (@file IS NULL OR @file IN (files.path, files.location) OR files.location = @location)
  ORDER BY named.kind DESC, named.age DESC`;

/** `NAME` or `FILE:NAME`. A name may hold a colon between its French quotes. */
export function readQuery(query: string): { file: string | null; name: string } {
  const [, file = null, name = query] = /^([^«]+):(.+)$/.exec(query) ?? [];
  return { file, name };
}

/** The one target or lemma that `NAME` or `FILE:NAME` means. The namespace may be left out. */
export function findNamed(db: Database, query: string): Named {
  const choices = distinct(matchNames(db, query), ({ kind, goalKey, location }) =>
    kind === "lemma" ? `${goalKey}` : location,
  );
  const [first] = choices;
  if (!first) throw new UsageError(`No target or lemma is named ${query}. The command \`status\` lists the targets.`);
  if (choices.length === 1) return first;
  const clash = new Set(choices.map(({ file, name }) => `${file}:${name}`)).size < choices.length;
  const listed = choices.map(({ file, location, name }) => `${clash ? location : file}:${name}`);
  throw new UsageError(`${query} is ambiguous. Choose one of: ${listed.toSorted().join(", ")}`);
}

/** All that a name fits, one for each file and full name. `*` matches any text. */
export function matchNames(db: Database, query: string): Named[] {
  const { file, name } = readQuery(query);
  const glob = name.replace(/[[?]/g, "[$&]");
  const find = (pattern: string): Named[] =>
    rows(db, CANDIDATES, { name: pattern, file, location: file && resolve(file) });
  const exact = find(glob);
  return distinct(exact.length > 0 ? exact : find(`*.${glob}`), ({ location }) => location);
}

/** Keeps the first of those that have the same name and the same `identity`. */
function distinct(all: Named[], identity: (named: Named) => string): Named[] {
  const seen = new Set<string>();
  return all.filter((named) => seen.size < seen.add(`${identity(named)}:${named.name}`).size);
}
