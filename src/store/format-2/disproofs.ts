const DOUBT =
  "An earlier release disproved it without the section variables that it may use. The next run on its file decides.";

/**
 * Format 1 refuted examples and definitions without the hypotheses of their section, so those results are reopened.
 * A migration has no Lean to ask, so it errs towards reopening. The finding stays, and the next run judges it again.
 */
export const DISPROOFS = `
UPDATE targets SET status = 'open', reason = '${DOUBT}', settled_at = NULL, axioms = '[]'
WHERE status = 'disproved'
  AND (SELECT coalesce(instr(text, 'variable'), 1) FROM files WHERE id = targets.file_id) > 0
  AND NOT EXISTS (
    SELECT 1 FROM (
      SELECT replace(CAST(substr(CAST(text AS BLOB), (value ->> 'start') + 1, (value ->> 'end') - (value ->> 'start'))
                          AS TEXT), char(10), ' ') AS command
      FROM files, json_each(iif(json_valid(spans), spans, '[]'))
      WHERE files.id = targets.file_id AND value ->> 'name' = targets.name
    )
    WHERE (instr(command, 'theorem ') OR instr(command, 'lemma '))
      AND NOT (targets.name GLOB 'example@*' OR instr(command, 'def ') OR instr(command, 'abbrev ')
               OR instr(command, 'opaque ') OR instr(command, 'instance '))
  );
`;
