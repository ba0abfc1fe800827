/** What the rules of a search did, for tuning them. `Event` in `Prove/Auto/Base/Trace.lean`. */
export interface TraceEvent {
  /** The search met a goal, asked a rule for its moves, or ran tactics. */
  kind: "goal" | "propose" | "run";
  rule: string;
  /** The goal or the tactics. */
  text: string;
  /** Tactics may fail, and anything may run out of heartbeats. A rule that throws or writes no Lean is broken. */
  outcome: "done" | "failed" | "exhausted" | "broken";
  error: string | null;
  ms: number;
}
