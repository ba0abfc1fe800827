import { resolve } from "node:path";
import { UsageError } from "../errors.ts";
import type { Database } from "./database.ts";
import { storedFiles } from "./read/files.ts";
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
  target: string;
  /** Null for a target that the search has never opened. */
  goalKey: string | null;
}

/** Targets before lemmas. Then those of the plan that was followed last, and then the newest. */
const CANDIDATES = `
  SELECT named.kind, named.name, files.path AS file, files.location, targets.id AS targetId,
         targets.name AS target, named.goalKey
  FROM (
    SELECT 'target' AS kind, name, id AS target_id, id AS age, NULL AS followed,
           (SELECT goal_key FROM targets AS same JOIN files ON files.id = same.file_id
            WHERE same.name = targets.name AND same.statement = targets.statement AND goal_key IS NOT NULL
              AND location = (SELECT location FROM files WHERE id = targets.file_id)
            ORDER BY same.id DESC) AS goalKey
    FROM targets
    UNION ALL
    SELECT 'lemma', holes.name, attempts.target_id, attempts.id,
           (SELECT max(episodes.id) FROM episodes WHERE sketch_id = sketches.id AND sketches.state != 'dead'), holes.goal_key
    FROM holes JOIN sketches ON sketches.id = sketch_id JOIN attempts ON attempts.id = attempt_id
    UNION ALL
    SELECT 'lemma', name, target_id, attempt_id, NULL, key FROM lemmas JOIN goals ON key = goal_key
    UNION ALL
    SELECT 'lemma', name, target_id, attempt_id, NULL, goal_key FROM written_names JOIN lemmas USING (goal_key)
  ) AS named
  JOIN targets ON targets.id = named.target_id
  JOIN files ON files.id = targets.file_id
  WHERE named.name GLOB @name AND files.location <> ''
    AND (@file IS NULL OR @file IN (files.path, files.location) OR files.location = @location)
  ORDER BY named.kind DESC, named.followed DESC, named.age DESC`;

/** `NAME` or `FILE:NAME`. A name may hold a colon between its French quotes. */
export function readQuery(query: string): { file: string | null; name: string } {
  const [, file = null, name = query] = /^([^«]+):(.+)$/.exec(query) ?? [];
  return { file, name };
}

/** The one target or lemma that a query means. The namespace may be left out. */
export function findNamed(db: Database, query: string): Named {
  const all = distinct(matchNames(db, query), ({ kind, goalKey, location }) => (kind === "lemma" ? goalKey : location));
  // A file that was renamed has left its targets behind.
  const present = all.filter(({ location }) => storedFiles(db, location).length > 0);
  const choices = present.length > 0 ? present : all;
  const [first] = choices;
  if (!first) throw new UsageError(`No target or lemma is named ${query}. The command \`status\` lists the targets.`);
  if (choices.length === 1) return first;
  const spelled = (place: "file" | "location"): string[] => choices.map((one) => `${one[place]}:${qualified(one)}`);
  const listed = spelled(new Set(spelled("file")).size < choices.length ? "location" : "file");
  throw new UsageError(`${query} is ambiguous. Choose one of: ${listed.toSorted().join(", ")}`);
}

/** All that `NAME` or `TARGET/LEMMA` fits, either perhaps behind `FILE:`. `*` matches any text. */
export function matchNames(db: Database, query: string): Named[] {
  const { file, name: given } = readQuery(query);
  const [, target, name = given] = /^((?:«[^»]*»|[^«/])+)\/(.+)$/.exec(given) ?? [];
  const glob = name.replace(/[[?]/g, "[$&]");
  const fitsTarget = (one: Named): boolean =>
    target === undefined || (one.kind === "lemma" && `.${one.target}`.endsWith(`.${target}`));
  const find = (pattern: string): Named[] =>
    rows<Named>(db, CANDIDATES, { name: pattern, file, location: file && resolve(file) }).filter(fitsTarget);
  const exact = find(glob);
  const found = exact.length > 0 ? exact : find(`*.${glob}`);
  // A proved target is also stored as a lemma.
  const targets = new Set(found.flatMap((one) => (one.kind === "target" ? `${one.location}:${one.name}` : [])));
  const own = found.filter((one) => one.kind === "target" || !targets.has(`${one.location}:${one.name}`));
  return distinct(own, (one) => `${one.location}:${one.target}`);
}

/** The shortest query that means this lemma of a file, and no other. */
export function queryFor(db: Database, location: string, { key, name }: { key: string; name: string }): string {
  const namesakes = rows<Named>(db, CANDIDATES, { name: name.replace(/[[?*]/g, "[$&]"), file: location, location });
  const own = namesakes.find(({ kind, goalKey }) => kind === "lemma" && goalKey === key);
  return own && namesakes.some(({ goalKey }) => goalKey !== key) ? qualified(own) : name;
}

function qualified({ kind, target, name }: Named): string {
  return kind === "lemma" ? `${target}/${name}` : name;
}

/** Keeps the first of those that have the same name and the same `identity`. */
function distinct(all: Named[], identity: (named: Named) => string | null): Named[] {
  const firsts = new Map<string, Named>();
  for (const named of all) {
    const id = `${identity(named)}:${named.name}`;
    if (!firsts.has(id)) firsts.set(id, named);
  }
  return [...firsts.values()];
}
