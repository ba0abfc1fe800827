/** The ledger. A call is written before it is sent, and its reply before it is checked. */
export const CALLS = `
CREATE TABLE calls (
  id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES runs,
  target_id INTEGER NOT NULL REFERENCES targets,
  goal_key TEXT NOT NULL,
  role TEXT NOT NULL,
  step TEXT NOT NULL,
  model TEXT NOT NULL,
  state TEXT NOT NULL,            -- sent, answered, refused (free), or with no known outcome: lost, or dropped before any output
  cost_nanos INTEGER NOT NULL,    -- billionths of a dollar: the reservation, until usage settles it
  input_tokens INTEGER NOT NULL DEFAULT 0,
  cached_tokens INTEGER NOT NULL DEFAULT 0,
  output_tokens INTEGER NOT NULL DEFAULT 0,
  reasoning_tokens INTEGER NOT NULL DEFAULT 0,
  truncated INTEGER NOT NULL DEFAULT 0,
  seconds REAL,
  created_at TEXT NOT NULL
);
CREATE INDEX calls_by_target ON calls (target_id);
CREATE INDEX calls_by_goal ON calls (goal_key);
CREATE INDEX calls_in_flight ON calls (run_id) WHERE state = 'sent';

-- Apart from the ledger, so that sums never read the texts.
CREATE TABLE transcripts (
  call_id INTEGER PRIMARY KEY REFERENCES calls,
  parent_id INTEGER,              -- the call whose prompt this one goes on from
  digest TEXT NOT NULL,           -- of the whole prompt
  prompt TEXT NOT NULL,           -- JSON: the messages after the parent's prompt
  reply TEXT                      -- JSON: the message
);
CREATE INDEX transcripts_by_digest ON transcripts (digest);

-- Kept in step with calls by triggers, so that no total needs a scan.
CREATE TABLE call_totals (
  run_id INTEGER NOT NULL,
  target_id INTEGER NOT NULL,
  role TEXT NOT NULL,
  step TEXT NOT NULL,
  model TEXT NOT NULL,
  calls INTEGER NOT NULL,         -- all but the refused
  cost_nanos INTEGER NOT NULL,
  input_tokens INTEGER NOT NULL,
  cached_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  PRIMARY KEY (target_id, role, step, model)
);
CREATE INDEX call_totals_by_run ON call_totals (run_id);

CREATE TRIGGER call_added AFTER INSERT ON calls BEGIN
  INSERT INTO call_totals VALUES (
    new.run_id, new.target_id, new.role, new.step, new.model,
    new.state != 'refused', new.cost_nanos, new.input_tokens, new.cached_tokens, new.output_tokens
  ) ON CONFLICT (target_id, role, step, model) DO UPDATE SET
    calls = calls + excluded.calls,
    cost_nanos = cost_nanos + excluded.cost_nanos,
    input_tokens = input_tokens + excluded.input_tokens,
    cached_tokens = cached_tokens + excluded.cached_tokens,
    output_tokens = output_tokens + excluded.output_tokens;
END;

CREATE TRIGGER call_settled AFTER UPDATE ON calls BEGIN
  UPDATE call_totals SET
    calls = calls + (new.state != 'refused') - (old.state != 'refused'),
    cost_nanos = cost_nanos + new.cost_nanos - old.cost_nanos,
    input_tokens = input_tokens + new.input_tokens - old.input_tokens,
    cached_tokens = cached_tokens + new.cached_tokens - old.cached_tokens,
    output_tokens = output_tokens + new.output_tokens - old.output_tokens
  WHERE (target_id, role, step, model) = (new.target_id, new.role, new.step, new.model);
END;
`;
