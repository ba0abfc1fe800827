/** Automation beside `grind` and `try?`, on any folders: `npm run bench:auto -- FOLDER…`. */
import { rmSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { dirname, join } from "node:path";
import { Command } from "commander";
import PQueue from "p-queue";
import { checkerOption } from "../../src/cli/options.ts";
import { note, print, table } from "../../src/cli/terminal.ts";
import { prove } from "../../src/index.ts";
import { makeScratch } from "../../src/lean/cache.ts";
import { LocalLean } from "../../src/lean/local.ts";
import { provideToolchain } from "../../src/lean/toolchain/toolchain.ts";
import type { TargetResult } from "../../src/results.ts";
import { BASELINES, baselinesThatProve } from "./baselines.ts";
import { profile } from "./rules.ts";
import { pathsInForm } from "../../test/support/modules.ts";

const command = new Command("npm run bench:auto --")
  .argument("[folders...]", "of Lean files that need no Lake project", ["test/cases/ladder"])
  .option("--seconds <n>", "for each target and prover", Number, 20)
  .option("--jobs <n>", "Lean processes at once", Number, cpus().length)
  .option("--no-baselines", "leave out `grind` and `try?`")
  .option("--no-rules", "leave out the table of rules")
  .option("--no-sole", "do not run each proved target again without each rule of its proof")
  .option("--trace", "print every goal and step of the rules")
  .addOption(checkerOption())
  .parse();
const { seconds, jobs, baselines, rules, sole, trace, checker } = command.opts<{
  seconds: number;
  jobs: number;
  baselines: boolean;
  rules: boolean;
  sole: boolean;
  trace?: boolean;
  checker?: "auto" | "core";
}>();

const lean = await provideToolchain(null, { notify: note, signal: new AbortController().signal });
print(`Lean ${lean.version}, ${cpus().length} × ${cpus()[0]?.model}, ${jobs} jobs, load ${loadavg()[0]}`);
delete process.env.PROVE_MODEL;

const folder = makeScratch();
process.on("exit", () => rmSync(folder, { recursive: true }));
const { targets, errors } = await prove(pathsInForm(command.processedArgs[0] as string[], folder), {
  db: join(folder, "prove.db"),
  out: join(folder, "solved"),
  timeout: seconds,
  jobs,
  checker,
  onProgress(progress) {
    if (progress.kind === "target") note(lineOf(progress.target));
  },
});
for (const { file, message } of errors) note(`${file}: ${message}`);
const winners = baselines ? await runBaselines() : null;

const rows = [["folder", "targets", "proved", "disproved", "median s", ...(winners ? Object.keys(BASELINES) : [])]];
for (const group of new Set(targets.map(({ file }) => dirname(file)))) {
  const own = targets.filter(({ file }) => dirname(file) === group);
  rows.push(rowOf(group, own));
}
print(table([...rows, rowOf("all", targets)]));
for (const target of targets.filter((each) => !isSettled(each))) print(lineOf(target));
if (rules && checker !== "core") await profile(targets, { seconds, sole, trace });

function isSettled({ status }: TargetResult): boolean {
  return status === "proved" || status === "disproved";
}

function lineOf({ status, name, seconds: spent }: TargetResult): string {
  return `${status} ${name} (${spent.toFixed(1)} s)`;
}

async function runBaselines(): Promise<Map<TargetResult, string[]>> {
  const server = new LocalLean({ jobs: 1, checker: "core" });
  const tasks = targets.map(
    (target) => async () => [target, await baselinesThatProve(target, server, lean, seconds)] as const,
  );
  return new Map(await new PQueue({ concurrency: jobs }).addAll(tasks).finally(() => server.close()));
}

function rowOf(label: string, group: TargetResult[]): string[] {
  const amounts = ["proved", "disproved"].map((wanted) => group.filter(({ status }) => status === wanted).length);
  const times = group.filter(isSettled).map((target) => target.seconds);
  const median = times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];
  const rivals = Object.keys(winners ? BASELINES : {}).map(
    (name) => group.filter((target) => winners?.get(target)?.includes(name)).length,
  );
  return [label, group.length, ...amounts, median?.toFixed(1) ?? "", ...rivals].map(String);
}
