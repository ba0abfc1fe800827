/** The text of a target's finding before it was tidied. Null if it was not. */
export const TIDYING = `
ALTER TABLE targets ADD COLUMN untidied TEXT;
`;
