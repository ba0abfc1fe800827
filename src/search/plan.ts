import { feedback } from "../agents/feedback.ts";
import { declares } from "../agents/reply.ts";
import { assumedFor, saveAssumed } from "../store/graph/sketches.ts";
import { offer } from "./attempt.ts";
import type { Branch } from "./branch.ts";
import { probe } from "./free.ts";
import type { Node } from "./node.ts";

/**
 * The branch of a person's plan, after the checks that any sketch gets. The plan is for the target, unless `--theorem`
 * aims at a lemma and the plan does not declare the target. A refused plan stops the job, and the lemmas that a plan
 * assumes stay assumed until the next one.
 */
export async function readPlan(node: Node): Promise<Branch | undefined> {
  const { job } = node;
  const { plan, focus, target } = job.task;
  if (!node.open) return undefined;
  if (plan === null || job.overruled.size > 0) {
    for (const key of assumedFor(job.db, node.subject.goal.key)) if (!focus.includes(key)) job.assumed.add(key);
    return undefined;
  }
  if (node.isTarget !== (focus.length === 0 || declares(plan, target.name))) return undefined;
  const trial = await offer(node, plan, { role: "user", step: "plan" });
  if (!trial.failure && !job.signal.aborted) saveAssumed(job.db, trial.node.goal.key, [...job.assumed]);
  if (trial.branch) await probe(trial.branch);
  const refusal = trial.failure ? feedback(trial) : trial.branch?.death;
  if (refusal) job.stop({ refusedPlan: refusal });
  return trial.branch;
}
