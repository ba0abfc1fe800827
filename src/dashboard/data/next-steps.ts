import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { asArgument, offer, parseCommand } from "../../config/command.ts";
import { realPath } from "../../real-path.ts";
import type { Database } from "../../store/database.ts";
import { firstRow } from "../../store/rows.ts";
import { type Blueprint, lemmasLeft } from "./blueprint.ts";

export interface Command {
  purpose: string;
  command: string;
}

/** The store is the one being read, and a server's stored address lacks its password. */
const NEVER_REPEATED = ["--db", "--redis"];
/** These chose what to work on. Hints are stored with their targets. Every other flag, and so every limit, is repeated. */
const CHOICES = ["--theorem", "--tagged", "--hint", "--plan", "--plan-only"];

/** Commands that take an open goal further, with the settings and the limits of the run that left it. */
export function waysOn(db: Database, targetId: number, name: string, blueprint: Blueprint | null): Command[] {
  const { runId, path, location } = firstRow<{ runId: number; path: string; location: string }>(
    db,
    "SELECT run_id AS runId, path, location FROM files WHERE id = (SELECT file_id FROM targets WHERE id = @targetId)",
    { targetId },
  )!;
  const { folder, flags, hasModel } = invocationOf(db, runId);
  const file = asArgument(existsSync(location) && realPath(resolve(folder, path)) !== location ? location : path);
  const settings = [...(hasModel ? [] : [["--model", "MODEL"]]), ...flags.filter(([flag]) => !CHOICES.includes(flag!))];
  const goOn = (goal: string, ...more: string[]): string =>
    offer([file, "--theorem", goal, ...settings.flat(), ...more], db.name, folder);

  const commands = [
    { purpose: hasModel ? "Go on from here" : "Go on with a model", command: goOn(name) },
    { purpose: "Write an informal proof or advice into hint.md, then", command: goOn(name, "--hint", "hint.md") },
  ];
  const stuck = lemmasLeft(blueprint).find(({ state }) => state === "unsolved");
  if (stuck) commands.push({ purpose: "Work on one lemma only", command: goOn(stuck.name) });
  if (blueprint && blueprint.sketchId !== null) {
    // In FILE:NAME, a French quote is taken for the start of the name.
    const plan = offer(["plan", file.includes("«") ? name : `${file}:${name}`], db.name, folder);
    commands.push({
      purpose: "Write out the plan, edit it, and hand it back",
      command: `${plan} > plan.lean\n${goOn(name, "--plan", "plan.lean")}`,
    });
  }
  return commands;
}

/** The command that resumes a run, or starts one like it. */
export function commandToRepeat(db: Database, runId: number): string {
  const { folder, patterns, flags, typedBudget } = invocationOf(db, runId);
  // Only the same flags resume a run.
  const typed = flags.flatMap((flag) => (flag[0] === "--budget" ? (typedBudget ?? []) : flag));
  return offer([...patterns, ...typed], db.name, folder);
}

interface Invocation {
  folder: string;
  patterns: string[];
  /** With the cap that the run had, wherever that was set. */
  flags: string[][];
  typedBudget: string[] | undefined;
  hasModel: boolean;
}

function invocationOf(db: Database, runId: number): Invocation {
  // Through `main`, because a narrowed report hides the command, which names other targets.
  const run = firstRow<{ command: string; model: string | null; budgetUsd: number; folder: string | null }>(
    db,
    `SELECT command, model, budget_usd AS budgetUsd,
            coalesce(folder, (SELECT substr(location, 1, length(location) - length(path) - 1) FROM files
                              WHERE run_id = @runId AND substr(location, -length(path) - 1) = '/' || path)) AS folder
     FROM main.runs WHERE id = @runId`,
    { runId },
  )!;
  const { patterns, flags: typed } = parseCommand(run.command);
  const typedBudget = typed.find(([flag]) => flag === "--budget");
  const budget = run.model === null ? typedBudget : ["--budget", String(run.budgetUsd)];
  const others = typed.filter((flag) => flag !== typedBudget && !NEVER_REPEATED.includes(flag[0]!));
  const modelFirst = others.toSorted(([a], [b]) => Number(b === "--model") - Number(a === "--model"));
  return {
    // A project that has moved is taken to be here.
    folder: run.folder && existsSync(run.folder) ? run.folder : process.cwd(),
    patterns,
    flags: budget ? [...modelFirst, budget] : modelFirst,
    typedBudget,
    hasModel: run.model !== null,
  };
}
