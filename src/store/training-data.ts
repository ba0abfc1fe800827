import type { Database } from "./database.ts";
import { eachRow } from "./rows.ts";

/** The fields that say which goal a record is about. `key` joins records, and makes trees of blueprints. */
const GOAL = "goals.key, goals.name, goals.statement";

/** A query for each kind of record. */
const KINDS = {
  proof: `
    SELECT ${GOAL}, goals.informal, path AS file, lean_version AS leanVersion, proof, found_by AS foundBy,
           cost_nanos / 1e9 AS costUsd,
           goals.key IN (SELECT iif(status = 'proved', goal_key, negation_key) FROM targets JOIN goals ON key = goal_key
                         WHERE status IN ('proved', 'disproved')) AS "judged:flag"
    FROM lemmas JOIN goals ON goals.key = lemmas.goal_key
    JOIN targets ON targets.id = target_id JOIN files ON files.id = file_id ORDER BY lemmas.rowid`,

  attempt: `
    SELECT ${GOAL}, attempts.id, attempts.run_id AS runId, attempts.role, attempts.step, model, verdict,
           failure_kind AS failureKind, text, message, errors AS "errors:json"
    FROM attempts JOIN goals ON goals.key = attempts.goal_key LEFT JOIN calls ON calls.id = call_id ORDER BY attempts.id`,

  repair: `
    SELECT ${GOAL}, broken.text AS broken, broken.message, broken.errors AS "errors:json", mended.text AS mended,
           mended.verdict
    FROM attempts AS mended JOIN attempts AS broken ON broken.id = mended.parent_id
    JOIN goals ON goals.key = mended.goal_key
    WHERE mended.verdict IN ('proof', 'sketch') AND broken.verdict IN ('rejected', 'refused') ORDER BY mended.id`,

  blueprint: `
    SELECT ${GOAL}, id, parent_id AS parentId, role, state, death, elo, text,
           (SELECT json_group_array(json_object(
              'key', key, 'name', holes.name, 'statement', statement, 'informal', informal,
              'verified', json(iif(key IN (SELECT goal_key FROM lemmas), 'true', 'false'))) ORDER BY position)
            FROM holes JOIN goals ON key = holes.goal_key WHERE sketch_id = id) AS "lemmas:json"
    FROM sketches JOIN goals ON goals.key = sketches.goal_key ORDER BY id`,

  hint: `
    SELECT ${GOAL}, 'strategist' AS author, text AS hint, tries, wins FROM hints JOIN goals ON goals.key = goal_key
    UNION ALL
    SELECT ${GOAL}, 'user', value, count(*), total(status IN ('proved', 'disproved'))
    FROM targets JOIN goals ON goals.key = goal_key, json_each(targets.hints) GROUP BY goals.key, value`,

  pair: `
    SELECT ${GOAL}, winner.text AS better, loser.text AS worse, above.critique AS betterCritique,
           below.critique AS worseCritique
    FROM rankings AS above JOIN rankings AS below ON below.call_id = above.call_id AND below.place > above.place
    JOIN sketches AS winner ON winner.id = above.sketch_id JOIN sketches AS loser ON loser.id = below.sketch_id
    JOIN goals ON goals.key = winner.goal_key`,
};

/** All that the store has learnt, one record at a time. */
export function* trainingData(db: Database): Generator<object> {
  for (const [kind, sql] of Object.entries(KINDS)) {
    for (const row of eachRow<object>(db, sql)) yield { kind, ...row };
  }
}
