/** The way to the model: a turn from the scheduler, then calls within it. */

import type { Call, Message, Reply, Role } from "../model/model.ts";
import { lessonsOf } from "../store/graph/goals.ts";
import type { Node } from "./node.ts";
import { type Bid, progressPerDollar } from "./scheduler.ts";

export type Answer = Extract<Reply, { kind: "reply" }>;

/** Before any call has been paid for, one is expected to cost this share of its reservation. */
const EXPECTED_SHARE = 0.5;

const OPINION_DIFFICULTY = 0.1;

/** From 0 to 1. Each episode that failed on the goal, in any run, has left a lesson. */
export function difficultyOf({ job, goal }: Node): number {
  return 1 - 0.65 ** lessonsOf(job.db, goal.key).length;
}

/** Does `work`, which makes about `calls` calls, when the scheduler finds that worth the money. */
export function inTurn(node: Node, role: Role, calls: number, work: () => Promise<void>): Promise<void> {
  const { job, lineage } = node;
  const { scheduler, services, spent } = job.batch;
  const reservation = services.model?.reservationUsd(role) ?? 0;
  const bid = (): Bid => {
    const usual = spent.calls > 0 ? spent.dollars / spent.calls : reservation * EXPECTED_SHARE;
    const perCall = (job.spent.dollars + usual) / (job.spent.calls + 1);
    const left = job.progress.lemmasTotal - job.progress.lemmasSolved;
    const idle = (node.idleCalls + (lineage[0]?.idleCalls ?? 0)) / 2;
    return { cheap: job.inCheapPass, value: progressPerDollar(idle, left, perCall), dollars: calls * perCall };
  };
  return node.payable ? scheduler.turn(bid, node.signal, work) : Promise.resolve();
}

/** One call, within a turn. Null if nothing can be bought, or if the target has ended meanwhile. */
export async function ask(
  node: Node,
  call: Pick<Call, "role" | "step" | "messages" | "difficulty">,
): Promise<Answer | "overflow" | null> {
  const { job, goal, signal } = node;
  const { batch } = job;
  if (!node.payable || !batch.services.model) return null;
  const about = { targetId: job.task.id, goal: { key: goal.key, name: (node.position.partOf ?? node).goal.name } };
  const asked = batch.services.model.ask({ ...call, ...about, seconds: job.secondsLeft, signal });
  batch.calls.add(asked);
  const reply = await asked.finally(() => batch.calls.delete(asked));
  if (job.signal.aborted) return null;
  node.staleCalls++;
  if (reply.kind === "denied") {
    if (reply.limit !== "cancelled") job.stop(reply.limit);
    return null;
  }
  for (const each of node.lineage) each.idleCalls++;
  if (reply.kind !== "reply") return "overflow";
  batch.taken.add(reply.callId);
  for (const spent of [job.spent, batch.spent]) {
    spent.calls++;
    spent.dollars += reply.costUsd;
  }
  if (node.lineage[0]?.position.negates) job.spent.negationCalls++;
  job.countTime(reply.seconds);
  job.report();
  return reply;
}

/** A single call to a role that writes no Lean for the graph. */
export async function opinion(node: Node, role: Role, step: string, messages: Message[]): Promise<Answer | null> {
  let answer: Answer | null = null;
  const difficulty = role === "strategist" ? difficultyOf(node) : OPINION_DIFFICULTY;
  await inTurn(node, role, 1, async () => {
    const reply = await ask(node, { role, step, messages, difficulty });
    if (reply !== "overflow") answer = reply;
  });
  return answer;
}
