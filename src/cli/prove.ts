import { Command } from "commander";
import { namesModel } from "../model/config.ts";
import { VERSION } from "../release.ts";
import type { Result } from "../results.ts";
import { list } from "../run/list.ts";
import type { Flags } from "../config/flags.ts";
import { prove } from "../run/prove.ts";
import { resolveSettings } from "../config/settings.ts";
import { describeCommands } from "./commands.ts";
import { describeFault, summary } from "./describe.ts";
import { Display } from "./display.ts";
import { withRunFlags } from "./flags.ts";
import { describeListing } from "./listing.ts";
import { INTERRUPTED, interruption } from "./signals.ts";
import { note, print, printJson } from "./terminal.ts";

interface Switches {
  list?: boolean;
  strict?: boolean;
  json?: boolean;
}

export const command = withRunFlags(new Command("prove"))
  .description("Fills the sorrys in Lean 4 files. The same command again resumes.")
  .version(VERSION, "-V, --version", "show the version")
  .argument("[files...]", "files, folders and quoted globs")
  .addHelpText("after", `\nOther commands, each with its own --help:\n${describeCommands()}`)
  .action(async (files: string[], { list: listOnly, strict, json, auto, tidy, ...rest }: Flags & Switches) => {
    // Commander sets these even when nothing was typed, which would beat prove.toml.
    const flags = { ...rest, ...(!auto && { auto }), ...(!tidy && { tidy }) };
    process.exitCode = listOnly ? await listTargets(files, flags, { json }) : await run(files, flags, { strict, json });
  });

async function run(files: string[], flags: Flags, { strict, json }: Switches): Promise<number> {
  const hasModel = namesModel(resolveSettings(flags));
  const report = json ? note : print;
  const display = await Display.open(report);
  const result = await prove(files, {
    ...flags,
    signal: interruption(),
    onProgress: (progress) => display.show(progress),
  }).finally(() => display.close());

  for (const target of result.targets) display.report(target);
  for (const error of result.errors) report(describeFault(error));
  report(`\n${summary(result, hasModel, resolveSettings(flags).db)}`);
  if (json) printJson(result);
  if (result.run.stopped === "interrupted") return INTERRUPTED;
  const unproved = result.targets.some(({ status }) => status !== "proved");
  return hasErrors(result) || result.run.stopped === "provider" || (strict && unproved) ? 1 : 0;
}

async function listTargets(files: string[], flags: Flags, { json }: Switches): Promise<number> {
  const listing = await list(files, flags, note);
  if (json) printJson(listing);
  else print(describeListing(listing));
  return hasErrors(listing) ? 1 : 0;
}

function hasErrors({ targets, errors }: Pick<Result, "errors"> & { targets: { status: string }[] }): boolean {
  return errors.length > 0 || targets.some(({ status }) => status === "error");
}
