import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import { shown } from "../files/disk.ts";
import { resolveSettings } from "../config/settings.ts";
import { openReadOnly } from "../store/database.ts";
import { codeOf } from "../store/faults.ts";
import { trainingData } from "../store/training-data.ts";
import { dbOption } from "./options.ts";
import { note, safeJson } from "./terminal.ts";

export const command = new Command("export")
  .description("Print verified proofs, attempts, repairs, blueprints, hints and ranked pairs as JSON Lines.")
  .addOption(dbOption())
  .option("--json", "print one JSON array in place of the lines")
  .action(async (flags: { db?: string; json?: boolean }) => {
    const path = resolveSettings({ db: flags.db }).db;
    const db = openReadOnly(path);
    let written = 0;

    function* lines(): Generator<string> {
      if (flags.json) yield "[\n";
      for (const record of trainingData(db)) yield `${written++ > 0 && flags.json ? "," : ""}${safeJson(record)}\n`;
      if (flags.json) yield "]\n";
    }

    try {
      // One state of the store, though a run may be writing.
      db.exec("BEGIN");
      await pipeline(lines, process.stdout, { end: false });
      if (written === 0) note(`Nothing to export in ${shown(path)}.`);
    } catch (error) {
      // A reader such as `head` has had enough.
      if (codeOf(error) !== "EPIPE") throw error;
    }
  });
