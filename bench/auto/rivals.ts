/** Automation, and one line of stock tactics, on the same targets of a Lake project. */
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import PQueue from "p-queue";
import { prove } from "../../src/index.ts";
import { withScratch } from "../../src/lean/cache.ts";
import { LocalLean } from "../../src/lean/local.ts";
import type { Goal } from "../../src/lean/protocol.ts";
import type { Progress, TargetResult } from "../../src/results.ts";

export interface Limits {
  /** For each target, and for each prover. */
  seconds: number;
  jobs: number;
}

/** The same order each time, so that any prefix is a sample. */
export function shuffled(names: string[]): string[] {
  const rank = (name: string): string => createHash("sha256").update(name).digest("hex");
  return names.toSorted((a, b) => rank(a).localeCompare(rank(b)));
}

export function isProved({ status }: TargetResult): boolean {
  return status === "proved";
}

/** Statements that do not elaborate are left out. */
export async function automate(
  files: string[],
  { seconds, jobs }: Limits,
  choice: { theorem?: string[]; tagged?: string[] } = {},
): Promise<TargetResult[]> {
  delete process.env.PROVE_MODEL;
  const onProgress = (progress: Progress): void => {
    if (progress.kind !== "target") return;
    console.error(progress.target.status, progress.target.name, progress.target.seconds.toFixed(1));
  };
  const { targets, errors } = await withScratch((folder) => {
    const places = { db: join(folder, "prove.db"), out: join(folder, "solved") };
    return prove(files, { ...places, ...choice, onProgress, timeout: seconds, jobs });
  });
  for (const { file, message } of errors) console.error(`${file}: ${message}`);
  return targets.filter(({ status }) => status !== "error");
}

export function firstOf(tactics: string[]): string {
  return `first | ${tactics.map((tactic) => `(${tactic}; done)`).join(" | ")}`;
}

/** It runs in a warm worker, so that imports do not count against its time. */
export async function provedBy(
  line: (goal: Goal) => string,
  targets: TargetResult[],
  { seconds, jobs }: Limits,
): Promise<TargetResult[]> {
  const lean = new LocalLean({ jobs, checker: "auto" });
  const tasks = targets.map((target) => async () => {
    const source = { path: resolve(target.file), text: await readFile(target.file, "utf8") };
    const place = { source, target: target.name };
    const opened = await lean.request("open", place);
    if (!opened.ok) return [];
    const { goal } = opened.result;
    const checked = await lean.request("check", { ...place, goal, code: line(goal) }, { seconds });
    return checked.ok && checked.result.verdict === "proof" ? [target] : [];
  });
  return (await new PQueue({ concurrency: jobs }).addAll(tasks).finally(() => lean.close())).flat();
}
