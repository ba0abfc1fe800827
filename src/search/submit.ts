/** Between the search and the judge, whose verdict alone settles a target. */

import { isAccepted } from "../results.ts";
import type { Stage } from "./job.ts";
import type { Node } from "./node.ts";
import type { Proof } from "./proof.ts";
import { accept } from "./record.ts";

/** Returns the judge's objection, if it has one. */
export async function submit(
  { job, refutation }: Node,
  { text, answers, assumed, role }: Proof,
): Promise<string | null> {
  const { task, batch, spent } = job;
  const cached = Number(role === "cache" && spent.calls === 0);
  job.report({ cached, counterexample: refutation?.counterexample ?? null });
  job.letOthersOn();
  const kind = refutation ? "disproof" : "proof";
  const verdict = await batch.services.referee.submit(task, { target: task.target.name, kind, text, answers, assumed });
  return isAccepted(verdict.status) ? null : (verdict.reason ?? verdict.status);
}

/** Waits for the targets that a fallback rests on, since it becomes a proof if they are proved. */
export async function hearNeighbours(root: Node, stage: Stage): Promise<void> {
  const { job, fallback } = root;
  if (!fallback || !root.open) return;
  // The wait may outlast the run, and then a conditional result is better than none.
  if (stage === "done") void root.once(fallback.text, () => job.batch.detach(submit(root, fallback)));
  await job.awaitNeighbours(fallback.assumes, stage);
  const { subject } = root;
  if (subject.open && subject.fallback) accept(subject, subject.fallback);
}
