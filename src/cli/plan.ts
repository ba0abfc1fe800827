import { Command, Option } from "commander";
import { resolveSettings } from "../config/settings.ts";
import { UsageError } from "../errors.ts";
import { planFile } from "../run/plans.ts";
import { readDatabase } from "../store/database.ts";
import { type RankedSketch, shownSketches } from "../store/graph/sketches.ts";
import { findNamed } from "../store/names.ts";
import { dbOption, jsonOption } from "./options.ts";
import { oneLine, print, printJson, table } from "./terminal.ts";

interface Flags {
  db?: string;
  json?: boolean;
  list?: boolean;
  sketch?: string;
}

export const command = new Command("plan")
  .description("Print the leading blueprint as a Lean file to edit. `prove FILE --plan PLAN` hands it back.")
  .argument("<name>", "a target or a lemma, as NAME or FILE:NAME")
  .option("--list", "list its blueprints with their progress, the leading one first")
  .addOption(new Option("--sketch <id>", "print the blueprint with this id").conflicts("list"))
  .addOption(dbOption())
  .addOption(jsonOption())
  .action((query: string, flags: Flags) => {
    readDatabase(resolveSettings({ db: flags.db }).db, (db) => {
      const { file, name, goalKey } = findNamed(db, query);
      const sketches = shownSketches(db, goalKey ?? "");
      if (flags.list && flags.json) return printJson({ file, name, sketches: sketches.map(summaryOf) });
      if (sketches.length === 0)
        throw new Error(`${name} has no blueprint yet. A run with --model and --plan-only makes one.`);
      if (flags.list)
        return print(table([["id", "state", "lemmas", "by", "elo", "why dead"], ...sketches.map(cellsOf)]));
      const sketch = flags.sketch === undefined ? sketches[0] : sketches.find(({ id }) => String(id) === flags.sketch);
      if (!sketch)
        throw new UsageError(
          `${name} has no blueprint ${flags.sketch}. It has: ${sketches.map(({ id }) => id).join(", ")}.`,
        );
      if (flags.json) printJson({ file, name, id: sketch.id, plan: planFile(sketch) });
      else print(planFile(sketch).trimEnd());
    });
  });

function summaryOf({ id, state, solved, holes, role, step, elo, death }: RankedSketch): object {
  return { id, state, lemmasSolved: solved, lemmasTotal: holes, role, step, elo, death };
}

function cellsOf({ id, state, solved, holes, role, elo, death }: RankedSketch): string[] {
  return [`${id}`, state, `${solved}/${holes}`, role, elo?.toFixed(0) ?? "", oneLine(death ?? "").slice(0, 80)];
}
