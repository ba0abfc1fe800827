/** The store as a source of candidates. It is not trusted: whatever it holds is checked like any other text. */

import { idOf, readReply } from "../agents/reply.ts";
import { unusedReplies } from "../store/calls.ts";
import { proofsOf } from "../store/graph/attempts.ts";
import { versionsOf } from "../store/graph/goals.ts";
import type { StoredSketch } from "../store/graph/sketches.ts";
import { attempt, offer, type Trial } from "./attempt.ts";
import type { Branch } from "./branch.ts";
import type { Node } from "./node.ts";
import { onAbort } from "../signals.ts";

const WRITERS = ["proposer", "expert", "decomposer"];

/** Tries the stored proofs of the goal, also those from before an upgrade. Returns the ones that no longer hold. */
export async function recallProofs(node: Node): Promise<Trial[]> {
  const { db } = node.job;
  const broken: Trial[] = [];
  if (!node.open) return broken;
  for (const text of versionsOf(db, node.goal).flatMap((key) => proofsOf(db, key))) {
    if (!node.open) break;
    const trial = await attempt(node, text, { role: "cache", step: "cache" });
    if (trial.failure) broken.push(trial);
  }
  return broken;
}

/** Checks the replies that were paid for by a run, or for a branch, that ended before they were read. */
export async function recallReplies(node: Node): Promise<void> {
  const { db, batch } = node.job;
  if (!node.open) return;
  for (const { callId, role, step, message } of unusedReplies(db, node.goal.key)) {
    if (!node.open || !WRITERS.includes(role) || batch.taken.has(callId)) continue;
    const { code } = readReply(message.content, idOf(node.goal));
    if (code) await offer(node, code, { role, step, callId });
  }
}

/** Settles the node as soon as its goal is proved anywhere else. */
export function listen(node: Node): void {
  const { batch } = node.job;
  const hear = (prover: Node): void => {
    // A hole of the user's partial proof can be its whole goal, and then the proof goes up through that sketch.
    const ownHole = prover.goal.key === node.goal.key && prover.lineage.includes(node);
    if (!ownHole) void batch.detach(recallProofs(node));
  };
  batch.proofs.on(node.goal.key, hear);
  onAbort(node.signal, () => batch.proofs.off(node.goal.key, hear));
}

/** The branch of a stored sketch. */
export async function revive(node: Node, { id, text, step }: StoredSketch): Promise<Branch | undefined> {
  const known = node.branches.find(({ stored }) => stored.id === id);
  // Which lemmas are assumed is for the latest plan to say, and not for the marks in an older one.
  return known ?? (await attempt(node, text, { role: "cache", step: step === "plan" ? "blueprint" : step })).branch;
}
