import type { Answers, Goal } from "../../lean/protocol.ts";
import type { Database } from "../database.ts";
import { column, sql } from "./statement.ts";

export function saveGoal(db: Database, goal: Goal, at: string): void {
  sql(
    db,
    `INSERT INTO goals (key, name, statement, header, preamble, informal, created_at)
     VALUES (@key, @name, @statement, @header, @preamble, @informal, @at)
     ON CONFLICT DO UPDATE SET informal = excluded.informal WHERE informal IS NULL AND excluded.informal IS NOT NULL`,
  ).run({ ...goal, at });
}

export function saveNegation(db: Database, key: string, negationKey: string): void {
  sql(db, "UPDATE goals SET negation_key = ? WHERE key = ?").run(negationKey, key);
}

export function saveCounterexample(db: Database, key: string, counterexample: string): void {
  sql(db, "UPDATE goals SET counterexample = ? WHERE key = ?").run(counterexample, key);
}

export function counterexampleOf(db: Database, key: string): string | null {
  return column<string | null>(db, "SELECT counterexample FROM goals WHERE key = ?", key)[0] ?? null;
}

/** The goal's key, then those that the same text had before a change of toolchain, dependency or definition. */
export function versionsOf(db: Database, { key, statement, name }: Goal): string[] {
  const others = column<string>(
    db,
    `SELECT key FROM goals WHERE statement = ? AND key != ? AND attempts + (key IN (SELECT goal_key FROM lemmas)) > 0
     ORDER BY name = ? DESC, rowid DESC LIMIT 4`,
    statement,
    key,
    name,
  );
  return [key, ...others];
}

export function saveLesson(db: Database, key: string, text: string, at: string): void {
  sql(db, "INSERT INTO lessons (goal_key, text, created_at) VALUES (?, ?, ?)").run(key, text, at);
}

/** The latest few, oldest first. */
export function lessonsOf(db: Database, key: string): string[] {
  return column<string>(db, "SELECT text FROM lessons WHERE goal_key = ? ORDER BY id DESC LIMIT 6", key).toReversed();
}

export function saveAnswers(db: Database, questionKey: string, answers: Answers): void {
  sql(db, "REPLACE INTO answers (question_key, answers) VALUES (?, ?)").run(questionKey, JSON.stringify(answers));
}

/** The latest few, newest first. */
export function answersTo(db: Database, questionKey: string): Answers[] {
  const query = "SELECT answers FROM answers WHERE question_key = ? ORDER BY id DESC LIMIT 3";
  return column<string>(db, query, questionKey).map((text): Answers => JSON.parse(text));
}
