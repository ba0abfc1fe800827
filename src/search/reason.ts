import { count, duration } from "../format.ts";
import type { Limit } from "./job.ts";
import type { Node } from "./node.ts";

const LIMITS: Record<Exclude<Limit, "timeout" | object>, string> = {
  budget: "The budget is spent (--budget).",
  "target-budget": "Its budget is spent (--target-budget).",
  "max-calls": "Its model calls are used up (--max-calls).",
  provider: "The provider stopped the model's calls.",
  "plan-only": "Stopped at a checked blueprint (--plan-only).",
};

const NAMED_LEMMAS = 5;

/** Which limit ended the search of a target, and what is left. */
export function whyOpen(root: Node): string {
  const living = root.branches.filter(({ alive, stored }) => alive && stored.step !== "automation");
  const branch = living.findLast(({ tried }) => tried) ?? living.findLast(({ isPlan }) => isPlan) ?? living[0];
  if (!branch) return limitOf(root);
  const names = branch.left.map(({ goal }) => goal.name);
  const listed = [...names.slice(0, NAMED_LEMMAS), ...(names.length > NAMED_LEMMAS ? ["…"] : [])].join(", ");
  return `${limitOf(root)} Left: ${names.length} of ${count(branch.needed.length, "lemma")} (${listed}).`;
}

function limitOf({ job, staleCalls }: Node): string {
  const { limit, options, batch, task } = job;
  if (limit instanceof Object) return `The plan was refused. ${limit.refusedPlan}`;
  if (limit && limit !== "timeout") return LIMITS[limit];
  // Automation stops itself just short of the limit.
  if (job.secondsLeft < (batch.services.model ? 0 : options.timeoutSeconds / 10) || limit) {
    return `The time limit of ${duration(options.timeoutSeconds)} is reached (--timeout).`;
  }
  if (task.focus.length > 0) return "Only the lemmas named by --theorem were worked on.";
  if (!batch.services.model)
    return options.auto ? "Automation found no proof." : "Automation is off, and no model is set.";
  if (staleCalls >= options.patience) return `The model's last ${count(staleCalls, "call")} brought nothing new.`;
  return "The limit on replanning is reached (search.replans).";
}
