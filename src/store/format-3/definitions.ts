/** The definitions that models have added for a file's targets. A later row of the same name revises an earlier one. */
export const DEFINITIONS = `
CREATE TABLE definitions (
  id       INTEGER PRIMARY KEY,
  location TEXT NOT NULL,
  name     TEXT NOT NULL,
  code     TEXT NOT NULL,
  preamble TEXT NOT NULL
) STRICT;
CREATE INDEX definitions_by_location ON definitions (location);
`;
