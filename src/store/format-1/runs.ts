/** Runs and their targets. Times are ISO 8601 in UTC. */
export const RUNS = `
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  command TEXT NOT NULL,          -- as typed, without secrets
  signature TEXT NOT NULL,        -- equal for commands that resume each other
  model TEXT,
  budget_usd REAL NOT NULL,
  checker TEXT NOT NULL DEFAULT 'full',
  stopped TEXT,                   -- null while going, and after a kill
  seconds REAL NOT NULL DEFAULT 0,
  started_at TEXT NOT NULL,
  updated_at TEXT NOT NULL        -- every two seconds while going
);
CREATE INDEX runs_by_signature ON runs (signature);

CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES runs,
  path TEXT NOT NULL,             -- as shown to the user
  location TEXT NOT NULL DEFAULT '',  -- its real, absolute path
  text TEXT,                      -- as Lean reads it
  spans TEXT NOT NULL DEFAULT '[]',   -- JSON: name, start and end in text of every target, chosen or not
  edits TEXT NOT NULL DEFAULT '[]',   -- JSON: the edits of text that give the judged solved copy
  error TEXT,                     -- why it could not be loaded
  solution_path TEXT,
  lean_version TEXT,
  dependencies TEXT,              -- JSON: the commit of each
  UNIQUE (run_id, path)
);
CREATE INDEX files_by_location ON files (location);

CREATE TABLE targets (
  id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES runs,
  file_id INTEGER NOT NULL REFERENCES files,
  name TEXT NOT NULL,
  kind TEXT NOT NULL DEFAULT 'theorem',
  line INTEGER NOT NULL,
  statement TEXT NOT NULL,
  docstring TEXT,
  hints TEXT NOT NULL DEFAULT '[]',     -- JSON: texts
  warnings TEXT NOT NULL DEFAULT '[]',

  -- Written after the judge has spoken.
  status TEXT NOT NULL DEFAULT 'open',
  reason TEXT,
  answer TEXT,
  axioms TEXT NOT NULL DEFAULT '[]',
  finding TEXT,                   -- JSON: the Finding that was judged
  settled_at TEXT,

  -- Written by the search as it goes.
  goal_key TEXT,
  step TEXT,                      -- cache, automation, direct, blueprint or evolution; null when idle
  counterexample TEXT,
  cached INTEGER NOT NULL DEFAULT 0,
  lemmas_solved INTEGER NOT NULL DEFAULT 0,
  lemmas_total INTEGER NOT NULL DEFAULT 0,
  attempts INTEGER NOT NULL DEFAULT 0,
  lean_checks INTEGER NOT NULL DEFAULT 0,
  remote_checks INTEGER NOT NULL DEFAULT 0,
  breadth INTEGER NOT NULL DEFAULT 0,
  depth INTEGER NOT NULL DEFAULT 0,
  seconds REAL NOT NULL DEFAULT 0,
  UNIQUE (file_id, name)
);
CREATE INDEX targets_by_run ON targets (run_id);
CREATE INDEX targets_by_name ON targets (name);
`;
