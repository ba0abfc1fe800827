/** Where a run was started. Its command means the same only there. Null for runs of the first release. */
export const FOLDER = `
ALTER TABLE runs ADD COLUMN folder TEXT;
`;
