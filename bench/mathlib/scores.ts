/** What automation proves on Mathlib with no model: the two score rows of `npm run bench:mathlib`. */
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import PQueue from "p-queue";
import { prove } from "../../src/index.ts";
import { withScratch } from "../../src/lean/cache.ts";
import { LocalLean } from "../../src/lean/local.ts";
import type { Progress, TargetResult } from "../../src/results.ts";
import { withBlanked } from "./blank.ts";
import type { Row, Setting } from "./runs.ts";

/** For each target, and for each prover. */
const SECONDS = 20;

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
export async function validScore({ problems, sample, jobs }: Setting): Promise<Row[]> {
  const targets = (await automate(problems.files.slice(0, sample), jobs)).filter(({ status }) => status !== "error");
  const byPortfolio = await provedByPortfolio(targets, jobs);
  const ours = targets.filter(isProved).length;
  const missed = byPortfolio.filter((target) => !isProved(target)).map(({ name }) => name);
  const ratio = `${ours} against ${byPortfolio.length}, ${(ours / byPortfolio.length).toFixed(2)}×`;
  return [
    [`${targets.length} of miniF2F Valid with no model, against the portfolio`, ratio, "1.5×"],
    ["Those that only the portfolio proves", missed.join(" ") || "none", "none"],
  ];
}

/** Automation on the `test` and `API` theorems of formal-conjectures' files, with their proofs blanked. */
export function blankedScore({ problems, sample, jobs }: Setting): Promise<Row[]> {
  return withBlanked(
    problems.files,
    async (blanked) => {
      const wanted = new Map(blanked.map(({ path, targets }) => [resolve(path), targets.map(({ name }) => name)]));
      const names = [...wanted.values()].flat();
      const results = names.length === 0 ? [] : await automate([...wanted.keys()], jobs, names);
      const proved = results.filter(
        (target) => isProved(target) && wanted.get(resolve(target.file))?.includes(target.name),
      );
      return [["Blanked test and API theorems, with no model", `${proved.length} of ${names.length} proved`, "half"]];
    },
    sample,
  );
}

function isProved({ status }: TargetResult): boolean {
  return status === "proved";
}

async function automate(files: string[], jobs: number, theorem?: string[]): Promise<TargetResult[]> {
  delete process.env.PROVE_MODEL;
  const onProgress = (progress: Progress): void => {
    if (progress.kind === "target") console.error(progress.target.status, progress.target.name);
  };
  const { targets } = await withScratch((folder) =>
    prove(files, {
      onProgress,
      db: join(folder, "prove.db"),
      out: join(folder, "solved"),
      timeout: SECONDS,
      jobs,
      theorem,
    }),
  );
  return targets;
}

/** It runs in a warm worker, so that imports do not count against its time. */
async function provedByPortfolio(targets: TargetResult[], jobs: number): Promise<TargetResult[]> {
  const lean = new LocalLean({ jobs, checker: "auto" });
  const tasks = targets.map((target) => async () => {
    const source = { path: resolve(target.file), text: await readFile(target.file, "utf8") };
    const place = { source, target: target.name };
    const opened = await lean.request("open", place);
    if (!opened.ok) return [];
    const checked = await lean.request(
      "check",
      { ...place, goal: opened.result.goal, code: PORTFOLIO },
      { seconds: SECONDS },
    );
    return checked.ok && checked.result.verdict === "proof" ? [target] : [];
  });
  return (await new PQueue({ concurrency: jobs }).addAll(tasks).finally(() => lean.close())).flat();
}
