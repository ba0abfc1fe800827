-- The store as it is today, for reading. migrations.ts makes it, and test/store/views.test.ts keeps the two alike.
-- Times are ISO 8601 in UTC.

-- ====================================================================================================
-- Runs, files and targets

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
  updated_at TEXT NOT NULL,       -- every two seconds while going
  folder TEXT,                    -- where it was started; null for the first release
  waiting_for TEXT,               -- what keeps it from calling its model
  waiting_since TEXT,
  provider_error TEXT
);
CREATE INDEX runs_by_signature ON runs (signature);

-- The files that a run was given, also those that it never loaded.
CREATE TABLE inputs (
  run_id INTEGER NOT NULL REFERENCES runs,
  path TEXT NOT NULL,
  location TEXT NOT NULL,
  PRIMARY KEY (run_id, location)
);

-- A file in one run.
CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES runs,
  path TEXT NOT NULL,             -- as shown to the user
  location TEXT NOT NULL DEFAULT '',  -- its real, absolute path
  text TEXT,                      -- as Lean reads it
  spans TEXT NOT NULL DEFAULT '[]',  -- JSON: name, start and end in text of every target, chosen or not
  edits TEXT NOT NULL DEFAULT '[]',  -- JSON: the edits of text that give the judged solved copy
  error TEXT,                     -- why it could not be loaded
  solution_path TEXT,
  lean_version TEXT,
  dependencies TEXT,              -- JSON: the commit of each
  digest TEXT,                    -- of its row in loads
  UNIQUE (run_id, path)
);
CREATE INDEX files_by_location ON files (location);

-- Each state in which Lean has read a file.
CREATE TABLE loads (
  location TEXT NOT NULL,
  digest TEXT NOT NULL,           -- of the file's text, Lean, the imports and the options
  origin TEXT NOT NULL,           -- a digest of its text before --in-place put any proof into it
  written TEXT,                   -- a digest of the text that --in-place wrote over this one
  imports TEXT REFERENCES import_sets,
  verdicts TEXT NOT NULL DEFAULT '{}',  -- JSON: what the judge has accepted, also for targets that were not chosen
  layout TEXT,                    -- JSON: its commands and what its definitions mean; null from earlier formats
  PRIMARY KEY (location, digest)
);

-- Many files have the same imports.
CREATE TABLE import_sets (
  digest TEXT PRIMARY KEY,
  origins TEXT NOT NULL           -- JSON: the path and the origin of each editable import, and of the settings
);

-- A target in one run.
CREATE TABLE targets (
  id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES runs,
  file_id INTEGER NOT NULL REFERENCES files,
  name TEXT NOT NULL,
  kind TEXT NOT NULL DEFAULT 'theorem',
  line INTEGER NOT NULL,
  statement TEXT NOT NULL,
  docstring TEXT,
  hints TEXT NOT NULL DEFAULT '[]',  -- JSON: texts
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

  -- Written at the load, or by the judge.
  untidied TEXT,                  -- the finding's text before it was tidied
  digest TEXT,                    -- of the load that the status holds for
  attributes TEXT NOT NULL DEFAULT '',
  subjects TEXT NOT NULL DEFAULT '[]',  -- JSON: the user's definitions under its statement
  assumes TEXT NOT NULL DEFAULT '[]',  -- JSON: the user's sorrys that the judged proof rests on
  UNIQUE (file_id, name)
);
CREATE INDEX targets_by_run ON targets (run_id);
CREATE INDEX targets_by_name ON targets (name);
CREATE INDEX targets_by_digest ON targets (digest);
CREATE INDEX targets_by_status ON targets (run_id, status);

-- The audit's doubts about a statement. targets.warnings has their messages too.
CREATE TABLE findings (
  id INTEGER PRIMARY KEY,
  target_id INTEGER NOT NULL REFERENCES targets,
  kind TEXT NOT NULL,
  message TEXT NOT NULL,
  certain INTEGER NOT NULL,       -- 1 if Lean has checked the evidence
  UNIQUE (target_id, message)
);

