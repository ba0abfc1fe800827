/** Figures of whole runs, kept by triggers, so that reading them takes no longer in a large run than in a small one. */
export const TOTALS = `
CREATE TABLE run_spending (
  run_id INTEGER NOT NULL,
  role TEXT NOT NULL,
  step TEXT NOT NULL,
  model TEXT NOT NULL,
  calls INTEGER NOT NULL,
  cost_nanos INTEGER NOT NULL,
  input_tokens INTEGER NOT NULL,
  cached_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  PRIMARY KEY (run_id, role, step, model)
) WITHOUT ROWID;

CREATE TRIGGER spending_added AFTER INSERT ON call_totals BEGIN
  INSERT INTO run_spending VALUES (
    new.run_id, new.role, new.step, new.model,
    new.calls, new.cost_nanos, new.input_tokens, new.cached_tokens, new.output_tokens
  ) ON CONFLICT (run_id, role, step, model) DO UPDATE SET
    calls = calls + excluded.calls,
    cost_nanos = cost_nanos + excluded.cost_nanos,
    input_tokens = input_tokens + excluded.input_tokens,
    cached_tokens = cached_tokens + excluded.cached_tokens,
    output_tokens = output_tokens + excluded.output_tokens;
END;

CREATE TRIGGER spending_changed AFTER UPDATE ON call_totals BEGIN
  UPDATE run_spending SET
    calls = calls + new.calls - old.calls,
    cost_nanos = cost_nanos + new.cost_nanos - old.cost_nanos,
    input_tokens = input_tokens + new.input_tokens - old.input_tokens,
    cached_tokens = cached_tokens + new.cached_tokens - old.cached_tokens,
    output_tokens = output_tokens + new.output_tokens - old.output_tokens
  WHERE (run_id, role, step, model) = (new.run_id, new.role, new.step, new.model);
END;

CREATE TABLE run_verdicts (
  run_id INTEGER NOT NULL,
  verdict TEXT NOT NULL,
  failure_kind TEXT NOT NULL,     -- empty for none
  attempts INTEGER NOT NULL,
  PRIMARY KEY (run_id, verdict, failure_kind)
) WITHOUT ROWID;

CREATE TRIGGER verdict_added AFTER INSERT ON attempts BEGIN
  INSERT INTO run_verdicts VALUES (new.run_id, new.verdict, coalesce(new.failure_kind, ''), 1)
  ON CONFLICT (run_id, verdict, failure_kind) DO UPDATE SET attempts = attempts + 1;
END;

-- What a run had used when it verified its first lemma, its second, and so on. Reservations do not count.
CREATE TABLE run_progress (
  run_id INTEGER NOT NULL,
  lemmas INTEGER NOT NULL,
  cost_nanos INTEGER NOT NULL,
  seconds REAL NOT NULL,
  PRIMARY KEY (run_id, lemmas)
) WITHOUT ROWID;

CREATE TRIGGER progress_made AFTER INSERT ON lemmas BEGIN
  INSERT INTO run_progress
  SELECT runs.id,
         (SELECT coalesce(max(lemmas), 0) + 1 FROM run_progress WHERE run_id = runs.id),
         (SELECT total(cost_nanos) FROM run_spending WHERE run_id = runs.id)
           - (SELECT total(cost_nanos) FROM calls WHERE run_id = runs.id AND state = 'sent'),
         runs.seconds + max(0, coalesce(julianday(new.solved_at) - julianday(runs.updated_at), 0) * 86400)
  FROM targets JOIN runs ON runs.id = targets.run_id WHERE targets.id = new.target_id;
END;

CREATE TRIGGER lemma_reused AFTER INSERT ON reuses BEGIN
  UPDATE lemmas SET times_reused = times_reused + 1 WHERE goal_key = new.goal_key;
END;

-- For the orders in which the dashboard lists.
CREATE INDEX targets_by_status ON targets (run_id, status);
CREATE INDEX lemmas_by_cost ON lemmas (cost_nanos);
CREATE INDEX lemmas_by_reuse ON lemmas (times_reused);
CREATE INDEX evolved_sketches ON sketches (id) WHERE elo IS NOT NULL OR parent_id IS NOT NULL;
`;
