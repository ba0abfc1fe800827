/** What automation proves on Mathlib with no model: the score rows of `npm run bench:mathlib`. */
import { basename, resolve } from "node:path";
import type { TargetResult } from "../../src/results.ts";
import { automate, firstOf, isProved, provedBy } from "../auto/rivals.ts";
import { withBlanked } from "./blank.ts";
import type { Row, Setting } from "./runs.ts";

const SECONDS = 20;

/** What a user can try in one line. */
const LINE = firstOf([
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
]);

const EASY_TAGS = ["category test", "category API", "category textbook"];

export async function competitionScore({ problems, sample, jobs }: Setting): Promise<Row[]> {
  const targets = await automate(problems.files.slice(0, sample), { seconds: SECONDS, jobs });
  return besideLine(`of miniF2F ${basename(problems.folder)}`, targets, jobs, "twice as many");
}

export async function easyScore(half: "odd" | "even", { problems, sample, jobs }: Setting): Promise<Row[]> {
  const files = problems.files.filter((file) => isOdd(file) === (half === "odd")).slice(0, sample);
  const targets = await automate(files, { seconds: SECONDS, jobs }, { tagged: EASY_TAGS });
  return besideLine(`easy targets of the ${half} Erdős files`, targets, jobs, "a third");
}

export async function openCost({ problems, sample, jobs }: Setting): Promise<Row[]> {
  const targets = await automate(problems.files.filter(isOdd).slice(0, sample), { seconds: SECONDS, jobs });
  const open = targets.filter(({ status }) => status === "open");
  const mean = open.reduce((sum, { seconds }) => sum + seconds, 0) / open.length;
  return [
    [`Lean's time for each of ${open.length} open targets of the odd Erdős files`, `${mean.toFixed(1)} s`, "6 s"],
  ];
}

/** Automation on the `test` and `API` theorems of formal-conjectures' files, with their proofs blanked. */
export function blankedScore({ problems, sample, jobs }: Setting): Promise<Row[]> {
  return withBlanked(
    problems.files,
    async (blanked) => {
      const wanted = new Map(blanked.map(({ path, targets }) => [resolve(path), targets.map(({ name }) => name)]));
      const names = [...wanted.values()].flat();
      const results =
        names.length === 0 ? [] : await automate([...wanted.keys()], { seconds: SECONDS, jobs }, { theorem: names });
      const proved = results.filter(
        (target) => isProved(target) && wanted.get(resolve(target.file))?.includes(target.name),
      );
      return [["Blanked test and API theorems, with no model", `${proved.length} of ${names.length} proved`, "half"]];
    },
    sample,
  );
}

export function evenBlankedScore(setting: Setting): Promise<Row[]> {
  const files = setting.problems.files.filter((file) => !isOdd(file));
  return blankedScore({ ...setting, problems: { ...setting.problems, files } });
}

function isOdd(file: string): boolean {
  return /[13579]\.lean$/.test(file);
}

async function besideLine(what: string, targets: TargetResult[], jobs: number, aim: string): Promise<Row[]> {
  const byLine = await provedBy(() => LINE, targets, { seconds: SECONDS, jobs });
  const missed = byLine.filter((target) => !isProved(target)).map(({ name }) => name);
  return [
    [`${targets.length} ${what}, against one line`, `${targets.filter(isProved).length} against ${byLine.length}`, aim],
    ["Those that only the line proves", missed.join(" ") || "none", "none"],
  ];
}
