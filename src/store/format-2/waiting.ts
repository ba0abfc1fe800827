/** What `status` and the dashboard say about the providers. Each column is null while there is nothing to say. */
export const WAITING = `
ALTER TABLE runs ADD COLUMN waiting_for TEXT;
ALTER TABLE runs ADD COLUMN waiting_since TEXT;
ALTER TABLE runs ADD COLUMN provider_error TEXT;
`;
