/** The way to the model, and what each call counts against. */
import type { Answer } from "../../agent/state.ts";
import type { Call, Message, Reply, Role } from "../../model/model.ts";
import { descentOf, isSettled, lineageOf } from "../target/goals.ts";
import { sketchesOf, waitsForSiblings } from "../target/sketches.ts";
import type { LocalGoal } from "../target/state.ts";
import { countTime, limitOf, secondsLeft, stopPaying } from "../target/target.ts";

const OPINION_DIFFICULTY = 0.1;
const LESSONS_COUNTED = 6;

/** From 0 to 1. Each conversation that failed on the goal, in any run, has left a lesson. */
export function difficultyOf({ target, goal }: LocalGoal): number {
  return 1 - 0.65 ** Math.min(target.search.graph.goal(goal.key).lessons.length, LESSONS_COUNTED);
}

/** Whether more calls on the goal are unlikely to help. A stuck lemma goes back to the planner. */
export function isStuck(local: LocalGoal): boolean {
  const { lemmaCalls, patience } = local.target.search.options;
  return local.staleCalls >= patience || descentOf(local).some(({ idleCalls }) => idleCalls >= lemmaCalls);
}

export function mayCallModel(local: LocalGoal): boolean {
  const { target } = local;
  if (!target.search.model || limitOf(target) || target.halted) return false;
  return !isSettled(local) && !isStuck(local) && !sketchesOf(local).some(waitsForSiblings);
}

export async function ask(
  local: LocalGoal,
  call: Pick<Call, "role" | "step" | "messages" | "tools" | "difficulty">,
  signal: AbortSignal,
): Promise<Reply> {
  const { target } = local;
  const { search, task, controller } = target;
  const goal = { key: local.goal.key, name: (local.partOf ?? local).goal.name };
  const limits = { seconds: secondsLeft(target), signal };
  const reply = await search.model!.ask({ ...call, ...limits, goal, targetId: task.id, cacheKey: task.source.path });
  controller.signal.throwIfAborted();
  if (reply.kind === "overflow") countCall(local, 1);
  if (reply.kind !== "reply") return reply;
  search.read.add(reply.callId);
  for (const spent of [target.spent, search.spent]) {
    spent.calls++;
    spent.dollars += reply.costUsd;
  }
  if (lineageOf(local)[0]!.negates) target.spent.negationCalls++;
  countTime(target, reply.seconds);
  return reply;
}

export function countCall(local: LocalGoal, weight: number): void {
  local.staleCalls += weight;
  for (const above of lineageOf(local)) above.idleCalls += weight;
}

export function deny({ target }: LocalGoal, limit: Extract<Reply, { kind: "denied" }>["limit"]): void {
  if (limit !== "cancelled") stopPaying(target, limit);
}

/** A single call to a role that writes no Lean for the graph. Null if there is no reply. */
export async function opinion(
  local: LocalGoal,
  call: { role: Role; step: string; messages: Message[] },
  signal: AbortSignal,
): Promise<Answer | null> {
  const difficulty = call.role === "strategist" ? difficultyOf(local) : OPINION_DIFFICULTY;
  const reply = await ask(local, { ...call, difficulty }, signal);
  if (reply.kind === "denied") deny(local, reply.limit);
  if (reply.kind !== "reply") return null;
  countCall(local, 1);
  return reply;
}
