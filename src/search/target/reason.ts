/** Why a target is left open, in words. */
import { count, duration } from "../../format.ts";
import { isExhausted } from "../episodes/prospects.ts";
import { status } from "./goals.ts";
import { holdOn } from "./commands.ts";
import {
  ASSEMBLY_TRIES,
  isAlive,
  isFunded,
  isPlan,
  leftOf,
  neededBy,
  nodeOf,
  shownAmong,
  sketchesOf,
} from "./sketches.ts";
import type { Halt, Limit, LocalGoal, TargetSearch } from "./state.ts";
import { limitOf, secondsLeft } from "./target.ts";

const LIMITS: Record<Exclude<Limit, "timeout">, string> = {
  budget: "The budget is spent (--budget).",
  "target-budget": "Its budget is spent (--target-budget).",
  "max-calls": "Its model calls are used up (--max-calls).",
  declined: "The model's provider declines to work on it, for reasons of policy.",
  crashed: "The agent keeps failing on it.",
  provider: "The provider stopped the model's calls.",
  "plan-only": "Stopped at a checked blueprint (--plan-only).",
};

const NAMED_LEMMAS = 5;

/** Null for a target that has its result, and nothing to be said beside it. */
export function reasonOf(target: TargetSearch, halt = target.halted): string | null {
  const { root } = target;
  const hasResult = root !== null && status(root) !== "open";
  if (hasResult && (!halt || target.halted?.kind === "stopped")) return null;
  return halt ? worded(halt) : whyOpen(root!);
}

function worded(halt: Halt): string {
  switch (halt.kind) {
    case "stopped":
      return "The run was stopped.";
    case "outdated":
      return "An edit has changed what it says.";
    case "paused":
      return `\`${halt.name}\` is paused (steer --resume).`;
    case "unopened":
      return `Lean could not open it: ${halt.why}`;
    case "plan-refused":
      return `The plan was refused. ${halt.why}`;
    case "proofs-refused":
      return `The judge refused the proof: ${halt.why}`;
    case "unjudged":
      return `A ${halt.found} was found and is stored, and the next run judges it again. ${halt.why}`;
  }
}

/** Which limit ended the search of a target, and what is left. */
function whyOpen(root: LocalGoal): string {
  if (holdOn(root) === "dropped") return "It was dropped (steer --resume).";
  const living = sketchesOf(root).filter((sketch) => isAlive(sketch) && nodeOf(sketch).step !== "automation");
  if (living.some(({ abortedAssemblies }) => abortedAssemblies >= ASSEMBLY_TRIES)) {
    return "All its lemmas are proved, but Lean hit a limit as it put them together. The next run tries again (search.check-seconds).";
  }
  const sketch = shownAmong(living) ?? living.findLast(isFunded) ?? living.findLast(isPlan) ?? living[0];
  if (!sketch) return cause(root);
  const names = leftOf(sketch).map(({ goal }) => goal.name);
  const listed = [...names.slice(0, NAMED_LEMMAS), ...(names.length > NAMED_LEMMAS ? ["…"] : [])].join(", ");
  return `${cause(root)} Left: ${names.length} of ${count(neededBy(sketch).length, "lemma")} (${listed}).`;
}

function cause(root: LocalGoal): string {
  const { target } = root;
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
  return isExhausted(root)
    ? "The model's last calls brought nothing new (search.patience)."
    : "Nothing is left to try.";
}
