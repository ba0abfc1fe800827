import type { Answers, Goal } from "../../lean/protocol.ts";
import type { Database } from "../database.ts";
import { column, sql } from "./statement.ts";

/** The keys that the goal's text had before a change of toolchain, dependency or definition. */
export function earlierKeysOf(db: Database, { key, statement, name }: Goal): string[] {
  return column<string>(
    db,
    `SELECT key FROM goals WHERE statement = ? AND key != ?
       AND (attempts > 0 OR EXISTS (SELECT 1 FROM proofs WHERE goal_key = key))
     ORDER BY name = ? DESC, rowid DESC LIMIT 4`,
    statement,
    key,
    name,
  );
}

export function saveAnswers(db: Database, questionKey: string, answers: Answers): void {
  sql(db, "REPLACE INTO answers (question_key, answers) VALUES (?, ?)").run(questionKey, JSON.stringify(answers));
}

/** The latest few, newest first. */
export function answersTo(db: Database, questionKey: string): Answers[] {
  const query = "SELECT answers FROM answers WHERE question_key = ? ORDER BY id DESC LIMIT 3";
  return column<string>(db, query, questionKey).map((text): Answers => JSON.parse(text));
}
