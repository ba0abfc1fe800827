import type { Database } from "../../store/database.ts";
import { firstRow } from "../../store/rows.ts";
import { changedDefinitions, cited } from "../source/outline.ts";
import { recency } from "./standing.ts";
import { SAME_TARGET } from "./targets.ts";

interface Origin {
  statement: string;
  targetStatement: string;
  fileId: number;
  latestFileId: number | null;
  /** The target that it was found for reads the same today, and is another goal. */
  goalChanged: boolean;
}

/**
 * Gives a function that says whether a lemma is about something that has been edited since. It is if its statement
 * leads to a changed definition of its file, or if its target's goal has changed for another cause, such as an import.
 * This only marks it for the reader: the search goes by keys.
 */
export function staleness(db: Database): (key: string) => boolean {
  const changes = new Map<number, Set<string>>();
  const textOf = (id: number | null): string =>
    firstRow<{ text: string | null }>(db, "SELECT text FROM files WHERE id = @id", { id })?.text ?? "";

  return (key) => {
    const origin = firstRow<Origin>(
      db,
      `SELECT goals.preamble || ' ' || goals.statement AS statement, targets.statement AS targetStatement, file_id AS fileId,
              (SELECT files.id FROM files JOIN runs ON runs.id = files.run_id
               WHERE location = (SELECT location FROM files WHERE id = targets.file_id) AND error IS NULL
               ORDER BY ${recency("files")} DESC) AS latestFileId,
              (SELECT same.goal_key != targets.goal_key AND same.answer IS NULL AND NOT instr(same.statement, 'sorry')
               FROM targets AS same JOIN runs ON runs.id = same.run_id
               WHERE ${SAME_TARGET} AND same.statement = targets.statement AND same.goal_key IS NOT NULL
               ORDER BY ${recency("same")} DESC) AS "goalChanged:flag"
       FROM lemmas JOIN goals ON goals.key = lemmas.goal_key JOIN targets ON targets.id = target_id
       WHERE lemmas.goal_key = @key`,
      { key },
    );
    if (!origin || origin.fileId === origin.latestFileId) return false;
    const changed =
      changes.get(origin.fileId) ?? changedDefinitions(textOf(origin.fileId), textOf(origin.latestFileId));
    changes.set(origin.fileId, changed);
    const isAffected = (statement: string): boolean => cited(statement).some((name) => changed.has(name));
    return isAffected(origin.statement) || (origin.goalChanged && !isAffected(origin.targetStatement));
  };
}
