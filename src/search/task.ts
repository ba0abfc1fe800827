import type { Environment } from "../lean/checker.ts";
import type { Finding, Source, Target, Verdict } from "../lean/protocol.ts";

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
}

/** How the search reports to the run. */
export interface Referee {
  /** Puts a finding before the judge. Unless the target is then proved or disproved, its search may go on. */
  submit(task: Task, finding: Finding): Promise<Verdict>;
  /** The search of this target is over. `reason` says which limit ended it and what is left, if it is not settled. */
  finish(task: Task, reason: string | null): void;
}
