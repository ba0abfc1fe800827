/** Code for several targets, with a row for each target until Lean has checked its part. `share` is JSON. */
export const PARTS = `
CREATE TABLE unchecked_parts (
  id       INTEGER PRIMARY KEY,
  goal_key TEXT NOT NULL,
  code     TEXT NOT NULL,
  share    TEXT NOT NULL
) STRICT;
CREATE INDEX unchecked_parts_by_goal ON unchecked_parts (goal_key);
`;