-- What --list needs to answer without Lean.
CREATE TABLE outlines (
  location TEXT PRIMARY KEY,      -- the file's real, absolute path
  outline TEXT NOT NULL,          -- JSON: its targets, or why its imports could not be built
  seal TEXT NOT NULL              -- a digest of outline, with all that Lean made it from
);

-- Tells the texts that runs wrote to --out from a person's edits.
CREATE TABLE copy_writes (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL,             -- of a solved copy or a plan, from the store's folder
  text_digest TEXT,               -- null for a removal
  input_digest TEXT NOT NULL,     -- as targets.digest
  read_at INTEGER NOT NULL        -- when the writer read that input, in milliseconds since 1970
);
CREATE INDEX copy_writes_by_path ON copy_writes (path);

-- What a person tells a run. A row outlives the run.
CREATE TABLE commands (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,             -- hint, plan, pause, resume or drop for a goal; budget or stop for a run
  location TEXT,                  -- the file and the target that the goal is, or serves
  target TEXT,
  goal_key TEXT,                  -- of a lemma; null for the target itself
  run_id INTEGER REFERENCES runs,  -- null for a budget that waits for the next run
  text TEXT,                      -- the hint, the plan or the dollars
  outcome TEXT,                   -- what came of a plan, or that a stop was obeyed
  created_at TEXT NOT NULL
);

-- ====================================================================================================
-- The proof graph, which all runs share through the goals' keys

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
  created_at TEXT NOT NULL,
  definitions TEXT NOT NULL DEFAULT '[]'  -- JSON: the user's definitions under its statement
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
  created_at TEXT NOT NULL,
  cause TEXT                      -- why it is dead, as a tag
);
CREATE INDEX sketches_by_goal ON sketches (goal_key);
CREATE INDEX evolved_sketches ON sketches (id) WHERE elo IS NOT NULL OR parent_id IS NOT NULL;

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
CREATE INDEX holes_by_name ON holes (name);

-- A goal can have several: one may rest on a user's sorry, or hold only in the file that it came from.
CREATE TABLE proofs (
  id INTEGER PRIMARY KEY,
  goal_key TEXT NOT NULL REFERENCES goals,
  text TEXT NOT NULL,
  assumes TEXT NOT NULL DEFAULT '[]',  -- JSON: the user's sorrys and axioms that it rests on
  assumed TEXT NOT NULL DEFAULT '[]',  -- JSON: the lemmas that a person's plan assumes
  role TEXT NOT NULL
);
CREATE INDEX proofs_of_goal ON proofs (goal_key);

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
CREATE INDEX lemmas_by_cost ON lemmas (cost_nanos);
CREATE INDEX lemmas_by_reuse ON lemmas (times_reused);
CREATE INDEX lemmas_by_attempt ON lemmas (attempt_id);

-- The names by which a file's lemmas are cited.
CREATE TABLE lemma_names (
  id INTEGER PRIMARY KEY,
  location TEXT NOT NULL,         -- of the file
  target TEXT NOT NULL,
  name TEXT NOT NULL,
  goal_key TEXT NOT NULL REFERENCES goals,
  header TEXT NOT NULL,
  preamble TEXT NOT NULL,
  UNIQUE (location, target, name)
);
CREATE INDEX lemma_names_by_goal ON lemma_names (goal_key);

-- The names that lemmas have in solved copies, where those differ.
CREATE TABLE written_names (
  goal_key TEXT NOT NULL REFERENCES goals,
  location TEXT NOT NULL,
  target TEXT NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (location, target, name)
);
CREATE INDEX written_names_by_goal ON written_names (goal_key);

-- What models have added. A later row of the same name revises an earlier one.
CREATE TABLE definitions (
  id INTEGER PRIMARY KEY,
  location TEXT NOT NULL,
  name TEXT NOT NULL,
  code TEXT NOT NULL,
  preamble TEXT NOT NULL
) STRICT;
CREATE INDEX definitions_by_location ON definitions (location);

CREATE TABLE reuses (
  goal_key TEXT NOT NULL REFERENCES goals,
  target_id INTEGER NOT NULL REFERENCES targets,
  PRIMARY KEY (goal_key, target_id)
);

