/** What earlier runs left for a file. All of it is untrusted text. */
import { z } from "zod";
import type { Database } from "./database.ts";
import { groupKeyOf } from "./episodes.ts";
import { addFindings, findingsOf } from "./findings.ts";

const texts = z.array(z.string());

const storedFinding = z.object({
  target: z.string(),
  kind: z.enum(["proof", "disproof"]),
  text: z.string(),
  answers: z.record(z.string(), z.string()),
  assumed: texts,
});

export interface StoredSolution {
  /** The row of `targets` that it was settled in. */
  id: number;
  statement: string;
  finding: z.infer<typeof storedFinding>;
  /** The finding's text before it was tidied. Null if it was not. */
  untidied: string | null;
}

/** Null for a cell that is not what we wrote. */
function read<T>(schema: z.ZodType<T>, json: string): T | null {
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    return null;
  }
}

/** One that was found for another statement of the same name does not count. */
export function solutionFor(
  solutions: Map<string, StoredSolution>,
  target: { name: string; statement: string },
): StoredSolution | null {
  const solution = solutions.get(target.name);
  return solution?.statement === target.statement ? solution : null;
}

/** The latest finding for each of a file's targets, by name. */
export function solutionsOf(db: Database, location: string): Map<string, StoredSolution> {
  const rows = db
    .prepare<[string], Omit<StoredSolution, "finding"> & Record<"name" | "finding", string>>(
      `SELECT max(targets.id) AS id, name, statement, finding, untidied
       FROM files JOIN targets ON targets.file_id = files.id
       WHERE location = ? AND finding IS NOT NULL GROUP BY name`,
    )
    .all(location);
  const solutions = new Map<string, StoredSolution>();
  for (const { id, name, statement, untidied, ...cells } of rows) {
    const finding = read(storedFinding, cells.finding);
    if (finding?.target === name) solutions.set(name, { id, statement, finding, untidied });
  }
  return solutions;
}

/** The hints given so far for each of a file's targets, by name. */
export function hintsOf(db: Database, location: string): Map<string, string[]> {
  const rows = db
    .prepare<[string], { name: string; hints: string }>(
      `SELECT max(targets.id), name, hints FROM files JOIN targets ON targets.file_id = files.id
       WHERE location = ? AND hints <> '[]' GROUP BY name`,
    )
    .all(location);
  return new Map(rows.map(({ name, hints }) => [name, read(texts, hints) ?? []]));
}

/** Gives a target that an earlier run's finding has settled what the search had noted in that run. */
export function inherit(db: Database, id: number, earlierId: number): void {
  if (id === earlierId) return;
  db.prepare(
    `UPDATE targets SET (cached, goal_key, counterexample, lemmas_solved, lemmas_total) =
       (SELECT 1, goal_key, counterexample, lemmas_solved, lemmas_total FROM targets WHERE id = ?) WHERE id = ?`,
  ).run(earlierId, id);
  db.prepare(
    `INSERT OR IGNORE INTO reuses (goal_key, target_id)
     SELECT goal_key, targets.id FROM targets JOIN lemmas USING (goal_key) WHERE targets.id = ?`,
  ).run(id);
  addFindings(db, id, findingsOf(db, earlierId));
}

/** Whether the latest run on a file had targets there, and settled them all. */
export function wasSolved(db: Database, location: string): boolean {
  const query = `SELECT min(status IN ('proved', 'disproved')) FROM targets
                 WHERE file_id = (SELECT max(id) FROM files WHERE location = ?)`;
  return db.prepare(query).pluck().get(location) === 1;
}

/** The key of the group that the search last had for this target. */
export function lastGroupKey(
  db: Database,
  location: string,
  target: { name: string; statement: string },
): string | undefined {
  const query = `SELECT ${groupKeyOf("targets.goal_key")} FROM files JOIN targets ON targets.file_id = files.id
                 WHERE location = ? AND name = ? AND statement = ? AND goal_key IS NOT NULL ORDER BY targets.id DESC`;
  return db.prepare<string[], string>(query).pluck().get(location, target.name, target.statement);
}
