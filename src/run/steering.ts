/** What a person hands the search: hints and a plan. */
import { UsageError } from "../errors.ts";
import type { Target } from "../lean/protocol.ts";
import { readText } from "../files/disk.ts";
import type { Selection } from "./select.ts";
import type { Settings } from "../config/settings.ts";

const MAX_CHARACTERS = 1_000_000;

export interface Advice {
  hints: string[];
  plan: string | null;
}

export interface Steering extends Advice {
  /** The targets that the plan is for. */
  planned: Target[];
}

export function steer(advice: Advice, selection: Selection): Steering {
  const targets = [...selection.keys()].filter(({ kind }) => kind !== "answer");
  return { ...advice, planned: advice.plan === null ? [] : plannedTargets(advice.plan, targets) };
}

export function readAdvice({ hint, plan }: Settings): Advice {
  return { hints: hint.map((path) => read("--hint", path)), plan: plan === undefined ? null : read("--plan", plan) };
}

function read(flag: string, path: string): string {
  const text = readText(path);
  if (text.trim() === "") throw new UsageError(`${flag} ${path} is empty.`);
  if (text.length > MAX_CHARACTERS)
    throw new UsageError(`${flag} ${path} is longer than the limit of ${MAX_CHARACTERS} characters.`);
  return text;
}

/** A plan ends with the theorem that it is for. This only picks the candidate: Lean then reads the plan against it. */
function plannedTargets(plan: string, targets: Target[]): Target[] {
  if (targets.length <= 1) return targets;
  const words = plan.split(/[\s:({[⦃]+/);
  const declared = words.filter((_, index) => ["theorem", "lemma"].includes(words[index - 1] ?? ""));
  for (const word of declared.toReversed()) {
    const fitting = targets.filter(({ name }) => name === word || name.endsWith(`.${word}`));
    if (fitting.length > 0) return fitting;
  }
  throw new UsageError("--plan names none of the targets. Say which it is for with --theorem.");
}
