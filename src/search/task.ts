/** What the search is given. It has no input or output of its own, so a seed repeats it. */
import type { Checker, Environment } from "../lean/checker.ts";
import type { Finding, Source, Target } from "../lean/protocol.ts";
import type { Model } from "../model/model.ts";
import type { Database } from "../store/database.ts";
import type { GraphEvent } from "../store/graph/events.ts";
import type { StoredGraph } from "./graph/stored-graph.ts";

/** One target, as a run hands it to the search. */
export interface Task {
  /** Its row in `targets`. */
  id: number;
  source: Source;
  target: Target;
  /** All the targets of its file. */
  neighbours: Target[];
  environment: Environment;
  tactics: string[];
  hints: string[];
  /** A person's blueprint to start from. */
  plan: string | null;
  /** The keys of the stored lemmas that `--theorem` aims at. Empty for the whole target. */
  focus: string[];
}

/** The targets of a run. The search takes the next one when it has room, so files are loaded as they are needed. */
export interface Tasks extends AsyncIterator<Task> {
  /** Whether targets may follow that no run has tried yet. Expensive work waits for their first calls. */
  readonly expectsNew: boolean;
}

export type Submission =
  | { kind: "accepted" }
  | { kind: "rejected"; reason: string }
  /** The judge was killed or ran out of time, which says nothing about the proof. */
  | { kind: "no-verdict"; reason: string };

/** The judge's side of a run. Only its verdict settles a target. */
export interface Verifier {
  submit(task: Task, finding: Finding): Promise<Submission>;
  /** Of one of the user's `sorry`s that the task's proof rests on. It is pending while this run may still prove it. */
  statusOf(task: Task, name: string): "proved" | "pending" | "unproved";
  /** Calls `listener` whenever one of those may have changed. */
  onChange(listener: () => void): void;
  /** The search of this target is over. `reason` says which limit ended it and what is left, if it is not settled. */
  finish(task: Task, reason: string | null): void;
}

export interface Services {
  db: Database;
  runId: number;
  checker: Pick<Checker, "request">;
  /** How many targets use Lean at a time. */
  leanSlots: number;
  /** Of the checker's own code. A stored rejection holds only for the release that gave it. */
  release: string;
  model: Model | null;
  /** What the user allows each target, for the prompts. The model enforces it. */
  caps: { dollars: number; calls: number };
  verifier: Verifier;
  /** Milliseconds since 1970. */
  now: () => number;
  /** From 0 up to 1. */
  random: () => number;
  /** Ends the search at once. */
  signal: AbortSignal;
  /** Ends the search for new proofs. What has been found is still assembled and judged. */
  deadline: AbortSignal;
  onEvent?: (event: GraphEvent, graph: StoredGraph) => void;
}
