/** The public face of the database. Plain SQL with no function of ours, so that any SQLite client can read it. */
export const VIEWS = `
CREATE VIEW solved_lemmas AS
SELECT goals.name, goals.statement, lemmas.proof, files.path AS file, lemmas.found_by, goals.attempts,
       lemmas.cost_nanos / 1e9 AS cost_usd, lemmas.times_reused, lemmas.solved_at
FROM lemmas
JOIN goals ON goals.key = lemmas.goal_key
JOIN targets ON targets.id = lemmas.target_id
JOIN files ON files.id = targets.file_id;

CREATE VIEW target_results AS
SELECT targets.run_id, files.path AS file, targets.name, targets.status, targets.reason,
       (SELECT total(cost_nanos) FROM call_totals WHERE target_id = targets.id) / 1e9 AS cost_usd,
       (SELECT coalesce(sum(calls), 0) FROM call_totals WHERE target_id = targets.id) AS model_calls,
       targets.seconds
FROM targets
JOIN files ON files.id = targets.file_id;

CREATE VIEW run_costs AS
SELECT run_id, role, model, sum(calls) AS calls, sum(input_tokens) AS input_tokens,
       sum(cached_tokens) AS cached_tokens, sum(output_tokens) AS output_tokens, sum(cost_nanos) / 1e9 AS cost_usd
FROM run_spending
GROUP BY run_id, role, model;

CREATE VIEW attempt_log AS
SELECT attempts.run_id, goals.name AS goal, attempts.role, attempts.verdict, attempts.failure_kind, attempts.text,
       attempts.message,
       -- One reply can lead to several attempts. The first bears its cost.
       CASE WHEN attempts.id = (SELECT min(id) FROM attempts AS same WHERE same.call_id = attempts.call_id)
            THEN (SELECT cost_nanos FROM calls WHERE calls.id = attempts.call_id) / 1e9
            ELSE 0.0 END AS cost_usd,
       attempts.created_at
FROM attempts
JOIN goals ON goals.key = attempts.goal_key;
`;
