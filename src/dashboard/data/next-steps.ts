import { shellWord } from "../../format.ts";
import type { Database } from "../../store/database.ts";
import { firstRow } from "../../store/rows.ts";
import { type Blueprint, lemmasLeft } from "./blueprint.ts";

export interface Command {
  purpose: string;
  command: string;
}

/** Commands that take an open goal further, with the store and the model of the run that left it. */
export function waysOn(db: Database, targetId: number, name: string, blueprint: Blueprint | null): Command[] {
  const { file, command, model } = firstRow<{ file: string; command: string; model: string | null }>(
    db,
    `SELECT path AS file, command, model FROM targets
     JOIN files ON files.id = file_id JOIN runs ON runs.id = targets.run_id WHERE targets.id = @targetId`,
    { targetId },
  )!;
  const store = flagsOf(command, "db");
  const models = model === null ? " --model MODEL" : flagsOf(command, "model|base-url|price");
  const goOn = (goal: string): string => `prove ${shellWord(file)} --theorem ${shellWord(goal)}${models}${store}`;
  const commands = [
    { purpose: model === null ? "Go on with a model" : "Go on from here", command: goOn(name) },
    { purpose: "Give it an informal proof or advice", command: `${goOn(name)} --hint hint.md` },
  ];
  if (!blueprint) return commands;

  const stuck = lemmasLeft(blueprint).find(({ state }) => state === "unsolved");
  return [
    ...commands,
    ...(stuck ? [{ purpose: "Work on one lemma only", command: goOn(stuck.name) }] : []),
    {
      purpose: "Write out the plan, edit it, and hand it back",
      command: `prove plan ${shellWord(`${file}:${name}`)}${store} > plan.lean\n${goOn(name)} --plan plan.lean`,
    },
  ];
}

/** Some flags of a stored command line, each with its value and a space before it. */
function flagsOf(command: string, names: string): string {
  return command.match(new RegExp(String.raw` --(?:${names}) (?:'[^']*'|\\'|[^\s'])+`, "g"))?.join("") ?? "";
}
