/** Paid work as rows that outlive their run. */
export const EPISODES = `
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
  hints INTEGER NOT NULL DEFAULT 0,     -- how many of the user's it had
  is_fresh INTEGER NOT NULL DEFAULT 0,  -- whether it gave Lean a new text
  sketch_id INTEGER REFERENCES sketches,  -- the plan whose lemmas are paid for from here on
  outcome TEXT                    -- null while it runs, and after a kill
);
CREATE INDEX episodes_by_goal ON episodes (goal_key);
CREATE INDEX episodes_by_target ON episodes (target_id);

ALTER TABLE conversations ADD COLUMN episode_id INTEGER REFERENCES episodes;
CREATE INDEX conversations_by_episode ON conversations (episode_id);
CREATE INDEX conversations_by_call ON conversations (call_id);
CREATE INDEX transcripts_by_parent ON transcripts (parent_id) WHERE parent_id IS NOT NULL;

-- Each conversation of format 2 becomes an episode. One that was not over goes on in the next run.
INSERT INTO episodes (id, run_id, target_id, group_key, goal_key, kind, allowance, turns, calls, dollars, hints, outcome)
SELECT conversations.id, run_id, target_id, coalesce(targets.goal_key, conversations.goal_key), conversations.goal_key,
       CASE state ->> '$.brief.step'
         WHEN 'blueprint' THEN 'plan' WHEN 'negation' THEN 'disprove' WHEN 'evolution' THEN 'mutate' ELSE 'prove' END,
       max(6, state ->> 'calls'), state ->> 'calls', state ->> 'calls',
       (state ->> 'calls') * coalesce((SELECT total(cost_nanos) / 1e9 / sum(calls) FROM call_totals
                                       WHERE call_totals.target_id = targets.id), 0),
       json_array_length(state, '$.hints'), iif(state ->> 'over', 'stalled', 'cut')
FROM conversations JOIN targets ON targets.id = target_id
WHERE iif(json_valid(state), state ->> 'calls', NULL) IS NOT NULL;

UPDATE conversations SET episode_id = id, state = json_set(state, '$.meter', json(
  '{"idle":0,"lookedUp":0,"lemmas":0,"fewestErrors":null,"fewestLinesLeft":null,"holes":null,"leastSize":null,"seen":[]}'))
WHERE id IN (SELECT id FROM episodes);

-- A rater's guess at a target's chance. Null if it was asked and gave none.
CREATE TABLE forecasts (
  goal_key TEXT PRIMARY KEY REFERENCES goals,
  chance REAL
);
`;
