import type { Role } from "../../model/model.ts";
import type { Progress } from "../../store/graph/progress.ts";
import type { Effort, LocalGoal } from "../target/state.ts";

/** One way to work on a goal. The scheduler runs the first stage that is due, and counts it when it has finished. */
export interface Stage {
  /** Stages with one name share their count. */
  name: string;
  /** What the display shows. */
  step: NonNullable<Progress["step"]>;
  /** The least effort at which a goal gets it. From `direct` on, it is due only while a model may be called. */
  effort: Effort;
  /** The role that it calls itself. Most stages only start conversations. */
  role?: Role;
  /** It waits for no other stage, and still runs after the deadline. */
  immediate?: true;
  /** With a model, it runs beside the later stages and gives way to their checks. */
  background?: true;
  /** A goal's negation gets it too. */
  onNegation?: true;
  /** `runs` is how often it has finished on this goal. */
  isDue(local: LocalGoal, runs: number): boolean;
  /** `signal` aborts when the goal is no longer worked on. */
  run(local: LocalGoal, signal: AbortSignal): Promise<void> | void;
}
