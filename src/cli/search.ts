import { Command } from "commander";
import { UsageError } from "../errors.ts";
import { searchLibrary } from "../run/search-library.ts";
import { jsonOption } from "./options.ts";
import { note, print, printJson } from "./terminal.ts";

const MOST_RESULTS = 200;

export const command = new Command("search")
  .description("Find declarations by words, by a name, or by a pattern such as '_ * _ ≤ _ ^ 2'.")
  .argument("<query...>")
  .option("--file <file>", "search what this file imports and declares (default: core Lean)")
  .option("--limit <n>", "how many results", "10")
  .addOption(jsonOption())
  .action(async (words: string[], flags: { file?: string; limit: string; json?: boolean }) => {
    const limit = Number(flags.limit);
    if (!Number.isInteger(limit) || limit < 1 || limit > MOST_RESULTS)
      throw new UsageError(`--limit must be a whole number from 1 to ${MOST_RESULTS}.`);
    const found = await searchLibrary(words.join(" "), { file: flags.file, limit }, note);
    const results = found.results.map((result) => ({ ...result, module: result.module ?? flags.file! }));
    if (found.fault) note(`${found.fault}\nThe query is taken as words.`);
    if (flags.json) return printJson({ results });
    if (results.length === 0) note("Nothing was found.");
    for (const { statement, module, doc } of results)
      print(`${statement}\n    ${module}${doc ? `: ${doc.trim().split("\n")[0]}` : ""}`);
  });
