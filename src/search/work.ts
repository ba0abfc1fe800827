import type { Episode } from "../store/episodes.ts";
import type { Progress } from "../store/graph/progress.ts";
import type { Effort, LocalGoal, TargetSearch } from "./target/state.ts";

/** One piece of work that the scheduler can start: a stage, an episode, an assembly or a judgement. */
export interface Work {
  target: TargetSearch;
  /** With `name`, it tells one piece from another. */
  subject: object;
  name: string;
  /** Free work starts at once, paid work when the policy chooses it, and background work when Lean is free. */
  kind: "free" | "paid" | "background" | "judge";
  /** It is cancelled when this goal is settled, is no longer needed, or gets less than `effort`. */
  local?: LocalGoal;
  effort?: Effort;
  step?: Progress["step"];
  /** That of paid work. */
  episode?: Episode;
  /** A long pass of automation, which waits for its turn. */
  isLong?: boolean;
  /** Background work that others now wait for. It no longer gives way. */
  isAwaited?: boolean;
  run(signal: AbortSignal): Promise<void>;
}

export function givesWay({ kind, isAwaited }: Work): boolean {
  return kind === "background" && !isAwaited;
}
