import { existsSync } from "node:fs";
import { Command } from "commander";
import { resolveSettings } from "../config/settings.ts";
import { UsageError } from "../errors.ts";
import { readText, shown } from "../files/disk.ts";
import { steer, type SteerRequest } from "../run/steer.ts";
import { readDatabase } from "../store/database.ts";
import { findNamed } from "../store/names.ts";
import { dbOption, jsonOption, numeric } from "./options.ts";
import { print, printJson } from "./terminal.ts";

const FOR_GOALS = ["hint", "plan", "pause", "resume", "drop"] as const;
const FOR_RUNS = ["budget", "stop"] as const;

interface Flags extends Partial<Record<"hint" | "plan" | "db", string>> {
  budget?: number | string;
  run?: string;
  pause?: boolean;
  resume?: boolean;
  drop?: boolean;
  stop?: boolean;
  json?: boolean;
}

export const command = new Command("steer")
  .description("Steer a live run. With none live, the command is kept for the next.")
  .argument("[name]", "a target or a lemma, as NAME or FILE:NAME")
  .option("--hint <file>", "hand it advice, as text")
  .option("--plan <file>", "have it follow this blueprint")
  .option("--pause", "stop spending on it")
  .option("--resume", "go on with it after --pause or --drop")
  .option("--drop", "give up on it, and on every plan that needs it")
  .option("--budget <usd>", "change the run's cap", numeric)
  .option("--stop", "end the run as Ctrl-C does")
  .option("--run <id>", "the run to cap or stop, if several are live")
  .addOption(dbOption())
  .addOption(jsonOption())
  .action((name: string | undefined, flags: Flags) => {
    const path = resolveSettings({ db: flags.db }).db;
    if (!existsSync(path)) throw new UsageError(`There is no database ${shown(path)}, so there is nothing to steer.`);
    const message = steer(path, requestOf(path, name, flags));
    if (flags.json) printJson({ message });
    else print(message);
  });

function requestOf(path: string, name: string | undefined, flags: Flags): SteerRequest {
  const [kind, ...more] = [...FOR_GOALS, ...FOR_RUNS].filter((each) => flags[each] !== undefined);
  if (!kind || more.length > 0) throw new UsageError(`Give one of --${[...FOR_GOALS, ...FOR_RUNS].join(", --")}.`);
  if (flags.run !== undefined && !/^\d+$/.test(flags.run)) throw new UsageError("--run: expected the number of a run.");
  if (kind === "budget" || kind === "stop") {
    if (name !== undefined) throw new UsageError(`--${kind} is for the whole run, and takes no name.`);
    const runId = flags.run === undefined ? undefined : Number(flags.run);
    return kind === "stop"
      ? { kind, runId }
      : { kind, runId, usd: typeof flags.budget === "number" ? flags.budget : NaN };
  }
  if (flags.run !== undefined) throw new UsageError(`--${kind} holds in every run, and takes no --run.`);
  if (name === undefined) throw new UsageError(`--${kind} needs the name of a target or a lemma.`);
  const goal = readDatabase(path, (db) => findNamed(db, name));
  return kind === "hint" || kind === "plan" ? { kind, goal, text: readText(flags[kind]!) } : { kind, goal };
}
