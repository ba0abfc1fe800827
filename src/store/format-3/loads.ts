/** What readers need in order to tell what holds now, and to cut a file without Lean. schema.sql explains the columns. */
export const LOADS = `
CREATE TABLE loads (
  location TEXT NOT NULL,
  digest TEXT NOT NULL,
  origin TEXT NOT NULL,
  written TEXT,
  imports TEXT REFERENCES import_sets,
  verdicts TEXT NOT NULL DEFAULT '{}',
  layout TEXT,
  PRIMARY KEY (location, digest)
);

CREATE TABLE import_sets (
  digest TEXT PRIMARY KEY,
  origins TEXT NOT NULL
);

CREATE TABLE inputs (
  run_id INTEGER NOT NULL REFERENCES runs,
  path TEXT NOT NULL,
  location TEXT NOT NULL,
  PRIMARY KEY (run_id, location)
);

CREATE TABLE written_names (
  goal_key TEXT NOT NULL REFERENCES goals,
  location TEXT NOT NULL,
  target TEXT NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (location, target, name)
);
CREATE INDEX written_names_by_goal ON written_names (goal_key);

ALTER TABLE files ADD COLUMN digest TEXT;
ALTER TABLE targets ADD COLUMN attributes TEXT NOT NULL DEFAULT '';
ALTER TABLE targets ADD COLUMN subjects TEXT NOT NULL DEFAULT '[]';
ALTER TABLE targets ADD COLUMN assumes TEXT NOT NULL DEFAULT '[]';
ALTER TABLE goals ADD COLUMN definitions TEXT NOT NULL DEFAULT '[]';
ALTER TABLE episodes ADD COLUMN after_call INTEGER;
CREATE INDEX episodes_by_group ON episodes (group_key);
CREATE INDEX episodes_by_sketch ON episodes (sketch_id) WHERE sketch_id IS NOT NULL;
CREATE INDEX lemma_names_by_goal ON lemma_names (goal_key);
CREATE INDEX lemmas_by_attempt ON lemmas (attempt_id);
CREATE INDEX holes_by_name ON holes (name);

-- Of earlier formats only the text is known.
UPDATE files SET digest = digest_of_text(text) WHERE text IS NOT NULL;
UPDATE targets SET digest = (SELECT digest FROM files WHERE id = file_id);
INSERT INTO loads (location, digest, origin) SELECT DISTINCT location, digest, digest FROM files WHERE text IS NOT NULL;
`;
