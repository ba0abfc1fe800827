/** The flags of `prove FILES…`. Their defaults and their checks are in `resolveSettings`. */
import type { Command } from "commander";
import * as shared from "./options.ts";

const { collect, numeric } = shared;

export function withRunFlags(command: Command): Command {
  command
    .optionsGroup("Targets:")
    .addOption(shared.theoremOption("only this target or stored lemma"))
    .option(
      "--tagged <text>",
      "only targets whose attributes hold this text; repeat for either, join with commas for both",
      collect,
    )
    .option("--list", "list the targets with their statuses and tags, and how many calls the budget buys, and stop");

  command.optionsGroup("Model:");
  for (const option of shared.modelOptions()) command.addOption(option);
  command
    .option("--max-tokens <n>", "output tokens per call (default: by difficulty)", numeric)
    .option(
      "--effort <level>",
      "reasoning effort: none, minimal, low, medium, high, xhigh or max (default: rises with difficulty)",
    )
    .option("--concurrency <n>", "model calls in flight (default: 8)", numeric);

  return command
    .optionsGroup("Limits:")
    .option("--budget <usd>", "hard cap for the run (default: 5)", numeric)
    .option("--target-budget <usd>", "hard cap per target", numeric)
    .option("--max-calls <n>", "model calls per target (default: none; 200 for a free model)", numeric)
    .option("--timeout <time>", "working time per target, as 90, 90s, 10m or 8h (default: 20s; none with a model)")
    .option("--deadline <time>", "time for the whole search")
    .optionsGroup("Search:")
    .option("--strategy <name>", "the kinds of episode allowed: direct, blueprint or evolve (default: evolve)")
    .option("--no-auto", "no built-in proving or refuting")
    .option("--no-tidy", "write proofs as they were found")
    .addOption(shared.allowNativeOption())
    .option("--hint <file>", "an informal proof, a paper or advice, as text; repeatable", collect)
    .option("--plan <file>", "start from this blueprint")
    .option("--plan-only", "write checked blueprints and stop before paying for lemmas")
    .optionsGroup("Lean:")
    .addOption(shared.jobsOption())
    .addOption(shared.checkerOption())
    .option("--redis <url>", "send checks to `prove worker`s")
    .optionsGroup("Output:")
    .addOption(shared.dbOption())
    .option("--out <dir>", "where solved copies go (default: runs/solved)")
    .option("--lemmas <module>", "put added lemmas and definitions in this module of the project, and import it")
    .option("--in-place", "write proofs into the input, unless it changed meanwhile")
    .option("--strict", "exit with 1 unless every target is proved")
    .addOption(shared.jsonOption())
    .helpOption("-h, --help", "show this help");
}
