import { memoryOf } from "../../src/lean/pool/memory.ts";
import { descendantsOf } from "../../test/support/processes.ts";
import { bare, cold, type Contender, languageServer, pool, repl, type Setting } from "./checkers.ts";
import { type Candidate, PROOFS } from "./files.ts";

/** The milliseconds of each contender that was given a candidate. */
export type Timing = Record<string, number | undefined>;

/** Cold `lean`, whose time hardly depends on the candidate, gets only the first few, once. */
const COLD_CHECKS = 2;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

/**
 * The median time of each candidate in each contender, after a round to warm up. They take turns at each candidate, so
 * that a change in the machine's load hits all alike.
 */
export async function latencies(
  setting: Setting,
  candidates: Candidate[],
  rounds: number,
  replProgram?: string,
): Promise<Timing[]> {
  const contenders = Object.entries({
    pool: await pool(setting),
    bare: await bare(setting),
    ...(replProgram && { repl: await repl(setting, replProgram) }),
    server: await languageServer(setting),
    cold: await cold(setting),
  });
  const samples = candidates.map((): Record<string, number[]> => ({}));
  for (let round = 0; round <= rounds; round++) {
    for (const [index, sample] of samples.entries()) {
      for (const [name, contender] of contenders) {
        if (name === "cold" && (round < rounds || index >= COLD_CHECKS)) continue;
        const milliseconds = await timed(contender, candidates, round * candidates.length + index);
        if (round > 0) (sample[name] ??= []).push(milliseconds);
      }
    }
  }
  for (const [, contender] of contenders) await contender.close();
  return samples.map((sample) =>
    Object.fromEntries(Object.entries(sample).map(([name, times]) => [name, median(times)])),
  );
}

/** Checks a second with two workers, over the same with one: the median of three turns, after one to warm up. */
export async function speedUp(setting: Setting): Promise<number> {
  const [one, two] = [await pool(setting, 1), await pool(setting, 2)];
  const ratios: number[] = [];
  while (ratios.length < 4) ratios.push((await flood(one, PROOFS, 120)) / (await flood(two, PROOFS, 120)));
  await Promise.all([one.close(), two.close()]);
  return median(ratios.slice(1));
}

/** One worker's bytes after 100 checks, and after `checks`. As in a search, most are wrong: five in six. */
export async function memoryGrowth(setting: Setting, checks: number): Promise<[number, number]> {
  const wrong = PROOFS.filter(({ right }) => !right);
  const mix = [...PROOFS, ...wrong, ...wrong, ...wrong, ...wrong];
  const contender = await pool(setting);
  const worker = descendantsOf(process.pid).findLast(({ argv }) => argv.at(-1)?.endsWith("Server.lean"))?.pid ?? 0;
  await flood(contender, mix, 100);
  const early = memoryOf(worker);
  await flood(contender, mix, checks - 100);
  const late = memoryOf(worker);
  await contender.close();
  if (late === 0) throw new Error("The worker did not last.");
  return [early, late];
}

async function flood(contender: Contender, candidates: Candidate[], checks: number): Promise<number> {
  const started = performance.now();
  await Promise.all(Array.from({ length: checks }, (_, serial) => timed(contender, candidates, serial)));
  return performance.now() - started;
}

/** A wrong verdict ends the benchmark. */
async function timed(contender: Contender, candidates: Candidate[], serial: number): Promise<number> {
  const { proof, right } = candidates[serial % candidates.length] as Candidate;
  const started = performance.now();
  const { accepted, milliseconds = performance.now() - started } = await contender.check(proof(serial));
  if (accepted !== right) throw new Error(`A checker ${accepted ? "accepted" : "rejected"}: ${proof(serial)}`);
  return milliseconds;
}
