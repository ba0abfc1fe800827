import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { withScratch } from "./cache.ts";
import type { JudgeOptions } from "./checker.ts";
import { driverCommand, type LeanFile } from "./project/context.ts";
import { GIGABYTE } from "./pool/memory.ts";
import { complaintOf, run } from "./process.ts";
import type { Judgement } from "./protocol.ts";

const LIMITS = { seconds: 3600, bytes: 16 * GIGABYTE };

const judgementSchema: z.ZodType<Judgement> = z.object({
  faults: z.array(z.string()),
  verdicts: z.array(
    z.object({
      target: z.string(),
      status: z.enum(["proved", "disproved", "conditional", "open", "blocked", "error"]),
      reason: z.string().nullable().default(null),
      axioms: z.array(z.string()),
      assumes: z.array(z.string()),
      answer: z.string().nullable().default(null),
    }),
  ),
});

/**
 * One fresh process gates and compiles the solution. A second, which runs none of its code, reads the result as data and
 * gives the verdicts. Anything short of two clean exits is an error, and never a verdict.
 */
export function judge(original: LeanFile, solution: string, options: JudgeOptions): Promise<Judgement> {
  const { allowNative = false, assumed = [], signal } = options;
  const { path, text, imports } = original;
  const setup = original.setup && { ...imports.setup, name: original.setup.name, options: original.setup.options };
  const job = { path, original: text, solution, setup, root: imports.lake?.root ?? null, allowNative, assumed };
  return withScratch(async (folder) => {
    const verdictFile = join(folder, "judgement.json");
    const step = async (driver: "Compile" | "Judge"): Promise<void> => {
      const result = await run(driverCommand(imports, driver, { PROVE_JOB: folder }, folder), {
        signal,
        limits: LIMITS,
      });
      if (!result.ok) throw new Error(`The judge reached no verdict: ${complaintOf(result)}`);
    };
    await writeFile(join(folder, "job.json"), JSON.stringify(job));
    await step("Compile");
    if (existsSync(verdictFile)) throw new Error("The judge reached no verdict: the solution wrote its own.");
    await step("Judge");
    return judgementSchema.parse(JSON.parse(await readFile(verdictFile, "utf8")));
  });
}
