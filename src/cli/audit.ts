import { Command } from "commander";
import { audit, type AuditedTarget } from "../audit/audit.ts";
import type { Flags } from "../config/flags.ts";
import { count } from "../format.ts";
import { describeFault } from "./describe.ts";
import * as shared from "./options.ts";
import { INTERRUPTED, interruption } from "./signals.ts";
import { note, oneLine, print, printJson } from "./terminal.ts";

export const command = new Command("audit")
  .description("Report doubts about statements, whether or not they have holes.")
  .argument("<files...>", "Lean files, folders or globs")
  .addOption(shared.theoremOption("only this theorem"))
  .option("--tagged <text>", "only theorems whose attributes hold this text; repeatable", shared.collect);
for (const option of shared.modelOptions()) command.addOption(option);
command
  .option(
    "--budget <usd>",
    "hard cap for the model, which compares each with its docstring (default: 5)",
    shared.numeric,
  )
  .option("--strict", "exit with 1 if there is a finding, or something could not be audited")
  .addOption(shared.jobsOption())
  .addOption(shared.dbOption())
  .addOption(shared.jsonOption())
  .action(async (files: string[], { json, strict, ...flags }: Flags & { json?: boolean; strict?: boolean }) => {
    const signal = interruption();
    const onTarget = (target: AuditedTarget): void => {
      if (!json && target.findings.length > 0) print(describeAudited(target));
    };
    const result = await audit(files, { ...flags, signal, notify: note, onTarget }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (!result) return void (process.exitCode = INTERRUPTED);

    const { targets, errors } = result;
    const doubted = targets.filter(({ findings }) => findings.length > 0);
    const certain = doubted.filter(({ findings }) => findings.some((finding) => finding.certain));
    process.exitCode = strict && doubted.length + errors.length > 0 ? 1 : 0;
    if (json) return printJson(result);
    for (const fault of errors) print(describeFault(fault));
    print(
      `${count(targets.length, "statement")}: ${doubted.length} with a finding, ${certain.length} with a certain one.`,
    );
  });

function describeAudited({ file, name, line, findings }: AuditedTarget): string {
  const details = findings.map(({ message, certain }) => `  ${certain ? "certain" : "doubt  "}  ${oneLine(message)}`);
  return [oneLine(`${name} (${file}:${line})`), ...details].join("\n");
}
