import type { Checker, Environment } from "../lean/checker.ts";
import type { Finding, Source, Target, Verdict } from "../lean/protocol.ts";
import type { Model } from "../model/model.ts";
import type { Database } from "../store/database.ts";

/** One target, as a run hands it to the search. */
export interface Task {
  /** Its row in `targets`. */
  id: number;
  source: Source;
  target: Target;
  environment: Environment;
  tactics: string[];
  hints: string[];
  /** A person's blueprint to start from. */
  plan: string | null;
  /** The keys of the stored lemmas that `--theorem` aims at. Empty for the whole target. */
  focus: string[];
  /** An earlier run has found a proof or a disproof, which will most likely stand again. */
  foundBefore: boolean;
}

/** How the search reports to the run. */
export interface Referee {
  /** Whether the task is still unsettled once the judge has heard what earlier runs found for its file. */
  start(task: Task): Promise<boolean>;
  /** Puts a finding before the judge. Unless the target is then proved or disproved, its search may go on. */
  submit(task: Task, finding: Finding): Promise<Verdict>;
  /** Whether the judge has proved the target of this name in the task's file, in this run or an earlier one. */
  isProved(task: Task, name: string): boolean;
  /** A doubt about the statement that came out of the search. */
  warn(task: Task, warning: string): void;
  /** The search of this target is over. `reason` says which limit ended it and what is left, if it is not settled. */
  finish(task: Task, reason: string | null): void;
}

/** All that the search touches. It has no input or output of its own, so a seed repeats it. */
export interface Services {
  db: Database;
  runId: number;
  checker: Checker;
  /** Of the checker's own code. A stored rejection holds only for the release that gave it. */
  release: string;
  model: Model | null;
  referee: Referee;
  /** Milliseconds since 1970. */
  now: () => number;
  /** From 0 up to 1. */
  random: () => number;
  signal: AbortSignal;
}
