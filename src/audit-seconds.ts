/** The work that the audit's proofs get for a statement, in seconds of a usual core. Lean counts it in heartbeats. */
export const AUDIT_SECONDS = 1;
