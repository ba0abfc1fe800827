/** What `--list` needs to answer without Lean. */
export const OUTLINES = `
CREATE TABLE outlines (
  location TEXT PRIMARY KEY,      -- the file's real, absolute path
  outline TEXT NOT NULL,          -- JSON: its targets, or why its imports could not be built
  seal TEXT NOT NULL              -- a digest of outline, with all that Lean made it from
);

-- Of the file's text, Lean, the imports and the options. The status holds for these.
ALTER TABLE targets ADD COLUMN digest TEXT;
`;
