/** What becomes of one reply from a role that writes Lean. */

import { PROVE_THE_REST, restsOn, STILL_STUCK } from "../agents/feedback.ts";
import { labelled } from "../agents/markdown.ts";
import type { Reading } from "../agents/reply.ts";
import type { Author } from "../store/graph/attempts.ts";
import { countHint } from "../store/graph/opinions.ts";
import { offer, refuse, type Trial } from "./attempt.ts";
import type { Branch } from "./branch.ts";
import { recallProofs } from "./cache.ts";
import { probe, salvage } from "./free.ts";
import type { Node } from "./node.ts";

/** With more errors than this, automation would hold up the repair and hardly ever make it needless. */
const NEAR_MISS_ERRORS = 2;

export interface Examination {
  trial: Trial;
  /** A sketch that has passed the free tests, and is worth following. */
  plan: Branch | null;
  /** What is wrong with a text that Lean accepted. */
  complaint: string | null;
  /** Why a failing step cannot be repaired: its goal is false. */
  deadEnd: string | null;
}

/** Puts the reply's code before Lean, and does all with the result that costs nothing. */
export async function examine(node: Node, { code, fault, prose }: Reading, author: Author): Promise<Examination> {
  const { db, options } = node.job;
  if (author.hintId && !author.parentId) countHint(db, author.hintId, { tries: 1 });
  (node.position.negates ?? node).suspicion = labelled(prose, "counterexample")?.slice(0, 300) ?? null;
  const trial = code ? await offer(node, code, author) : refuse(node, author, prose, fault ?? "");
  const { branch, repeated, failure, verdict } = trial;
  const stuck = branch !== undefined && node.branches.some((other) => other.tried && leavesTheSame(other, branch));
  if (!repeated && !stuck && verdict !== "refused" && failure !== "wrong_plan") node.staleCalls = 0;
  if (trial.salvage && author.role !== "decomposer") node.wreck = trial;

  // The plain loop takes from the cache, and does no work of its own on holes.
  const plain = options.strategy === "direct";
  if (branch) await (plain ? branch.pursue(recallProofs) : probe(branch));
  const nearMiss = trial.errors.length <= NEAR_MISS_ERRORS;
  const remains = options.auto && !plain && nearMiss ? await salvage(trial) : undefined;
  const stands = branch?.alive && (branch.waitsForSiblings || !(plain || stuck));
  const complaint = node.open ? complaintAbout(trial, plain) : null;
  return { trial, plan: stands ? branch : null, complaint, deadEnd: remains?.death ?? null };
}

/** Under whatever names, and with the same advice on how to prove them. */
function leavesTheSame(a: Branch, b: Branch): boolean {
  const left = (branch: Branch): string =>
    branch.left
      .map(({ goal }) => `${goal.key} ${goal.informal}`)
      .toSorted()
      .join();
  return a.alive && left(a) === left(b);
}

function complaintAbout({ node, failure, branch, assumes }: Trial, plain: boolean): string | null {
  if (failure) return null;
  if (branch?.death) return `${branch.death}\nCorrect the plan, and send it again.`;
  if (branch && !branch.solved) return plain ? PROVE_THE_REST : STILL_STUCK;
  return restsOn(node.job.unproved((branch ? node.fallback?.assumes : assumes) ?? []));
}
