import { feedback } from "../agents/feedback.ts";
import { declares } from "../agents/reply.ts";
import { offer } from "./attempt.ts";
import type { Branch } from "./branch.ts";
import { probe } from "./free.ts";
import type { Node } from "./node.ts";

/**
 * The branch of a person's plan, after the checks that any sketch gets. The plan is for the target, unless `--theorem`
 * aims at a lemma and the plan does not declare the target. A refused plan stops the job.
 */
export async function readPlan(node: Node): Promise<Branch | undefined> {
  const { job } = node;
  const { plan, focus, target } = job.task;
  if (plan === null || !node.open || job.overruled.size > 0) return undefined;
  if (node.isTarget !== (focus.length === 0 || declares(plan, target.name))) return undefined;
  const trial = await offer(node, plan, { role: "user", step: "plan" });
  if (trial.branch) await probe(trial.branch);
  const refusal = trial.failure ? feedback(trial) : trial.branch?.death;
  if (refusal) job.stop({ refusedPlan: refusal });
  return trial.branch;
}
