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
  state TEXT NOT NULL,            -- sent, answered, refused (free) or lost (charged at its reservation)
  cost_nanos INTEGER NOT NULL,    -- billionths of a dollar: the reservation, until usage settles it
  input_tokens INTEGER NOT NULL DEFAULT 0,
  cached_tokens INTEGER NOT NULL DEFAULT 0,
  output_tokens INTEGER NOT NULL DEFAULT 0,
  seconds REAL,
  created_at TEXT NOT NULL
);
CREATE INDEX calls_by_target ON calls (target_id);
CREATE INDEX calls_by_goal ON calls (goal_key);

-- Apart from the ledger, so that sums never read the texts.
CREATE TABLE transcripts (
  call_id INTEGER PRIMARY KEY REFERENCES calls,
  prompt TEXT NOT NULL,           -- JSON: the messages
  reply TEXT                      -- JSON: the message
);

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
`;
