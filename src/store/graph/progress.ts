/** The search's columns of `targets`. */

import type { Answers } from "../../lean/protocol.ts";
import type { Database } from "../database.ts";
import { column, sql } from "./statement.ts";

export interface Progress {
  goalKey: string | null;
  step: "cache" | "automation" | "direct" | "blueprint" | "evolution" | null;
  counterexample: string | null;
  cached: number;
  lemmasSolved: number;
  lemmasTotal: number;
  leanChecks: number;
  remoteChecks: number;
  breadth: number;
  depth: number;
  seconds: number;
}

/** A resumed target goes on from its figures. */
export function progressOf(db: Database, targetId: number): Progress {
  return sql<Progress>(
    db,
    `SELECT goal_key AS goalKey, step, counterexample, cached, lemmas_solved AS lemmasSolved,
            lemmas_total AS lemmasTotal, lean_checks AS leanChecks, remote_checks AS remoteChecks, breadth, depth, seconds
     FROM targets WHERE id = ?`,
  ).get(targetId) as Progress;
}

export function saveProgress(db: Database, targetId: number, progress: Progress): void {
  sql(
    db,
    `UPDATE targets SET goal_key = @goalKey, step = @step, counterexample = @counterexample, cached = @cached,
       lemmas_solved = @lemmasSolved, lemmas_total = @lemmasTotal, lean_checks = @leanChecks,
       remote_checks = @remoteChecks, breadth = @breadth, depth = @depth, seconds = @seconds
     WHERE id = @targetId`,
  ).run({ ...progress, targetId });
}

/** The answers of the proved targets in this target's file. */
export function settledAnswers(db: Database, targetId: number): Answers {
  const query = `SELECT finding ->> 'answers' FROM targets WHERE file_id = (SELECT file_id FROM targets WHERE id = ?)
                 AND status = 'proved' AND answer IS NOT NULL AND finding IS NOT NULL`;
  return Object.assign({}, ...column<string>(db, query, targetId).map((text): Answers => JSON.parse(text)));
}
