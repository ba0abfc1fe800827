/** The commands that a page or `show` offers for going on. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { asArgument, offer, parseCommand } from "../config/command.ts";
import { dollars } from "../format.ts";
import { realPath } from "../real-path.ts";
import type { Database } from "../store/database.ts";
import { queryFor } from "../store/names.ts";
import { firstRow } from "../store/rows.ts";
import { type Blueprint, type GoalRow, lemmasLeft } from "../store/read/blueprint.ts";
import { describeGoal, type GoalDetail } from "../store/read/goals.ts";
import { describeTarget, type TargetDetail } from "../store/read/target-detail.ts";

export interface Command {
  purpose: string;
  command: string;
}

export type Offering<Detail> = Detail & { commands: Command[] };

/** The store is the one being read, and a server's stored address lacks its password. */
const NEVER_REPEATED = ["--db", "--redis"];
/** These chose what to work on. Hints are stored with their targets. Every other flag, and so every limit, is repeated. */
const CHOICES = ["--theorem", "--tagged", "--hint", "--plan", "--plan-only"];

/** The cap that is offered in place of one that paid for no call. */
const USUAL_BUDGET = 5;
/** A call may well reserve so many dollars. */
const RESERVATION = 0.1;

export function targetWithOffers(db: Database, id: number): Offering<TargetDetail> | undefined {
  const target = describeTarget(db, id);
  return target && { ...target, commands: target.isGone ? [] : offersFor(db, target) };
}

export function goalWithOffers(db: Database, key: string): Offering<GoalDetail> | undefined {
  const goal = describeGoal(db, key);
  if (!goal) return undefined;
  const isSettled = goal.state === "verified" || goal.state === "refuted";
  return { ...goal, commands: isSettled || !goal.serves ? [] : waysOn(db, goal.serves.id, goal, goal.blueprint) };
}

function offersFor(db: Database, { id, name, isAnswer, status, blueprint }: TargetDetail): Command[] {
  if (status === "open") return waysOn(db, id, name, blueprint);
  const { file, ...run } = placeOf(db, id);
  const { folder } = run;
  if (status === "stale") {
    const settings = run.hasModel ? settingsOf(run).settings : flagsWithout(run);
    // A target that was solved in place has no `sorry` to be chosen by.
    const choice = settings.includes("--in-place") ? [] : ["--theorem", name];
    const command = offer([file, ...choice, ...settings], db.name, folder);
    return [{ purpose: "Judge the stored proof again, which is free, and go on if it fails", command }];
  }
  if (isAnswer || (status !== "proved" && status !== "disproved")) return [];
  const command = offer(["bundle", inFile(file, name), "--out", "DIR"], db.name, folder);
  return [{ purpose: "Write it as a Lake project to hand in", command }];
}

/** In FILE:NAME, a French quote is taken for the start of the name. */
function inFile(file: string, name: string): string {
  return file.includes("«") ? name : `${file}:${name}`;
}

/** How the run of a row of `targets` was started, and the argument that names the row's file there. */
function placeOf(db: Database, targetId: number): Invocation & { file: string; location: string } {
  const { runId, path, location } = firstRow<{ runId: number; path: string; location: string }>(
    db,
    "SELECT run_id AS runId, path, location FROM files WHERE id = (SELECT file_id FROM targets WHERE id = @targetId)",
    { targetId },
  )!;
  const run = invocationOf(db, runId);
  const isElsewhere = existsSync(location) && realPath(resolve(run.folder, path)) !== location;
  return { ...run, location, file: asArgument(isElsewhere ? location : path) };
}

function flagsWithout({ flags }: Invocation, ...dropped: string[]): string[] {
  return flags.filter(([flag]) => ![...CHOICES, ...dropped].includes(flag!)).flat();
}

/** A run's flags for going on with a model, without a limit that would end the work before it has begun. */
function settingsOf(run: Invocation): { purpose: string; settings: string[] } {
  const purpose = run.hasModel ? "Go on from here" : "Go on with a model";
  // A free run's time limit was meant for automation alone.
  const without = (...dropped: string[]): string[] =>
    run.hasModel ? flagsWithout(run, ...dropped) : ["--model", "MODEL", ...flagsWithout(run, "--timeout", ...dropped)];
  const low = capTooLow(run);
  if (low === null) return { purpose, settings: without() };
  const cap = Math.max(USUAL_BUDGET, 2 * low);
  return {
    purpose: `${purpose}, with a cap of ${dollars(cap)}: ${dollars(low)} is too little for a call`,
    settings: [...without("--budget", "--target-budget"), "--budget", String(cap)],
  };
}

/** The run's cap, if it could not pay for a call. One that was steered, or that met no model, was never put to the test. */
function capTooLow({
  hasModel,
  typedBudget,
  budgetUsd,
  isSteered,
  stopped,
  calls,
  costUsd,
}: Invocation): number | null {
  const cap = hasModel ? budgetUsd : Number(typedBudget?.[1] ?? Infinity);
  const isUntested = !hasModel || isSteered;
  const isTooLow = isUntested
    ? cap < Math.max(RESERVATION, costUsd / (calls || 1))
    : stopped === "budget" && calls === 0;
  return isTooLow ? cap : null;
}

/** Commands that take an open target or lemma further, with the settings and the limits of the run that left it. */
function waysOn(db: Database, targetId: number, goal: string | GoalRow, blueprint: Blueprint | null): Command[] {
  const { file, location, ...run } = placeOf(db, targetId);
  const { folder } = run;
  const { purpose, settings } = settingsOf(run);
  const name = typeof goal === "string" ? goal : queryFor(db, location, goal);
  const goOn = (query: string, ...more: string[]): string =>
    offer([file, "--theorem", query, ...settings, ...more], db.name, folder);

  const commands = [
    { purpose, command: goOn(name) },
    { purpose: "Write an informal proof or advice into hint.md, then", command: goOn(name, "--hint", "hint.md") },
  ];
  const stuck = lemmasLeft(blueprint).find(({ state }) => state === "unsolved" || state === "ready");
  if (stuck) commands.push({ purpose: "Work on one lemma only", command: goOn(queryFor(db, location, stuck)) });
  if (blueprint && blueprint.sketchId !== null) {
    const plan = offer(["plan", inFile(file, name)], db.name, folder);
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
  budgetUsd: number;
  stopped: string | null;
  calls: number;
  costUsd: number;
  /** Whether a person has changed its cap. */
  isSteered: boolean;
}

function invocationOf(db: Database, runId: number): Invocation {
  // Through `main`, because a narrowed report hides the command, which names other targets.
  const run = firstRow<
    Pick<Invocation, "budgetUsd" | "stopped" | "calls" | "costUsd" | "isSteered"> & {
      command: string;
      model: string | null;
      folder: string | null;
    }
  >(
    db,
    `SELECT command, model, budget_usd AS budgetUsd, stopped,
            (SELECT total(calls) FROM main.run_spending WHERE run_id = @runId) AS calls,
            (SELECT total(cost_nanos) / 1e9 FROM main.run_spending WHERE run_id = @runId) AS costUsd,
            EXISTS (SELECT 1 FROM commands WHERE kind = 'budget' AND run_id = @runId AND outcome IS NULL) AS "isSteered:flag",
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
    ...run,
    // A project that has moved is taken to be here.
    folder: run.folder && existsSync(run.folder) ? run.folder : process.cwd(),
    patterns,
    flags: budget ? [...modelFirst, budget] : modelFirst,
    typedBudget,
    hasModel: run.model !== null,
  };
}
