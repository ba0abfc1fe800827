/** Tells the texts that runs wrote to `--out` from a person's edits. */
export const COPIES = `
CREATE TABLE copy_writes (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL,             -- of a solved copy or a plan, from the store's folder
  text_digest TEXT,               -- null for a removal
  input_digest TEXT NOT NULL,     -- as targets.digest
  read_at INTEGER NOT NULL        -- when the writer read that input, in milliseconds since 1970
);
CREATE INDEX copy_writes_by_path ON copy_writes (path);
`;
