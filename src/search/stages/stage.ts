import type { Progress } from "../../store/graph/progress.ts";
import type { Effort, LocalGoal } from "../target/state.ts";

/** One way to work on a goal with no model. The scheduler runs the first stage that is due, and counts it when it has finished. */
export interface Stage {
  /** Stages with one name share their count. */
  name: string;
  /** What the display shows. */
  step: NonNullable<Progress["step"]>;
  /** The least effort at which a goal gets it. */
  effort: Effort;
  /** It waits for no other stage, and still runs after the deadline. */
  immediate?: true;
  /** It waits until every target has had the short stages. With a model, it then runs beside the episodes. */
  isLong?: true;
  /** A goal's negation gets it too. */
  onNegation?: true;
  /** In a team it also runs during a conversation, which then does not pay for a corollary. */
  onNewLemmas?: boolean;
  /** `runs` is how often it has finished on this goal. */
  isDue(local: LocalGoal, runs: number): boolean;
  /** `signal` aborts when the goal is no longer worked on. */
  run(local: LocalGoal, signal: AbortSignal): Promise<void> | void;
}
