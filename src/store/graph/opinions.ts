/** What models think of sketches and goals, and what has paid so far. None of it bears on a verdict. */

import type { Database } from "../database.ts";
import { column, sql } from "./statement.ts";

/** `ranking` is best first. */
export function saveRanking(db: Database, callId: number, ranking: { id: number; critique: string | null }[]): void {
  const insert = sql(db, "INSERT OR IGNORE INTO rankings (call_id, sketch_id, place, critique) VALUES (?, ?, ?, ?)");
  db.transaction(() => ranking.forEach(({ id, critique }, index) => insert.run(callId, id, index + 1, critique)))();
}

/** Each comparison of a goal's sketches, as their ids, best first. */
export function rankingsOf(db: Database, key: string): number[][] {
  const query = `SELECT json_group_array(sketch_id ORDER BY place) FROM rankings JOIN sketches ON id = sketch_id
                 WHERE goal_key = ? GROUP BY call_id`;
  return column<string>(db, query, key).map((ids): number[] => JSON.parse(ids));
}

export function critiqueOf(db: Database, sketchId: number): string | null {
  const query = "SELECT critique FROM rankings WHERE sketch_id = ? AND critique IS NOT NULL ORDER BY call_id DESC";
  return column<string>(db, `${query} LIMIT 1`, sketchId)[0] ?? null;
}

export interface Hint {
  id: number;
  text: string;
  tries: number;
}

export function saveHint(db: Database, key: string, text: string): Hint {
  const query = `INSERT INTO hints (goal_key, text) VALUES (?, ?) ON CONFLICT DO UPDATE SET text = text
                 RETURNING id, text, tries`;
  return sql<Hint>(db, query).get(key, text) as Hint;
}

export function hintsOf(db: Database, key: string): Hint[] {
  return sql<Hint>(db, "SELECT id, text, tries FROM hints WHERE goal_key = ? ORDER BY id").all(key);
}

export function countHint(db: Database, id: number, { tries = 0, wins = 0 }): void {
  sql(db, "UPDATE hints SET tries = tries + ?, wins = wins + ? WHERE id = ?").run(tries, wins, id);
}

export interface Yield {
  name: string;
  tries: number;
  wins: number;
  dollars: number;
}

export function countYield(db: Database, name: string, won: boolean, dollars = 0): void {
  sql(
    db,
    `INSERT INTO yields VALUES (?, 1, ?, ?)
     ON CONFLICT DO UPDATE SET tries = tries + 1, wins = wins + excluded.wins, dollars = dollars + excluded.dollars`,
  ).run(name, Number(won), dollars);
}

export function yields(db: Database): Yield[] {
  return sql<Yield>(db, "SELECT * FROM yields").all();
}