-- The values that models have given to a target's answer slots.
CREATE TABLE answers (
  id INTEGER PRIMARY KEY,
  question_key TEXT NOT NULL REFERENCES goals,  -- the goal with its slots empty
  answers TEXT NOT NULL,          -- JSON
  UNIQUE (question_key, answers)
);

-- Code for several targets, with a row for each target until Lean has checked its part.
CREATE TABLE unchecked_parts (
  id INTEGER PRIMARY KEY,
  goal_key TEXT NOT NULL,
  code TEXT NOT NULL,
  share TEXT NOT NULL
) STRICT;
CREATE INDEX unchecked_parts_by_goal ON unchecked_parts (goal_key);

-- What automation has come to on each request.
CREATE TABLE automation_passes (
  digest TEXT PRIMARY KEY,        -- of the request, its file, the imports and our Lean code
  allowed REAL NOT NULL,          -- the seconds that it had
  spent REAL NOT NULL,
  result TEXT NOT NULL            -- JSON: a candidate, or null
) STRICT, WITHOUT ROWID;

-- ====================================================================================================
-- Paid work

CREATE TABLE episodes (
  id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES runs,
  target_id INTEGER NOT NULL REFERENCES targets,  -- the row that pays
  group_key TEXT NOT NULL,        -- the key of the group's first goal
  goal_key TEXT NOT NULL REFERENCES goals,
  in_proof INTEGER NOT NULL DEFAULT 0,  -- 1 for a hole in the user's own proof, which can have its target's key
  parent_id INTEGER,              -- the episode whose plan has this goal as a lemma
  kind TEXT NOT NULL,             -- prove, plan, disprove or mutate
  allowance REAL NOT NULL,        -- in turns: a call is one, or less if it only looks something up
  turns REAL NOT NULL DEFAULT 0,
  calls INTEGER NOT NULL DEFAULT 0,
  dollars REAL NOT NULL DEFAULT 0,
  hints INTEGER NOT NULL DEFAULT 0,  -- how many of the user's it had
  is_fresh INTEGER NOT NULL DEFAULT 0,  -- whether it gave Lean a new text
  sketch_id INTEGER REFERENCES sketches,  -- the plan whose lemmas are paid for from here on
  outcome TEXT,                   -- null while it runs, and after a kill
  after_call INTEGER              -- the last call before it began
);
CREATE INDEX episodes_by_goal ON episodes (goal_key);
CREATE INDEX episodes_by_target ON episodes (target_id);
CREATE INDEX episodes_by_group ON episodes (group_key);
CREATE INDEX episodes_by_sketch ON episodes (sketch_id) WHERE sketch_id IS NOT NULL;

CREATE TABLE conversations (
  id INTEGER PRIMARY KEY,
  target_id INTEGER NOT NULL REFERENCES targets,
  goal_key TEXT NOT NULL REFERENCES goals,
  call_id INTEGER REFERENCES calls,  -- its messages are this call's prompt and reply,
  messages TEXT NOT NULL,         -- JSON: and then these
  state TEXT NOT NULL,            -- JSON
  episode_id INTEGER REFERENCES episodes
);
CREATE INDEX conversations_by_goal ON conversations (target_id, goal_key);
CREATE INDEX conversations_by_episode ON conversations (episode_id);
CREATE INDEX conversations_by_call ON conversations (call_id);

-- The ledger. A call is written before it is sent, and its reply before it is checked.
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
CREATE INDEX transcripts_by_parent ON transcripts (parent_id) WHERE parent_id IS NOT NULL;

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

