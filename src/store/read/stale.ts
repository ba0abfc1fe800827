/** Which lemmas are about something that has been edited since. It only marks them for the reader: the search goes by keys. */
import { lastPart, wordsIn } from "../../tokens.ts";
import type { Database } from "../database.ts";
import { sql } from "../graph/statement.ts";
import { layoutOf, type Load } from "../loads.ts";
import { storedFiles } from "./files.ts";

interface Origin extends Load {
  statement: string;
  /** JSON. These are also the ones that a notation hides. */
  definitions: string;
  /** 1 if the target that it was found for has since been another goal with the same text. */
  hasNewGoal: number;
}

const ORIGIN = `
  SELECT goals.preamble || ' ' || goals.statement AS statement, goals.definitions, location, targets.digest,
         (SELECT same.goal_key != targets.goal_key FROM targets AS same JOIN files AS its ON its.id = same.file_id
          WHERE same.name = targets.name AND its.location = files.location AND same.statement = targets.statement
            AND same.goal_key IS NOT NULL AND same.answer IS NULL ORDER BY same.id DESC) AS hasNewGoal
  FROM lemmas JOIN goals ON goals.key = lemmas.goal_key JOIN targets ON targets.id = target_id
  JOIN files ON files.id = file_id WHERE lemmas.goal_key = ?`;

/** Gives a function that says whether the lemma with a key is stale. */
export function staleness(db: Database): (key: string) => boolean {
  const changes = new Map<string, Set<string> | null>();
  return (key) => {
    const origin = sql<Origin>(db, ORIGIN).get(key);
    if (!origin) return false;
    const load = `${origin.location} ${origin.digest}`;
    if (!changes.has(load)) changes.set(load, changedSince(db, origin));
    const changed = changes.get(load);
    if (!changed) return origin.hasNewGoal === 1;
    const definitions: string[] = JSON.parse(origin.definitions);
    return [...wordsIn(origin.statement), ...definitions.map(lastPart)].some((word) => changed.has(word));
  };
}

/** The last parts of the names that Lean now gives another meaning, or none. Null if an earlier release has not recorded them. */
function changedSince(db: Database, load: Load): Set<string> | null {
  const digests = storedFiles(db, load.location)[0]?.digests ?? [];
  const digest = digests.at(-1);
  if (!digest || digests.includes(load.digest)) return new Set();
  const [then, now] = [layoutOf(db, load), layoutOf(db, { ...load, digest })];
  if (!then || !now) return null;
  const changed = Object.keys(then.meanings).filter((name) => then.meanings[name] !== now.meanings[name]);
  return new Set(changed.map(lastPart));
}
