import { Command } from "commander";
import { bundle } from "../bundle/bundle.ts";
import { dbOption, jsonOption } from "./options.ts";
import { note, print, printJson } from "./terminal.ts";

export const command = new Command("bundle")
  .description("Write a settled target as a Lake project that stands alone, and that comparator can check.")
  .argument("<name>", "a target, as NAME or FILE:NAME")
  .requiredOption("--out <dir>", "the folder to write")
  .addOption(dbOption())
  .addOption(jsonOption())
  .action(async (query: string, { out, db, json }: { out: string; db?: string; json?: boolean }) => {
    const made = await bundle(query, out, { db }, note);
    if (json) return printJson(made);
    const { theorem, assumes, patch } = made;
    print(`${theorem} stands alone in ${out}. Its README says how to check it.`);
    if (assumes.length > 0) print(`It is conditional, and assumes ${assumes.join(", ")}.`);
    if (patch) print([patch.advice, patch.diff?.trimEnd()].filter(Boolean).join("\n\n"));
  });
