/** The audit's doubts about a statement. `targets.warnings` goes on holding their messages, which is all that earlier formats had. */
export const FINDINGS = `
CREATE TABLE findings (
  id INTEGER PRIMARY KEY,
  target_id INTEGER NOT NULL REFERENCES targets,
  kind TEXT NOT NULL,
  message TEXT NOT NULL,
  certain INTEGER NOT NULL,       -- 1 if Lean has checked the evidence
  UNIQUE (target_id, message)
);
CREATE INDEX targets_by_digest ON targets (digest);

INSERT OR IGNORE INTO findings (target_id, kind, message, certain)
SELECT targets.id, 'other', value, 0 FROM targets, json_each(iif(json_valid(warnings), warnings, '[]'));
`;
