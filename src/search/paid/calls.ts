/** The way to the model, and what each call counts against. */
import type { Answer } from "../../agent/state.ts";
import type { Call, Message, Reply, Role } from "../../model/model.ts";
import { saveEpisode } from "../episodes/history.ts";
import { graceAfter } from "../target/clock.ts";
import { isSettled } from "../target/goals.ts";
import { sketchesOf, waitsForSiblings } from "../target/sketches.ts";
import type { LocalGoal, Shift } from "../target/state.ts";
import { countTime, limitOf, secondsLeft, stopPaying } from "../target/target.ts";

export const OPINION_DIFFICULTY = 0.1;
const LESSONS_COUNTED = 6;

/** From 0 to 1. Each conversation that failed on the goal, in any run, has left a lesson. */
export function difficultyOf({ target, goal }: LocalGoal): number {
  return 1 - 0.65 ** Math.min(target.search.graph.goal(goal.key).lessons.length, LESSONS_COUNTED);
}

export function mayCallModel(local: LocalGoal): boolean {
  const { target } = local;
  if (!target.search.model || limitOf(target) || target.halted) return false;
  return !isSettled(local) && !sketchesOf(local).some(waitsForSiblings);
}

export async function ask(
  { local, episode, signal }: Shift,
  call: Pick<Call, "role" | "step" | "messages" | "tools" | "difficulty">,
): Promise<Reply> {
  const { target } = local;
  const { search, task, controller } = target;
  const goal = { key: local.goal.key, name: (local.partOf ?? local).goal.name };
  const limits = { seconds: secondsLeft(target) + graceAfter(search.options.timeoutSeconds), signal };
  const reply = await search.model!.ask({ ...call, ...limits, goal, targetId: task.id, cacheKey: task.source.path });
  controller.signal.throwIfAborted();
  if (reply.kind !== "reply") return reply;
  search.unaffordable = 0;
  search.read.add(reply.callId);
  for (const spent of [episode, target.spent, search.spent]) {
    spent.calls++;
    spent.dollars += reply.costUsd;
  }
  countTime(target, reply.seconds);
  return reply;
}

export function deny({ target }: LocalGoal, limit: Extract<Reply, { kind: "denied" }>["limit"]): void {
  if (limit !== "cancelled") stopPaying(target, limit);
}

/** A single call to a role that writes no Lean for the graph. Null if the provider takes no such prompt. */
export async function opinion(
  shift: Shift,
  call: { role: Role; step: string; messages: Message[] },
): Promise<Answer | "denied" | null> {
  const { local, episode } = shift;
  if (!mayCallModel(local)) return "denied";
  const difficulty = call.role === "strategist" ? difficultyOf(local) : OPINION_DIFFICULTY;
  const reply = await ask(shift, { ...call, difficulty });
  if (reply.kind === "denied") {
    deny(local, reply.limit);
    return "denied";
  }
  episode.turns++;
  saveEpisode(local.target, episode);
  return reply.kind === "reply" ? reply : null;
}

export function textOf(reply: Answer | "denied" | null): string {
  return reply && reply !== "denied" ? reply.message.content : "";
}
