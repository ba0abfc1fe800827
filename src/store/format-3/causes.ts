/** Why a sketch is dead, as a tag beside the words. Earlier formats had only the words. */
export const CAUSES = `
ALTER TABLE sketches ADD COLUMN cause TEXT;

UPDATE sketches SET cause = CASE
  WHEN death LIKE 'The goal was proved%' THEN 'superseded'
  WHEN death LIKE 'The user has dropped%' THEN 'dropped'
  WHEN death LIKE 'The judge refused%' THEN 'refused'
  WHEN death LIKE 'Its proofs do not fit%' THEN 'misfit'
  WHEN death LIKE 'It was among the weakest%' THEN 'weakest'
  WHEN death LIKE 'It no longer checks%' THEN 'outdated'
  ELSE 'refuted' END
WHERE death IS NOT NULL;
`;
