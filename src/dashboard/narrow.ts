import type { Database } from "../store/database.ts";

/**
 * Hides all but some targets from a connection, behind temporary views and tables with the names of the real ones. No
 * page can then show anything of another target, whatever it asks for.
 */
export function narrow(db: Database, targetIds: number[]): void {
  const chosen = `(${targetIds.join(", ")})`;
  db.exec(`
    CREATE TEMP VIEW targets AS SELECT * FROM main.targets WHERE id IN ${chosen};
    CREATE TEMP VIEW attempts AS SELECT * FROM main.attempts WHERE target_id IN ${chosen};
    CREATE TEMP VIEW episodes AS SELECT * FROM main.episodes WHERE target_id IN ${chosen};
    CREATE TEMP VIEW calls AS SELECT * FROM main.calls WHERE target_id IN ${chosen};

    CREATE TEMP TABLE runs AS SELECT * FROM main.runs WHERE id IN (SELECT run_id FROM targets);
    UPDATE temp.runs SET command = '';

    CREATE TEMP TABLE files AS SELECT * FROM main.files 
      WHERE location IN (SELECT location FROM main.files WHERE id IN (SELECT file_id FROM targets));
    CREATE TEMP VIEW inputs AS SELECT * FROM main.inputs WHERE FALSE;
    UPDATE temp.files SET spans = (
      SELECT json_group_array(json(value)) FROM json_each(spans) WHERE value ->> 'name' IN (SELECT name FROM targets));

    -- Targets with one statement share a goal, and a lemma may be another target's goal. Their work is not ours.
    CREATE TEMP TABLE shared_goals AS
      SELECT goal_key AS key FROM main.targets WHERE id NOT IN ${chosen} AND name NOT IN (SELECT name FROM targets) AND goal_key IS NOT NULL;
    INSERT INTO shared_goals SELECT negation_key FROM main.goals WHERE key IN shared_goals AND negation_key IS NOT NULL;

    CREATE TEMP TABLE seen_goals AS
    WITH RECURSIVE below (key) AS (
      SELECT goal_key FROM targets
      UNION SELECT goal_key FROM attempts
      UNION SELECT goal_key FROM main.lemmas WHERE target_id IN ${chosen}
      UNION SELECT negation_key FROM below JOIN main.goals USING (key)
      UNION SELECT holes.goal_key FROM below JOIN main.sketches ON sketches.goal_key = key JOIN main.holes ON sketch_id = id
            WHERE key NOT IN shared_goals OR attempt_id IN (SELECT id FROM attempts)
    )
    SELECT key FROM below;

    CREATE TEMP VIEW sketches AS SELECT * FROM main.sketches
      WHERE goal_key IN seen_goals AND (goal_key NOT IN shared_goals OR attempt_id IN (SELECT id FROM attempts));

    -- A goal has the name and the docstring that it was first met with.
    CREATE TEMP TABLE goals AS SELECT * FROM main.goals WHERE key IN seen_goals;
    CREATE UNIQUE INDEX temp.goals_by_key ON goals (key);
    UPDATE temp.goals SET informal = NULL, name = coalesce(
      (SELECT name FROM targets WHERE goal_key = goals.key),
      (SELECT name FROM holes WHERE goal_key = goals.key AND sketch_id IN (SELECT id FROM sketches)),
      'lemma'
    ) WHERE key IN shared_goals;
    UPDATE temp.goals SET name = coalesce(
      (SELECT name || '.disproof' FROM temp.goals AS negated WHERE negation_key = goals.key), name
    ) WHERE key IN shared_goals AND name = 'lemma';

    CREATE TEMP TABLE lemmas AS SELECT * FROM main.lemmas WHERE goal_key IN seen_goals ORDER BY rowid;
    CREATE UNIQUE INDEX temp.lemmas_by_key ON lemmas (goal_key);
    UPDATE temp.lemmas SET proof = '', assumes = '[]' WHERE goal_key IN shared_goals AND target_id NOT IN ${chosen};

    CREATE TEMP VIEW lemma_names AS SELECT * FROM main.lemma_names
      WHERE target IN (SELECT name FROM targets) AND location IN (SELECT location FROM files);
    CREATE TEMP VIEW written_names AS SELECT * FROM main.written_names
      WHERE target IN (SELECT name FROM targets) AND location IN (SELECT location FROM files);

    CREATE TEMP VIEW call_totals AS SELECT * FROM main.call_totals WHERE target_id IN ${chosen};
    CREATE TEMP VIEW run_spending AS SELECT * FROM call_totals;
    CREATE TEMP TABLE run_verdicts AS
      SELECT run_id, verdict, coalesce(failure_kind, '') AS failure_kind, count(*) AS attempts FROM attempts GROUP BY 1, 2, 3;
    CREATE TEMP TABLE run_progress AS
      SELECT run_id, row_number() OVER (PARTITION BY run_id ORDER BY solved_at) AS lemmas,
             (SELECT total(cost_nanos) FROM calls WHERE run_id = targets.run_id AND created_at <= solved_at) AS cost_nanos,
             (julianday(solved_at) - julianday(started_at)) * 86400 AS seconds
      FROM lemmas JOIN targets ON targets.id = target_id JOIN runs ON runs.id = run_id;
  `);
}
