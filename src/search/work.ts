import type { Role } from "../model/model.ts";
import type { Progress } from "../store/graph/progress.ts";
import type { Effort, LocalGoal, TargetSearch } from "./target/state.ts";

/** One piece of work that the scheduler can start: a stage, a turn of a conversation, an assembly or a judgement. */
export interface Work {
  target: TargetSearch;
  /** With `name`, it tells one piece from another. */
  subject: object;
  name: string;
  /** Free work starts at once, paid work when the scheduler finds it worth the money, and background work when Lean is free. */
  kind: "free" | "paid" | "background" | "judge";
  /** It is cancelled when this goal is settled, is no longer needed, or gets less than `effort`. */
  local?: LocalGoal;
  effort?: Effort;
  step?: Progress["step"];
  /** What paid work is expected to buy. */
  call?: { role: Role; calls: number };
  /** Background work that others now wait for. It no longer gives way. */
  isAwaited?: boolean;
  run(signal: AbortSignal): Promise<void>;
}
