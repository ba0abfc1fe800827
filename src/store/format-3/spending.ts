/** The totals leave out the reservations of calls in flight, so that a figure for money spent never goes down. */
export const SPENDING = `
UPDATE call_totals SET cost_nanos = cost_nanos - (
  SELECT coalesce(sum(calls.cost_nanos), 0) FROM calls
  WHERE state = 'sent' AND (calls.target_id, calls.role, calls.step, calls.model)
                         = (call_totals.target_id, call_totals.role, call_totals.step, call_totals.model))
WHERE target_id IN (SELECT target_id FROM calls WHERE state = 'sent');

DROP TRIGGER call_added;
CREATE TRIGGER call_added AFTER INSERT ON calls BEGIN
  INSERT INTO call_totals VALUES (
    new.run_id, new.target_id, new.role, new.step, new.model, new.state != 'refused',
    iif(new.state = 'sent', 0, new.cost_nanos), new.input_tokens, new.cached_tokens, new.output_tokens
  ) ON CONFLICT (target_id, role, step, model) DO UPDATE SET
    calls = calls + excluded.calls,
    cost_nanos = cost_nanos + excluded.cost_nanos,
    input_tokens = input_tokens + excluded.input_tokens,
    cached_tokens = cached_tokens + excluded.cached_tokens,
    output_tokens = output_tokens + excluded.output_tokens;
END;

DROP TRIGGER call_settled;
CREATE TRIGGER call_settled AFTER UPDATE ON calls BEGIN
  UPDATE call_totals SET
    calls = calls + (new.state != 'refused') - (old.state != 'refused'),
    cost_nanos = cost_nanos + iif(new.state = 'sent', 0, new.cost_nanos) - iif(old.state = 'sent', 0, old.cost_nanos),
    input_tokens = input_tokens + new.input_tokens - old.input_tokens,
    cached_tokens = cached_tokens + new.cached_tokens - old.cached_tokens,
    output_tokens = output_tokens + new.output_tokens - old.output_tokens
  WHERE (target_id, role, step, model) = (new.target_id, new.role, new.step, new.model);
END;

-- The public views are the bill, and count a call in flight at its reservation.
DROP VIEW run_costs;
CREATE VIEW run_costs AS
SELECT run_id, role, model, sum(calls) AS calls, sum(input_tokens) AS input_tokens,
       sum(cached_tokens) AS cached_tokens, sum(output_tokens) AS output_tokens, sum(cost_nanos) / 1e9 AS cost_usd
FROM (SELECT run_id, role, model, calls, input_tokens, cached_tokens, output_tokens, cost_nanos FROM run_spending
      UNION ALL
      SELECT run_id, role, model, 0, 0, 0, 0, cost_nanos FROM calls WHERE state = 'sent')
GROUP BY run_id, role, model;

DROP VIEW target_results;
CREATE VIEW target_results AS
SELECT targets.run_id, files.path AS file, targets.name, targets.status, targets.reason,
       (SELECT total(cost_nanos) FROM calls WHERE target_id = targets.id) / 1e9 AS cost_usd,
       (SELECT coalesce(sum(calls), 0) FROM call_totals WHERE target_id = targets.id) AS model_calls,
       targets.seconds
FROM targets
JOIN files ON files.id = targets.file_id;

DROP TRIGGER progress_made;
CREATE TRIGGER progress_made AFTER INSERT ON lemmas BEGIN
  INSERT INTO run_progress
  SELECT runs.id,
         (SELECT coalesce(max(lemmas), 0) + 1 FROM run_progress WHERE run_id = runs.id),
         (SELECT total(cost_nanos) FROM run_spending WHERE run_id = runs.id),
         runs.seconds + max(0, coalesce(julianday(new.solved_at) - julianday(runs.updated_at), 0) * 86400)
  FROM targets JOIN runs ON runs.id = targets.run_id WHERE targets.id = new.target_id;
END;
`;
