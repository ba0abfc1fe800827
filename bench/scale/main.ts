/** Whether time and memory grow linearly with the targets of one file: `npm run bench:scale [TARGETS…]`. */
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { print, table } from "../../src/cli/terminal.ts";
import { prove } from "../../src/index.ts";
import { memoryOf } from "../../src/lean/pool/memory.ts";

interface Figures {
  proved: number;
  seconds: number;
  /** Of this process alone. */
  cpuSeconds: number;
  megabytes: number;
  sittings: number;
}

/** No two are the same goal, so that the cache cannot help a first run. */
function easyTargets(amount: number): string {
  const theorem = (index: number): string =>
    `theorem t${index} (n : Nat) : n + ${index} < 2 * n + ${index + 1} := by\n  sorry\n`;
  return Array.from({ length: amount }, (_, index) => theorem(index)).join("\n");
}

async function measure(folder: string): Promise<Figures> {
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, memoryOf(process.pid))), 200);
  const versions = new Set<number>();
  const cpu = process.cpuUsage();
  const { run, targets } = await prove(join(folder, "Easy.lean"), {
    db: join(folder, "prove.db"),
    out: join(folder, "solved"),
    onProgress(progress) {
      if (progress.kind === "target" && progress.target.solution)
        versions.add(statSync(progress.target.solution).mtimeMs);
    },
  }).finally(() => clearInterval(sampler));
  const { user, system } = process.cpuUsage(cpu);
  const proved = targets.filter(({ status }) => status === "proved").length;
  return {
    proved,
    seconds: run.seconds,
    cpuSeconds: (user + system) / 1e6,
    megabytes: peak / 1e6,
    sittings: versions.size,
  };
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100, 1000];
const rows = [["targets", "run", "proved", "seconds", "ms a target", "Node CPU s", "peak MB", "judge runs"]];
delete process.env.PROVE_MODEL;
// The first size only warms up: it builds our Lean code if need be.
for (const [index, size] of [1, ...sizes].entries()) {
  const folder = mkdtempSync(join(tmpdir(), "prove-scale-"));
  writeFileSync(join(folder, "Easy.lean"), easyTargets(size));
  for (const name of ["first", "again"]) {
    const { proved, seconds, cpuSeconds, megabytes, sittings } = await measure(folder);
    const each = Math.round((1000 * seconds) / size);
    const figures = [proved, seconds.toFixed(1), each, cpuSeconds.toFixed(1), Math.round(megabytes), sittings];
    if (index > 0) rows.push([size, name, ...figures].map(String));
  }
  rmSync(folder, { recursive: true });
}
print(table(rows));
