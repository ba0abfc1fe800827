/** The rows on choosing a night's work from the Erdős folder. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { execa } from "execa";
import { GIGABYTE } from "../../src/lean/pool/memory.ts";
import { descendantsOf } from "../../test/support/processes.ts";
import { type Problems, shortestFirst } from "./project.ts";
import type { Row, Setting } from "./runs.ts";
import { inUnits, prove, timed, unitOf } from "./timing.ts";

const SAMPLE_MS = 200;

/** In bytes. `shared` divides each page among the processes that map it, and `resident` counts it for each. */
interface Memory {
  shared: number;
  resident: number;
}

export async function choosing({ problems, sample, jobs, folder }: Setting): Promise<Row[]> {
  const files = problems.files.slice(0, sample);
  const unit = await unitOf(problems);
  const cold = await coldMemory(problems);
  const list = (store: string, ...flags: string[]) =>
    prove(folder, [...files, "--list", ...flags], join(folder, store));

  const first = await timed(() => withPeak(() => list("all.db", "--jobs", "1")));
  const second = await timed(() => list("all.db", "--jobs", `${jobs}`));
  const tagged = await timed(() => list("tagged.db", "--tagged", "textbook", "--jobs", `${jobs}`));
  const { value: listing, peak } = first.value;
  if (JSON.stringify(listing.targets) !== JSON.stringify(second.value.targets))
    throw new Error("The second listing differs from the first.");

  const loaded = files.length - listing.errors.length;
  // The sampling would count as its CPU time.
  const firstTime = inUnits({ wall: first.wall, cpu: NaN }, unit);
  return [
    [`--list --jobs 1 on ${files.length} Erdős files, of which ${loaded} load`, firstTime, "none"],
    ["Its peak memory, against one cold import's", compared(peak, cold), "1.5×"],
    ["A second --list", inUnits(second, unit), "2"],
    [`--tagged textbook on an empty store: ${tagged.value.targets.length} targets`, inUnits(tagged, unit), "15"],
  ];
}

async function coldMemory(problems: Problems): Promise<Memory> {
  const options = { cwd: problems.root, reject: false };
  for (const file of shortestFirst(problems)) {
    const { value, peak } = await withPeak(() => execa(problems.lake, ["env", "lean", file], options));
    if (value.exitCode === 0) return peak;
  }
  throw new Error("No file elaborates.");
}

/** The most that all the processes which `work` starts hold at one time. */
async function withPeak<Value>(work: () => Promise<Value>): Promise<{ value: Value; peak: Memory }> {
  const peak = { shared: 0, resident: 0 };
  const working = work();
  const ended = working.then(
    () => true,
    () => true,
  );
  while (!(await Promise.race([ended, setTimeout(SAMPLE_MS, false)]))) {
    const rollups = descendantsOf(process.pid).map(({ pid }) => rollupOf(pid));
    peak.shared = Math.max(peak.shared, total(rollups, /^Pss: +(\d+)/m));
    peak.resident = Math.max(peak.resident, total(rollups, /^Rss: +(\d+)/m));
  }
  return { value: await working, peak };
}

function rollupOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/smaps_rollup`, "utf8");
  } catch {
    return ""; // The process has ended, or this is not Linux.
  }
}

function total(rollups: string[], kilobytes: RegExp): number {
  return rollups.reduce((sum, rollup) => sum + Number(kilobytes.exec(rollup)?.[1] ?? 0) * 1024, 0);
}

function compared(peak: Memory, cold: Memory): string {
  if (cold.shared === 0) return "measured only on Linux";
  const ratio = (kind: keyof Memory): string => `${(peak[kind] / cold[kind]).toPrecision(3)}×`;
  return `${ratio("shared")}, ${(peak.shared / GIGABYTE).toPrecision(3)} GB (resident sizes ${ratio("resident")})`;
}
