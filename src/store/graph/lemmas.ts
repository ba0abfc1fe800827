import type { Database } from "../database.ts";
import { sql } from "./statement.ts";

interface Lemma {
  key: string;
  targetId: number;
  attemptId: number | null;
  proof: string;
  assumes: string[];
  foundBy: string;
  at: string;
}

/** The first proof of a goal stays, and ends the goal's other sketches. Returns whether this was it. */
export function saveLemma(db: Database, lemma: Lemma): boolean {
  const saved = sql(
    db,
    `INSERT OR IGNORE INTO lemmas (goal_key, target_id, attempt_id, proof, assumes, found_by, cost_nanos, solved_at)
     VALUES (@key, @targetId, @attemptId, @proof, @assumes, @foundBy,
             (SELECT coalesce(sum(cost_nanos), 0) FROM calls WHERE goal_key = @key), @at)`,
  ).run({ ...lemma, assumes: JSON.stringify(lemma.assumes) });
  sql(
    db,
    "UPDATE sketches SET state = 'dead', death = 'The goal was proved another way.' WHERE goal_key = ? AND state = 'alive'",
  ).run(lemma.key);
  return saved.changes > 0;
}

export function dropLemma(db: Database, key: string, proof: string): void {
  sql(db, "DELETE FROM lemmas WHERE goal_key = ? AND proof = ?").run(key, proof);
}

/** Counts only where the lemma was found for another target or in another run. */
export function saveReuse(db: Database, key: string, targetId: number): void {
  sql(
    db,
    `INSERT OR IGNORE INTO reuses (goal_key, target_id)
     SELECT goal_key, @targetId FROM lemmas WHERE goal_key = @key AND target_id != @targetId`,
  ).run({ key, targetId });
}

/** The latest helper lemmas that were verified in the same file as this target, in any run. */
export function lemmasNear(db: Database, targetId: number): { key: string; header: string }[] {
  return sql<{ key: string; header: string }>(
    db,
    `SELECT goals.key, goals.header FROM files
     JOIN targets ON targets.file_id = files.id
     JOIN lemmas ON lemmas.target_id = targets.id AND lemmas.goal_key IS NOT targets.goal_key
     JOIN goals ON goals.key = lemmas.goal_key AND goals.preamble = '' AND goals.name NOT LIKE '%.disproof'
     WHERE files.location = (SELECT location FROM files JOIN targets ON file_id = files.id WHERE targets.id = ?)
     ORDER BY lemmas.solved_at DESC LIMIT 200`,
  ).all(targetId);
}
