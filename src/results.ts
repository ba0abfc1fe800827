/** What a run reports, as `--json` and the library give it. It imports nothing, so a caller needs no other types. */

export type Status = "proved" | "disproved" | "conditional" | "open" | "blocked" | "error";

/** Whether the judge has accepted a text for the target: a proof, a disproof or a conditional proof. */
export function isAccepted(status: Status | undefined): boolean {
  return status === "proved" || status === "disproved" || status === "conditional";
}

export type Stopped = "finished" | "budget" | "deadline" | "interrupted" | "provider";

/** A doubt about a statement. */
export interface Doubt {
  /** What sort of doubt it is, such as `counterexample` or `junk-value`. */
  kind: string;
  /** A sentence for a person, with Lean terms in backticks. */
  message: string;
  /** Whether Lean has checked the evidence. */
  certain: boolean;
}

export interface TargetResult {
  file: string;
  name: string;
  line: number;
  status: Status;
  /** What is left of an open target, what a conditional one rests on, or the counterexample to a false one. */
  reason: string | null;
  /** The path of the solved copy that holds its proof. */
  solution: string | null;
  answer: string | null;
  lemmas: number;
  cached: boolean;
  statement: string;
  axioms: string[];
  /** The messages of the audit's findings. */
  warnings: string[];
  costUsd: number;
  modelCalls: number;
  leanChecks: number;
  seconds: number;
}

/** A target that is being searched. */
export interface Activity {
  file: string;
  name: string;
  step: string;
  lemmasSolved: number;
  lemmasTotal: number;
  attempts: number;
  costUsd: number;
  seconds: number;
}

export interface FileFault {
  file: string;
  message: string;
}

/** What the name of a model begins with if it is the user's coding agent, whose calls have no price. */
export const AGENT_PREFIX = "agent: ";

export interface RunTotals {
  costUsd: number;
  modelCalls: number;
  /** Those of them that a coding agent made, which `costUsd` leaves out. */
  unpricedCalls: number;
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  leanChecks: number;
  remoteChecks: number;
}

export interface RunResult extends RunTotals {
  id: number;
  stopped: Stopped;
  /** What all runs of the store have cost, this one included. */
  allRunsUsd: number;
  checker: "full" | "partial" | "core";
  seconds: number;
}

/** Figures count the run across its resumes. */
export interface Result {
  run: RunResult;
  targets: TargetResult[];
  /** The files that could not be loaded at all. */
  errors: FileFault[];
}

export type Progress =
  /** A line for a person: the plan at the start, an installation, an outage. */
  | { kind: "notice"; message: string }
  | { kind: "loading"; loaded: number; files: number }
  /** A target has been settled or left. A conditional one comes again if it is proved later. */
  | { kind: "target"; target: TargetResult }
  /** Twice a second while the search goes on. */
  | {
      kind: "working";
      targets: number;
      active: Activity[];
      costUsd: number;
      /** For the calls in flight, beside what is spent. */
      reservedUsd: number;
      modelCalls: number;
      unpricedCalls: number;
      seconds: number;
    };
