/** What automation proves on Mathlib with no model: the two score rows of `npm run bench:mathlib`. */
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import PQueue from "p-queue";
import { prove } from "../../src/index.ts";
import { withScratch } from "../../src/lean/cache.ts";
import { LocalLean } from "../../src/lean/local.ts";
import type { TargetResult } from "../../src/results.ts";
import { withBlanked } from "../mathlib/blank.ts";

export interface ScoreOptions {
  /** For each target, and for each prover. */
  seconds: number;
  jobs: number;
  /** Take only this many files. */
  sample?: number;
}

const CLOSERS = [
  "omega",
  "decide",
  "norm_num",
  "ring",
  "linarith",
  "positivity",
  "nlinarith",
  "simp_all",
  "field_simp; ring",
  "aesop",
];

/** What a user can try in one line. */
const PORTFOLIO = `first | ${CLOSERS.map((tactic) => `(${tactic}; done)`).join(" | ")}`;

/** Automation beside the one-line portfolio. Statements that do not elaborate are left out. */
export async function scoreAgainstPortfolio(files: string[], options: ScoreOptions) {
  const targets = (await automate(sampled(files, options), options)).filter(({ status }) => status !== "error");
  const byPortfolio = await provedByPortfolio(targets, options);
  return {
    targets: targets.length,
    ours: targets.filter(isProved).length,
    portfolio: byPortfolio.length,
    onlyPortfolio: byPortfolio.filter((target) => !isProved(target)).map(({ name }) => name),
  };
}

/** Automation on the `test` and `API` theorems of formal-conjectures' files, with their proofs blanked. */
export function scoreBlanked(files: string[], options: ScoreOptions) {
  return withBlanked(
    files,
    async (blanked) => {
      const wanted = new Map(blanked.map(({ path, targets }) => [resolve(path), targets.map(({ name }) => name)]));
      const names = [...wanted.values()].flat();
      const results = names.length === 0 ? [] : await automate([...wanted.keys()], options, names);
      const proved = results.filter(
        (target) => isProved(target) && wanted.get(resolve(target.file))?.includes(target.name),
      );
      return { targets: names.length, proved: proved.length };
    },
    options.sample,
  );
}

function sampled(files: string[], { sample = files.length }: ScoreOptions): string[] {
  const count = Math.min(sample, files.length);
  return Array.from({ length: count }, (_, index) => files[Math.floor((index * files.length) / count)]!);
}

function isProved({ status }: TargetResult): boolean {
  return status === "proved";
}

async function automate(files: string[], { seconds, jobs }: ScoreOptions, theorem?: string[]): Promise<TargetResult[]> {
  delete process.env.PROVE_MODEL;
  const { targets } = await withScratch((folder) =>
    prove(files, { db: join(folder, "prove.db"), out: join(folder, "solved"), timeout: seconds, jobs, theorem }),
  );
  return targets;
}

/** It runs in a warm worker, so that imports do not count against its time. */
async function provedByPortfolio(targets: TargetResult[], { seconds, jobs }: ScoreOptions): Promise<TargetResult[]> {
  const lean = new LocalLean({ jobs, checker: "auto" });
  const tasks = targets.map((target) => async () => {
    const source = { path: resolve(target.file), text: await readFile(target.file, "utf8") };
    const place = { source, target: target.name };
    const opened = await lean.request("open", place);
    if (!opened.ok) return [];
    const checked = await lean.request("check", { ...place, goal: opened.result.goal, code: PORTFOLIO }, { seconds });
    return checked.ok && checked.result.verdict === "proof" ? [target] : [];
  });
  return (await new PQueue({ concurrency: jobs }).addAll(tasks).finally(() => lean.close())).flat();
}
