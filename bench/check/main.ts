import { cpus, loadavg } from "node:os";
import { Command, Option } from "commander";
import { print, table } from "../../src/cli/terminal.ts";
import { withScratch } from "../../src/lean/cache.ts";
import { provideToolchain } from "../../src/lean/toolchain/toolchain.ts";
import { multiplyAttempts, runBatch, writeEasyFiles } from "./batches.ts";
import { type BenchFile, type Candidate, FILES, PROOFS, REPAIRS, SHORT } from "./files.ts";
import { latencies, median, memoryGrowth, speedUp, type Timing } from "./latency.ts";
import { mcpLatency } from "./mcp.ts";

const PARTS = { latency, mcp, workers, memory, batches };

const options = new Command("npm run bench:check --")
  .option("--repl <program>", "a built leanprover-community/repl, to compare with")
  .option("--rounds <n>", "how often each candidate is timed", Number, 5)
  .option("--checks <n>", "the checks after which memory is measured", Number, 10_000)
  .addOption(new Option("--only <parts...>").choices(Object.keys(PARTS)))
  .parse()
  .opts<{ repl?: string; rounds: number; checks: number; only?: string[] }>();

const lean = await provideToolchain(null, { notify: console.error, signal: new AbortController().signal });
print(
  `Lean ${lean.version}, Node.js ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]}`,
);
for (const [name, part] of Object.entries(PARTS)) {
  if (options.only?.includes(name) ?? true) print(`\n${await withScratch(part)}`);
}

async function latency(folder: string): Promise<string> {
  const rows = [
    ["Median check", "pool", "bare elaboration", "pool ÷ bare", "repl ÷ pool", "lean --server ÷ pool", "cold ÷ pool"],
  ];
  const measure = (file: BenchFile, candidates: Candidate[]): Promise<Timing[]> =>
    latencies({ file, folder, lean }, candidates, options.rounds, options.repl);
  for (const file of FILES) {
    const timings = await measure(file, PROOFS);
    rows.push(rowOf(file.name, timings));
    if (file !== SHORT) continue;
    const byWeight = timings.toSorted((a, b) => (a.bare ?? 0) - (b.bare ?? 0));
    rows.push(rowOf("  its lighter half", byWeight.slice(0, byWeight.length / 2)));
    rows.push(rowOf("  its heavier half", byWeight.slice(byWeight.length / 2)));
    rows.push(rowOf("  repairs of a last step", await measure(file, REPAIRS)));
  }
  return table(rows);
}

function rowOf(name: string, timings: Timing[]): string[] {
  const of = (contender: string): number => median(timings.flatMap((timing) => timing[contender] ?? []));
  const [pool, bare] = [of("pool"), of("bare")];
  const rivals = ["repl", "server", "cold"].map(of).map((time) => (time ? times(time / pool) : "not run"));
  return [name, `${pool.toFixed(1)} ms`, `${bare.toFixed(1)} ms`, times(pool / bare), ...rivals];
}

async function mcp(folder: string): Promise<string> {
  const { mcp: through, pool } = await mcpLatency(folder);
  return `A check over MCP: ${through.toFixed(1)} ms, ${(through - pool).toFixed(1)} ms more than in the pool`;
}

async function workers(folder: string): Promise<string> {
  return `Two workers against one: ${times(await speedUp({ file: SHORT, folder, lean }))}`;
}

async function memory(folder: string): Promise<string> {
  const [early, late] = await memoryGrowth({ file: SHORT, folder, lean }, options.checks);
  const megabytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MB`;
  return `A worker after 100 checks: ${megabytes(early)}; after ${options.checks}: ${megabytes(late)} (${times(late / early)})`;
}

async function batches(folder: string): Promise<string> {
  const rows = [["Batch", "proved", "seconds", "checks", "workers started", "judges started", "TypeScript's CPU"]];
  const measure = async (name: string, files: string[]): Promise<void> => {
    const { result, workers, judges, typescriptShare } = await runBatch(folder, files);
    const proved = result.targets.filter(({ status }) => status === "proved").length;
    const figures = [proved, result.run.seconds.toFixed(1), result.run.leanChecks, workers, judges];
    rows.push([name, ...figures.map(String), `${(100 * typescriptShare).toFixed(1)}%`]);
  };
  const hundred = writeEasyFiles(folder, 1, 100, 0);
  await measure("one file of 100 targets", hundred);
  await measure("the same again", hundred);
  await measure("20 files of 5 targets", writeEasyFiles(folder, 20, 5, 1000));
  multiplyAttempts(folder, 1_000_000);
  await measure("20 more, a million attempts stored", writeEasyFiles(folder, 20, 5, 2000));
  return table(rows);
}

function times(ratio: number): string {
  return `${ratio.toPrecision(3)}×`;
}
