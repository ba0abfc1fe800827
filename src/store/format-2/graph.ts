/** Every proof of a goal, the names by which lemmas are cited, and conversations that can be resumed. */
export const GRAPH = `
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

INSERT INTO proofs (goal_key, text, assumes, role) SELECT goal_key, proof, assumes, found_by FROM lemmas;
INSERT INTO proofs (goal_key, text, role)
SELECT goal_key, text, role FROM attempts
WHERE verdict = 'proof' AND role != 'cache'
  AND text IS NOT (SELECT proof FROM lemmas WHERE lemmas.goal_key = attempts.goal_key)
GROUP BY goal_key, text ORDER BY min(id);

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

REPLACE INTO lemma_names (location, target, name, goal_key, header, preamble)
SELECT files.location, targets.name, goals.name, goals.key, goals.header, goals.preamble
FROM lemmas
JOIN goals ON goals.key = lemmas.goal_key AND goals.name NOT LIKE '%.disproof'
JOIN targets ON targets.id = lemmas.target_id AND targets.goal_key IS NOT goals.key AND targets.name != goals.name
JOIN files ON files.id = targets.file_id
ORDER BY lemmas.solved_at;

CREATE TABLE conversations (
  id INTEGER PRIMARY KEY,
  target_id INTEGER NOT NULL REFERENCES targets,
  goal_key TEXT NOT NULL REFERENCES goals,
  call_id INTEGER REFERENCES calls,  -- its messages are this call's prompt and reply,
  messages TEXT NOT NULL,            -- JSON: and then these
  state TEXT NOT NULL                -- JSON
);
CREATE INDEX conversations_by_goal ON conversations (target_id, goal_key);
`;
