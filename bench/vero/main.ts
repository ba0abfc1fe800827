/** Automation on specifications of real programs: `npm run bench:vero -- PROJECT…`. */
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename, join, resolve } from "node:path";
import { Command } from "commander";
import { globSync } from "tinyglobby";
import { print, table } from "../../src/cli/terminal.ts";
import { withScratch } from "../../src/lean/cache.ts";
import type { Goal } from "../../src/lean/protocol.ts";
import { automate, firstOf, isProved, provedBy, shuffled } from "../auto/rivals.ts";

const TOOLCHAIN = new URL("../../lean-project/lean-toolchain", import.meta.url);

const command = new Command("npm run bench:vero --")
  .argument("<projects...>", "folders under `benchmarks` of sunblaze-ucb/vero that need no other package")
  .option("--sample <n>", "specifications of each project", Number, 4)
  .option("--seconds <n>", "for each target and prover", Number, 20)
  .option("--jobs <n>", "Lean workers", Number, cpus().length)
  .parse();
const { sample, ...limits } = command.opts<{ sample: number; seconds: number; jobs: number }>();

const scores: [string, ...number[]][] = [];
for (const project of command.args) {
  await withScratch(async (folder) => {
    cpSync(resolve(process.env.INIT_CWD ?? "", project), folder, { recursive: true });
    cpSync(TOOLCHAIN, join(folder, "lean-toolchain"));
    const targets = await automate([writeTheorems(folder)], limits);
    const byLine = await provedBy(stockLine, targets, limits);
    scores.push([basename(project), targets.length, targets.filter(isProved).length, byLine.length]);
  });
}
const totals = [1, 2, 3].map((column) => scores.reduce((sum, row) => sum + Number(row[column]), 0));
const rows = [["project", "targets", "proved", "one line"], ...scores, ["all", ...totals]];
print(table(rows.map((row) => row.map(String))));

/** Writes a file with a theorem for each specification of the sample, and returns its path. */
function writeTheorems(folder: string): string {
  const files = globSync("*/Spec/**/*.lean", { cwd: folder }).toSorted();
  const text = files.map((file) => readFileSync(join(folder, file), "utf8")).join("\n");
  const captured = (pattern: RegExp): string[] => [...new Set(Array.from(text.matchAll(pattern), ([, name]) => name!))];
  const names = shuffled(captured(/^def spec_(\S+) \(_?impl/gm)).slice(0, sample);
  const lines = [
    ...files.map((file) => `import ${file.replace(/\.lean$/, "").replaceAll("/", ".")}`),
    ...captured(/^namespace (\S+)/gm).map((name) => `open ${name}`),
    ...names.map((name) => `theorem prove_${name} : spec_${name} canonical := sorry`),
  ];
  const path = join(folder, "Theorems.lean");
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}

function stockLine({ definitions }: Goal): string {
  const names = definitions.map(({ name }) => name).join(", ");
  return firstOf(["rfl", "decide", `simp_all [${names}]`, `grind [${names}]`]);
}
