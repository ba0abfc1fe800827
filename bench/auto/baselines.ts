/** What users have already: one call of `grind` or of `try?`, in a fresh `lean`. */
import { readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { withScratch } from "../../src/lean/cache.ts";
import type { Checker } from "../../src/lean/checker.ts";
import { run } from "../../src/lean/process.ts";
import type { Goal } from "../../src/lean/protocol.ts";
import type { Toolchain } from "../../src/lean/toolchain/toolchain.ts";
import type { TargetResult } from "../../src/results.ts";

const BYTES = 8e9;

export const BASELINES: Record<string, (goal: Goal) => string> = {
  grind: ({ definitions }) => `grind [${definitions.map(({ name }) => name).join(", ")}]`,
  "try?": () => "try?",
};

/** The names of the baselines that prove the target without `sorry` and without native code. */
export async function baselinesThatProve(
  { file, name }: TargetResult,
  checker: Checker,
  lean: Toolchain,
  seconds: number,
): Promise<string[]> {
  const source = { path: resolve(file), text: await readFile(file, "utf8") };
  const opened = await checker.request("open", { source, target: name });
  if (!opened.ok) return [];
  const { context, goal } = opened.result;
  const winners: string[] = [];
  for (const [baseline, tactic] of Object.entries(BASELINES)) {
    const { ok, stdout } = await withScratch(async (folder) => {
      const path = join(folder, "Baseline.lean");
      await writeFile(path, `${context}\n${goal.header} := by\n  ${tactic(goal)}\n#print axioms ${goal.name}\n`);
      return run({ argv: [lean.path, "-DElab.async=false", path] }, { limits: { seconds, bytes: BYTES } });
    });
    if (ok && !/sorryAx|_native|ofReduceBool/.test(stdout)) winners.push(baseline);
  }
  return winners;
}
