import { cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { print, table } from "../../src/cli/terminal.ts";
import { messageOf } from "../../src/errors.ts";
import { withScratch } from "../../src/lean/cache.ts";
import { defaultJobs } from "../../src/lean/pool/memory.ts";
import { latency, memory } from "./checks.ts";
import { choosing } from "./choosing.ts";
import { withModuleForm } from "./modules.ts";
import { findProblems, openProject, type Problems } from "./project.ts";
import { firstCheck, judging, listing, originalProofs, type Row, type Setting } from "./runs.ts";
import { blankedScore, competitionScore, easyScore, evenBlankedScore, openCost } from "./scores.ts";
import { startProve } from "./timing.ts";
import { USES_MODULES } from "../../test/support/modules.ts";

const VALID = "MiniF2F/Valid";
const TEST = "MiniF2F/Test";
const CONJECTURES = "FormalConjectures";
const ERDOS = "FormalConjectures/ErdosProblems";

/** Each with the folders that it can take its problems from, the best first. */
const PARTS: Record<string, [(setting: Setting) => Promise<Row[]>, ...string[]]> = {
  list: [listing, VALID],
  choose: [choosing, ERDOS],
  start: [firstCheck, ERDOS],
  judge: [judging, VALID],
  check: [latency, VALID, CONJECTURES],
  memory: [memory, VALID, CONJECTURES],
  valid: [competitionScore, VALID],
  test: [competitionScore, TEST],
  easy: [(setting) => easyScore("odd", setting), ERDOS],
  even: [(setting) => easyScore("even", setting), ERDOS],
  open: [openCost, ERDOS],
  blanked: [blankedScore, CONJECTURES],
  "even-blanked": [evenBlankedScore, ERDOS],
  proofs: [originalProofs, CONJECTURES],
};

const command = new Command("npm run bench:mathlib --")
  .argument("<projects...>", "built Lake projects: miniF2F-lean4, formal-conjectures, or both")
  .addOption(new Option("--only <rows...>").choices(Object.keys(PARTS)))
  .option("--sample <n>", "files for each row, in the place of all", positive, Infinity)
  .option("--jobs <n>", "Lean workers", positive, defaultJobs())
  .parse();
const { only, sample, jobs } = command.opts<{
  only?: string[];
  sample: number;
  jobs: number;
}>();
const projects = await Promise.all(
  command.args.map((folder) => openProject(resolve(process.env.INIT_CWD ?? "", folder))),
);

// Building the program and its checker is no part of any figure.
for (const { root } of projects) await startProve(root, ["doctor"]);
const versions = [...new Set(projects.map(({ lean }) => lean.version))].join(", ");
print(`Lean ${versions}, ${cpus().length} × ${cpus()[0]?.model}, --jobs ${jobs}, load ${loadavg()[0]}`);

const rows: Row[] = [["Measure", "Result", "Target"]];
for (const [name, [measure, ...folders]] of Object.entries(PARTS)) {
  if (only && !only.includes(name)) continue;
  const [problems] = folders.flatMap((folder) => findProblems(projects, folder) ?? []);
  const measureOn = (problems: Problems): Promise<Row[]> =>
    withScratch((folder) => measure({ problems, sample, jobs, folder }));
  const measured: Row[] = problems
    ? await (USES_MODULES ? withModuleForm(problems, measureOn) : measureOn(problems)).catch(failed(name))
    : [[name, `skipped: no project has ${folders.join(" or ")}`, ""]];
  console.error(table(measured));
  rows.push(...measured);
}
print(`\n${table(rows)}`);

/** The other rows take long, and are not lost with this one. */
function failed(name: string): (error: unknown) => Row[] {
  return (error) => {
    process.exitCode = 1;
    return [[name, `failed: ${messageOf(error)}`, ""]];
  };
}

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a positive whole number.");
  return Number(text);
}
