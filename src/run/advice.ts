/** What a person hands the search: hints and a plan. */
import { UsageError } from "../errors.ts";
import type { Target } from "../lean/protocol.ts";
import { readText } from "../files/disk.ts";
import type { Checker } from "../lean/checker.ts";
import type { LoadedFile } from "./load.ts";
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

export function readAdvice({ hint, plan }: Settings): Advice {
  return { hints: hint.map((path) => read("--hint", path)), plan: plan === undefined ? null : read("--plan", plan) };
}

function read(flag: string, path: string): string {
  return checkAdvice(`${flag} ${path}`, readText(path));
}

export function checkAdvice(what: string, text: string): string {
  if (text.trim() === "") throw new UsageError(`${what} is empty.`);
  if (text.length > MAX_CHARACTERS)
    throw new UsageError(`${what} is longer than the limit of ${MAX_CHARACTERS} characters.`);
  return text;
}

/** A plan ends with the theorem that it is for. This only picks the candidates: each then checks the plan for itself. */
export async function plannedTargets(
  plan: string,
  files: LoadedFile[],
  selection: Selection,
  lean: Checker,
): Promise<Target[]> {
  const targets = [...selection.keys()].filter(({ kind }) => kind !== "answer");
  if (targets.length <= 1) return targets;
  for (const { source, targets: own } of files) {
    const place = own.find((target) => selection.has(target) && !target.obstacle);
    const read =
      place && (await lean.request("choose", { source, target: place.name, name: "", blocks: [plan], prose: "" }));
    for (const id of read?.ok ? read.result.declared.toReversed() : []) {
      const fitting = targets.filter(({ name }) => name === id || name.endsWith(`.${id}`));
      if (fitting.length > 0) return fitting;
    }
  }
  throw new UsageError("--plan names none of the targets. Say which it is for with --theorem.");
}
