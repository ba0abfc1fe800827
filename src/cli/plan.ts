import { Command } from "commander";
import { resolveSettings } from "../config/settings.ts";
import { planFile } from "../search/plan-file.ts";
import { readDatabase } from "../store/database.ts";
import { findNamed } from "../store/names.ts";
import { dbOption, jsonOption } from "./options.ts";
import { print, printJson } from "./terminal.ts";

export const command = new Command("plan")
  .description("Print the best blueprint as a Lean file to edit. `prove FILE --plan PLAN` hands it back.")
  .argument("<name>", "a target or a lemma, as NAME or FILE:NAME")
  .addOption(dbOption())
  .addOption(jsonOption())
  .action((query: string, flags: { db?: string; json?: boolean }) => {
    readDatabase(resolveSettings({ db: flags.db }).db, (db) => {
      const { file, name, goalKey } = findNamed(db, query);
      const plan = goalKey && planFile(db, goalKey);
      if (!plan) throw new Error(`${name} has no blueprint yet. A run with --model and --plan-only makes one.`);
      if (flags.json) printJson({ file, name, plan });
      else print(plan.trimEnd());
    });
  });
