import { count, duration } from "../../format.ts";
import { holdOn } from "./commands.ts";
import { ASSEMBLY_TRIES, isAlive, isFunded, isPlan, leftOf, neededBy, nodeOf, sketchesOf } from "./sketches.ts";
import type { Limit, LocalGoal } from "./state.ts";
import { limitOf, secondsLeft } from "./target.ts";

const LIMITS: Record<Exclude<Limit, "timeout">, string> = {
  budget: "The budget is spent (--budget).",
  "target-budget": "Its budget is spent (--target-budget).",
  "max-calls": "Its model calls are used up (--max-calls).",
  declined: "The model's provider declines to work on it, for reasons of policy.",
  provider: "The provider stopped the model's calls.",
  "plan-only": "Stopped at a checked blueprint (--plan-only).",
};

const NAMED_LEMMAS = 5;

/** Which limit ended the search of a target, and what is left. */
export function whyOpen(root: LocalGoal): string {
  if (holdOn(root) === "dropped") return "It was dropped (steer --resume).";
  const living = sketchesOf(root).filter((sketch) => isAlive(sketch) && nodeOf(sketch).step !== "automation");
  if (living.some(({ abortedAssemblies }) => abortedAssemblies >= ASSEMBLY_TRIES)) {
    return "All its lemmas are proved, but Lean hit a limit as it put them together. The next run tries again (search.check-seconds).";
  }
  const sketch = living.findLast(isFunded) ?? living.findLast(isPlan) ?? living[0];
  if (!sketch) return cause(root);
  const names = leftOf(sketch).map(({ goal }) => goal.name);
  const listed = [...names.slice(0, NAMED_LEMMAS), ...(names.length > NAMED_LEMMAS ? ["…"] : [])].join(", ");
  return `${cause(root)} Left: ${names.length} of ${count(neededBy(sketch).length, "lemma")} (${listed}).`;
}

function cause({ target, staleCalls }: LocalGoal): string {
  const { options, model } = target.search;
  const limit = limitOf(target);
  if (limit && limit !== "timeout") return LIMITS[limit];
  const fault = !model && target.fault ? `Automation did not finish: ${target.fault} ` : "";
  // Automation stops itself just short of the limit.
  if (limit || (!model && secondsLeft(target) < options.timeoutSeconds / 10)) {
    return `${fault}The time limit of ${duration(options.timeoutSeconds)} is reached (--timeout).`;
  }
  if (target.task.focus.length > 0) return "Only the lemmas named by --theorem were worked on.";
  if (!model)
    return options.auto ? fault.trim() || "Automation found no proof." : "Automation is off, and no model is set.";
  if (staleCalls >= options.patience)
    return `The model's last ${count(Math.floor(staleCalls), "call")} brought nothing new.`;
  return "The limit on replanning is reached (search.replans).";
}
