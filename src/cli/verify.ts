import { Command } from "commander";
import { count } from "../format.ts";
import { verify, type VerifyOptions } from "../run/verify.ts";
import { describeFault, describeTarget } from "./describe.ts";
import { allowNativeOption, checkerOption, jsonOption, theoremOption } from "./options.ts";
import { note, print, printJson } from "./terminal.ts";

export const command = new Command("verify")
  .description("Gate and judge a proof from anywhere. Exits with 0 only if every target is proved.")
  .argument("<original>", "the file with its sorrys")
  .argument("<solution>", "the same file with proofs")
  .addOption(theoremOption("only this target"))
  .addOption(allowNativeOption())
  .addOption(checkerOption())
  .addOption(jsonOption())
  .action(async (original: string, solution: string, { json, ...flags }: VerifyOptions & { json?: boolean }) => {
    const verification = await verify(original, solution, {
      ...flags,
      onProgress: (progress) => progress.kind === "notice" && note(progress.message),
    });
    const { verified, targets, errors, lean } = verification;
    process.exitCode = verified ? 0 : 1;
    if (json) return printJson(verification);

    for (const line of [...targets.map(describeTarget), ...errors.map(describeFault)]) print(line);
    const proved = targets.filter(({ status }) => status === "proved");
    const axioms = [...new Set(proved.flatMap((target) => target.axioms))].join(", ") || "none";
    print(
      verified
        ? `Verified with Lean ${lean?.version}: ${count(targets.length, "target")} proved. Axioms: ${axioms}.`
        : `Not verified: ${proved.length} of ${count(targets.length, "target")} proved.`,
    );
  });
