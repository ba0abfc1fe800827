import { memoryOf } from "../../src/lean/memory.ts";
import { descendantsOf } from "../../test/support/processes.ts";
import { bare, cold, type Contender, languageServer, pool, repl, type Setting } from "./checkers.ts";
import { CANDIDATES } from "./files.ts";

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

/**
 * The median time of a check in each contender, after a round to warm up. They take turns at each candidate, so that a
 * change in the machine's load hits all alike. Cold `lean`, whose time hardly depends on the candidate, gets four.
 */
export async function latencies(
  setting: Setting,
  rounds: number,
  replProgram?: string,
): Promise<Record<string, number>> {
  const contenders: Record<string, Contender> = {
    pool: await pool(setting),
    bare: await bare(setting),
    ...(replProgram && { repl: await repl(setting, replProgram) }),
    server: await languageServer(setting),
    cold: await cold(setting),
  };
  const samples = Object.entries(contenders).map(([name, contender]) => ({
    name,
    contender,
    times: CANDIDATES.map((): number[] => []),
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const index of CANDIDATES.keys()) {
      const taking = samples.filter(({ name }) => name !== "cold" || (round === rounds && index < 4));
      for (const { contender, times } of taking) {
        const milliseconds = await timed(contender, round * CANDIDATES.length + index);
        if (round > 0) times[index]?.push(milliseconds);
      }
    }
  }
  for (const { contender } of samples) await contender.close();
  return Object.fromEntries(
    samples.map(({ name, times }) => [name, median(times.filter(({ length }) => length > 0).map(median))]),
  );
}

/** Checks a second with two workers, over the same with one. */
export async function speedUp(setting: Setting, rounds: number): Promise<number> {
  const [one, two] = [await pool(setting, 1), await pool(setting, 2)];
  const ratios: number[] = [];
  for (let round = 0; round <= rounds; round++) ratios.push((await flood(one, 240)) / (await flood(two, 240)));
  await Promise.all([one.close(), two.close()]);
  return median(ratios.slice(1));
}

/** One worker's bytes after 100 checks, and after `checks`. */
export async function memoryGrowth(setting: Setting, checks: number): Promise<[number, number]> {
  const contender = await pool(setting);
  const worker = descendantsOf(process.pid).findLast(({ argv }) => argv.at(-1)?.endsWith("Server.lean"))?.pid ?? 0;
  await flood(contender, 100);
  const early = memoryOf(worker);
  await flood(contender, checks - 100);
  const late = memoryOf(worker);
  await contender.close();
  if (late === 0) throw new Error("The worker did not last.");
  return [early, late];
}

async function flood(contender: Contender, checks: number): Promise<number> {
  const started = performance.now();
  await Promise.all(Array.from({ length: checks }, (_, serial) => timed(contender, serial)));
  return performance.now() - started;
}

/** A comment makes each text new, so that no cache can answer. A wrong verdict ends the benchmark. */
async function timed(contender: Contender, serial: number): Promise<number> {
  const { proof = "", right } = CANDIDATES[serial % CANDIDATES.length] ?? {};
  const started = performance.now();
  const { accepted, milliseconds = performance.now() - started } = await contender.check(`-- ${serial}\n  ${proof}`);
  if (accepted !== right) throw new Error(`A checker ${accepted ? "accepted" : "rejected"}: ${proof}`);
  return milliseconds;
}
