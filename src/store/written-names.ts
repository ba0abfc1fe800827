/** The names that lemmas have in a solved copy, where tidying or a clash has changed them. */
import type { Edit, Finding } from "../lean/protocol.ts";
import type { Database } from "./database.ts";
import { sql } from "./graph/statement.ts";

/** A name is looked for among the target's own lemmas first, and then among its neighbours'. */
const SAVE = `
  REPLACE INTO written_names (goal_key, location, target, name)
  SELECT goal_key, @location, @target, @written FROM (
    SELECT goal_key, target FROM written_names WHERE location = @location AND name = @name
    UNION ALL
    SELECT goal_key, target FROM lemma_names WHERE location = @location AND name = @name
    UNION ALL
    SELECT holes.goal_key, targets.name FROM holes JOIN lemmas USING (goal_key)
    JOIN targets ON targets.id = target_id JOIN files ON files.id = file_id
    WHERE location = @location AND holes.name = @name
  ) ORDER BY target = @target DESC LIMIT 1`;

export function saveWrittenNames(db: Database, location: string, copy: { findings: Finding[]; edits: Edit[] }): void {
  for (const { target, renamed = {} } of [...copy.findings, ...copy.edits]) {
    for (const [name, written] of Object.entries(renamed)) sql(db, SAVE).run({ location, target, name, written });
  }
}
