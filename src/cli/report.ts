import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { Command } from "commander";
import { report } from "../dashboard/report.ts";
import { UsageError } from "../errors.ts";
import { LEAN_EXTENSION, shown } from "../files/disk.ts";
import { writeAtomically } from "../files/write.ts";
import { resolveSettings } from "../config/settings.ts";
import { readDatabase } from "../store/database.ts";
import { dbOption, jsonOption, theoremOption } from "./options.ts";
import { print, printJson } from "./terminal.ts";

interface Flags {
  out: string;
  theorem?: string[];
  transcripts?: boolean;
  db?: string;
  json?: boolean;
}

export const command = new Command("report")
  .description("Write the dashboard as one HTML file that needs nothing else.")
  .requiredOption("--out <file>", "the file to write")
  .addOption(theoremOption("only this target, with the Lean files to verify it"))
  .option("--transcripts", "add every attempt, with its prompt and its reply")
  .addOption(dbOption())
  .addOption(jsonOption())
  .action(({ theorem = [], transcripts = false, ...flags }: Flags) => {
    const [store, out] = [resolveSettings({ db: flags.db }).db, resolve(flags.out)];
    if (!existsSync(store)) throw new UsageError(`There is no store at ${shown(store)}. Name one with --db.`);
    if (existsSync(out) && (LEAN_EXTENSION.test(out) || realpathSync(out) === realpathSync(store))) {
      throw new UsageError(`The report would replace ${shown(out)}. Choose another --out, such as report.html.`);
    }
    const bytes = readDatabase(store, (db) => report(db, { theorems: theorem, transcripts }));
    writeAtomically(out, bytes);
    if (flags.json) printJson({ out: shown(out), bytes: bytes.length });
    else print(`Wrote ${shown(out)} (${(bytes.length / 1e6).toFixed(2)} MB).`);
  });
