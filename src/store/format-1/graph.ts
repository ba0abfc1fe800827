/** Goals, sketches and attempts, shared by all runs through the goals' keys. */
export const GRAPH = `
CREATE TABLE goals (
  key TEXT PRIMARY KEY,
  name TEXT NOT NULL,             -- as first met
  statement TEXT NOT NULL,
  header TEXT NOT NULL,
  preamble TEXT NOT NULL,
  informal TEXT,
  negation_key TEXT,              -- the goal is false if this one has a row in lemmas
  counterexample TEXT,
  attempts INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL
);
CREATE INDEX goals_by_name ON goals (name);
CREATE INDEX goals_by_statement ON goals (statement);

CREATE TABLE attempts (
  id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES runs,
  target_id INTEGER NOT NULL REFERENCES targets,
  goal_key TEXT NOT NULL REFERENCES goals,
  call_id INTEGER REFERENCES calls,
  parent_id INTEGER REFERENCES attempts,  -- the attempt that this one repairs
  hint_id INTEGER REFERENCES hints,
  role TEXT NOT NULL,             -- a model's role, or automation, salvage, cache, assembly or user
  step TEXT NOT NULL,
  digest TEXT,                    -- a hash of all that a rejection depends on, so that it is not checked twice
  verdict TEXT NOT NULL,
  failure_kind TEXT,
  text TEXT NOT NULL,
  message TEXT,
  errors TEXT NOT NULL DEFAULT '[]',  -- JSON: Lean's diagnostics, by line of text
  seconds REAL NOT NULL,
  created_at TEXT NOT NULL
);
CREATE INDEX attempts_by_goal ON attempts (goal_key);
CREATE INDEX attempts_by_target ON attempts (target_id);
CREATE INDEX attempts_by_call ON attempts (call_id) WHERE call_id IS NOT NULL;
CREATE INDEX attempts_by_digest ON attempts (digest) WHERE digest IS NOT NULL;
CREATE INDEX proofs_by_goal ON attempts (goal_key) WHERE verdict = 'proof';

CREATE TRIGGER count_attempt AFTER INSERT ON attempts BEGIN
  UPDATE goals SET attempts = attempts + 1 WHERE key = new.goal_key AND new.role NOT IN ('cache', 'assembly');
  UPDATE targets SET attempts = attempts + 1 WHERE id = new.target_id;
END;

CREATE TABLE sketches (
  id INTEGER PRIMARY KEY,
  goal_key TEXT NOT NULL REFERENCES goals,
  attempt_id INTEGER NOT NULL REFERENCES attempts,
  parent_id INTEGER REFERENCES sketches,
  role TEXT NOT NULL,             -- those of its attempt
  step TEXT NOT NULL,
  text TEXT NOT NULL,
  draft TEXT,                     -- the text with the proofs found so far, below its file's context
  state TEXT NOT NULL DEFAULT 'alive',  -- alive, solved or dead
  death TEXT,                     -- why
  review TEXT,                    -- the reviewer's words; empty for no opinion, null before one was asked
  elo REAL,
  visits INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL
);
CREATE INDEX sketches_by_goal ON sketches (goal_key);

CREATE TABLE holes (
  sketch_id INTEGER NOT NULL REFERENCES sketches,
  position INTEGER NOT NULL,
  goal_key TEXT NOT NULL REFERENCES goals,
  name TEXT NOT NULL,
  needed INTEGER NOT NULL,
  assumed INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (sketch_id, position)
);
CREATE INDEX holes_by_goal ON holes (goal_key);

-- Goals that the server has verified. Only the judge's word, in targets, means proved.
CREATE TABLE lemmas (
  goal_key TEXT PRIMARY KEY REFERENCES goals,
  target_id INTEGER NOT NULL REFERENCES targets,  -- where it was found
  attempt_id INTEGER REFERENCES attempts,
  proof TEXT NOT NULL,            -- self-contained above that target
  assumes TEXT NOT NULL DEFAULT '[]',  -- JSON: the neighbours that it cites, which were proved in that run
  found_by TEXT NOT NULL,
  times_reused INTEGER NOT NULL DEFAULT 0,
  cost_nanos INTEGER NOT NULL,
  solved_at TEXT NOT NULL
);
CREATE INDEX lemmas_by_target ON lemmas (target_id);

CREATE TABLE reuses (
  goal_key TEXT NOT NULL REFERENCES goals,
  target_id INTEGER NOT NULL REFERENCES targets,
  PRIMARY KEY (goal_key, target_id)
);

CREATE TABLE lessons (
  id INTEGER PRIMARY KEY,
  goal_key TEXT NOT NULL REFERENCES goals,
  text TEXT NOT NULL,
  created_at TEXT NOT NULL
);
CREATE INDEX lessons_by_goal ON lessons (goal_key);

-- A strategist's ideas for a goal.
CREATE TABLE hints (
  id INTEGER PRIMARY KEY,
  goal_key TEXT NOT NULL REFERENCES goals,
  text TEXT NOT NULL,
  tries INTEGER NOT NULL DEFAULT 0,
  wins INTEGER NOT NULL DEFAULT 0,
  UNIQUE (goal_key, text)
);

-- The values that models have given to a target's answer slots.
CREATE TABLE answers (
  id INTEGER PRIMARY KEY,
  question_key TEXT NOT NULL REFERENCES goals,  -- the goal with its slots empty
  answers TEXT NOT NULL,          -- JSON
  UNIQUE (question_key, answers)
);

-- What each tactic and each step of the search has given so far.
CREATE TABLE yields (
  name TEXT PRIMARY KEY,
  tries INTEGER NOT NULL,
  wins INTEGER NOT NULL,
  dollars REAL NOT NULL
);

-- One row for each sketch in a rater's comparison.
CREATE TABLE rankings (
  call_id INTEGER NOT NULL REFERENCES calls,
  sketch_id INTEGER NOT NULL REFERENCES sketches,
  place INTEGER NOT NULL,
  critique TEXT,
  PRIMARY KEY (call_id, sketch_id)
);
CREATE INDEX rankings_by_sketch ON rankings (sketch_id);
`;