-- A rater's guess at a target's chance. Null if it was asked and gave none.
CREATE TABLE forecasts (
  goal_key TEXT PRIMARY KEY REFERENCES goals,
  chance REAL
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

-- What each tactic and each step of the search has given so far.
CREATE TABLE yields (
  name TEXT PRIMARY KEY,
  tries INTEGER NOT NULL,
  wins INTEGER NOT NULL,
  dollars REAL NOT NULL
);

-- ====================================================================================================
-- Totals, which triggers keep so that no reader needs a scan. They leave out the calls in flight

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

CREATE TABLE run_verdicts (
  run_id INTEGER NOT NULL,
  verdict TEXT NOT NULL,
  failure_kind TEXT NOT NULL,     -- empty for none
  attempts INTEGER NOT NULL,
  PRIMARY KEY (run_id, verdict, failure_kind)
) WITHOUT ROWID;

-- What a run had used when it verified its first lemma, its second, and so on.
CREATE TABLE run_progress (
  run_id INTEGER NOT NULL,
  lemmas INTEGER NOT NULL,
  cost_nanos INTEGER NOT NULL,
  seconds REAL NOT NULL,
  PRIMARY KEY (run_id, lemmas)
) WITHOUT ROWID;

CREATE TRIGGER count_attempt AFTER INSERT ON attempts BEGIN
  UPDATE goals SET attempts = attempts + 1 WHERE key = new.goal_key AND new.role NOT IN ('cache', 'assembly');
  UPDATE targets SET attempts = attempts + 1 WHERE id = new.target_id;
END;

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

CREATE TRIGGER verdict_added AFTER INSERT ON attempts BEGIN
  INSERT INTO run_verdicts VALUES (new.run_id, new.verdict, coalesce(new.failure_kind, ''), 1)
  ON CONFLICT (run_id, verdict, failure_kind) DO UPDATE SET attempts = attempts + 1;
END;

CREATE TRIGGER lemma_reused AFTER INSERT ON reuses BEGIN
  UPDATE lemmas SET times_reused = times_reused + 1 WHERE goal_key = new.goal_key;
END;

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

CREATE TRIGGER call_settled AFTER UPDATE ON calls BEGIN
  UPDATE call_totals SET
    calls = calls + (new.state != 'refused') - (old.state != 'refused'),
    cost_nanos = cost_nanos + iif(new.state = 'sent', 0, new.cost_nanos) - iif(old.state = 'sent', 0, old.cost_nanos),
    input_tokens = input_tokens + new.input_tokens - old.input_tokens,
    cached_tokens = cached_tokens + new.cached_tokens - old.cached_tokens,
    output_tokens = output_tokens + new.output_tokens - old.output_tokens
  WHERE (target_id, role, step, model) = (new.target_id, new.role, new.step, new.model);
END;

CREATE TRIGGER progress_made AFTER INSERT ON lemmas BEGIN
  INSERT INTO run_progress
  SELECT runs.id,
         (SELECT coalesce(max(lemmas), 0) + 1 FROM run_progress WHERE run_id = runs.id),
         (SELECT total(cost_nanos) FROM run_spending WHERE run_id = runs.id),
         runs.seconds + max(0, coalesce(julianday(new.solved_at) - julianday(runs.updated_at), 0) * 86400)
  FROM targets JOIN runs ON runs.id = targets.run_id WHERE targets.id = new.target_id;
END;

-- ====================================================================================================
-- The public views, as docs/sql.md describes them

CREATE VIEW solved_lemmas AS
SELECT goals.name, goals.statement, lemmas.proof, files.path AS file, lemmas.found_by, goals.attempts,
       lemmas.cost_nanos / 1e9 AS cost_usd, lemmas.times_reused, lemmas.solved_at
FROM lemmas
JOIN goals ON goals.key = lemmas.goal_key
JOIN targets ON targets.id = lemmas.target_id
JOIN files ON files.id = targets.file_id;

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

CREATE VIEW run_costs AS
SELECT run_id, role, model, sum(calls) AS calls, sum(input_tokens) AS input_tokens,
       sum(cached_tokens) AS cached_tokens, sum(output_tokens) AS output_tokens, sum(cost_nanos) / 1e9 AS cost_usd
FROM (SELECT run_id, role, model, calls, input_tokens, cached_tokens, output_tokens, cost_nanos FROM run_spending
      UNION ALL
      SELECT run_id, role, model, 0, 0, 0, 0, cost_nanos FROM calls WHERE state = 'sent')
GROUP BY run_id, role, model;

CREATE VIEW target_results AS
SELECT targets.run_id, files.path AS file, targets.name, targets.status, targets.reason,
       (SELECT total(cost_nanos) FROM calls WHERE target_id = targets.id) / 1e9 AS cost_usd,
       (SELECT coalesce(sum(calls), 0) FROM call_totals WHERE target_id = targets.id) AS model_calls,
       targets.seconds
FROM targets
JOIN files ON files.id = targets.file_id;
