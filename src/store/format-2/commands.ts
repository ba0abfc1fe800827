/** What a person tells a run. A row outlives the run, and a kill. */
export const COMMANDS = `
CREATE TABLE commands (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,             -- hint, plan, pause, resume or drop for a goal; budget or stop for a run
  location TEXT,                  -- the file and the target that the goal is, or serves
  target TEXT,
  goal_key TEXT,                  -- of a lemma; null for the target itself
  run_id INTEGER REFERENCES runs, -- null for a budget that waits for the next run
  text TEXT,                      -- the hint, the plan or the dollars
  outcome TEXT,                   -- what came of a plan, or that a stop was obeyed
  created_at TEXT NOT NULL
);
`;
