/** What a person's commands mean for a goal. */
import type { Command } from "../../store/commands.ts";
import type { LocalGoal } from "./state.ts";

/** A command for a lemma holds wherever that lemma is met. Oldest first. */
export function commandsFor(local: LocalGoal): Command[] {
  const { search, task, root } = local.target;
  return search.commands.filter(({ goalKey, location, target }) =>
    goalKey === null
      ? local === root && location === task.location && target === task.target.name
      : goalKey === local.goal.key,
  );
}

export function holdOn(local: LocalGoal): "paused" | "dropped" | null {
  return holdBy(commandsFor(local));
}

export function isDropped(commands: Command[], key: string): boolean {
  return holdBy(commands.filter(({ goalKey }) => goalKey === key)) === "dropped";
}

/** The latest of these commands counts. */
function holdBy(commands: Command[]): "paused" | "dropped" | null {
  const last = commands.findLast(({ kind }) => kind === "pause" || kind === "resume" || kind === "drop");
  return last?.kind === "pause" ? "paused" : last?.kind === "drop" ? "dropped" : null;
}

/** The user's hints for the target, and then those for this goal and the lemmas above it. */
export function hintsFor(lineage: LocalGoal[]): string[] {
  const { task, root } = lineage[0]!.target;
  const commands = [root!, ...lineage].flatMap(commandsFor);
  return [...new Set([...task.hints, ...commands.flatMap(({ kind, text }) => (kind === "hint" ? text! : []))])];
}
