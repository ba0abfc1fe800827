/** The search's side of a run: the targets that it gets, and the judge that it reports to. */
import type { Environment } from "../lean/checker.ts";
import type { Finding, Source, Target } from "../lean/protocol.ts";

/** One target, as a run hands it to the search. */
export interface Task {
  /** Its row in `targets`. */
  id: number;
  source: Source;
  /** The real path of its file. */
  location: string;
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
  /** About how many targets are still to follow. Money is kept for them. */
  readonly toCome: number;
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
  /** The task's file as it was last loaded. Null if an edit has taken its target away. */
  sourceOf(task: Task): Source | null;
  /** Calls `listener` whenever one of those may have changed. */
  onChange(listener: () => void): void;
  /** The search of this target is over. `reason` says which limit ended it and what is left, if it is not settled. */
  finish(task: Task, reason: string | null): void;
}
