/** What automation has come to on each request, so that the next night does not spend its hours again. */
export const PASSES = `
CREATE TABLE automation_passes (
  digest  TEXT PRIMARY KEY,  -- of the request, its file, the imports and our Lean code
  allowed REAL NOT NULL,     -- the seconds that it had
  spent   REAL NOT NULL,
  result  TEXT NOT NULL      -- JSON: a candidate, or null
) STRICT, WITHOUT ROWID;
`;
