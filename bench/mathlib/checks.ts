/** The rows on single checks, which go straight to the pool. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { LocalLean } from "../../src/lean/local.ts";
import { GIGABYTE, memoryOf } from "../../src/lean/pool/memory.ts";
import { descendantsOf } from "../../test/support/processes.ts";
import { talkTo } from "../check/checkers.ts";
import { median } from "../check/latency.ts";
import { asModule } from "../../test/support/modules.ts";
import type { Problems } from "./project.ts";
import type { Row, Setting } from "./runs.ts";

const BARE = fileURLToPath(new URL("../check/Bare.lean", import.meta.url));
const ROUNDS = 5;
const CHECKS = 1000;

/** A statement, and a right and a wrong proof of it. */
const THEOREMS = [
  ["(a b : ℝ) (h : a + b = 2) : a * b ≤ 1", "nlinarith [sq_nonneg (a - b)]", "linarith"],
  ["(x : ℚ) (h : x ≠ 0) : (x ^ 2 + x) / x = x + 1", "field_simp", "norm_num"],
  ["(a b c : ℤ) : (a + b + c) ^ 2 - (a - b - c) ^ 2 = 4 * a * (b + c)", "ring", "simp"],
  [
    "(n : ℕ) : ∑ i ∈ Finset.range n, (2 * i + 1) = n ^ 2",
    "induction n with\n  | zero => simp\n  | succ n ih => rw [Finset.sum_range_succ, ih]; ring",
    "induction n <;> simp_all",
  ],
  ["(s t : Set ℕ) (h : s ⊆ t) : s ∩ t = s", "aesop", "ext x; simp; omega"],
  ["(x : ℝ) (h : 0 < x) : 0 < x ^ 3 + 2 * x / (1 + x)", "positivity", "nlinarith"],
] as const;

interface Candidate {
  target: string;
  statement: string;
  proof: string;
  isRight: boolean;
}

const CANDIDATES: Candidate[] = THEOREMS.flatMap(([statement, ...proofs], index) =>
  proofs.map((proof, position) => ({ target: `bench_${index}`, statement, proof, isRight: position === 0 })),
);

/** The first step differs each time, so that no check resumes from an earlier one. */
function codeOf({ target, statement, proof }: Candidate, serial: number): string {
  return `theorem ${target} ${statement} := by\n  have _step${serial} : True := trivial\n  ${proof}`;
}

function prefixOf({ isModule }: Problems): string {
  const plain = "import Mathlib\n";
  return isModule ? asModule(plain) : plain;
}

async function withPool<Result>(
  problems: Problems,
  work: (check: (candidate: Candidate, serial: number) => Promise<number>) => Promise<Result>,
): Promise<Result> {
  const lean = new LocalLean({ jobs: 1, notify: console.error });
  const theorems = THEOREMS.map(([statement], index) => `theorem bench_${index} ${statement} := sorry\n`);
  const source = { path: join(problems.root, "Bench.lean"), text: prefixOf(problems) + theorems.join("") };
  const open = async (target: string) => {
    const opened = await lean.request("open", { source, target });
    if (!opened.ok) throw new Error(opened.message);
    return [target, opened.result.goal] as const;
  };
  try {
    const goals = new Map(await Promise.all(THEOREMS.map((_, index) => open(`bench_${index}`))));
    return await work(async (candidate, serial) => {
      const { target, isRight } = candidate;
      const [goal, code, started] = [goals.get(target)!, codeOf(candidate, serial), performance.now()];
      const outcome = await lean.request("check", { source, target, goal, code });
      if (!outcome.ok || (outcome.result.verdict === "proof") !== isRight)
        throw new Error(`A wrong outcome for ${code}\n${JSON.stringify(outcome)}`);
      return performance.now() - started;
    });
  } finally {
    await lean.close();
  }
}

/** The two take turns at each candidate, after a round to warm up, so that a change in load hits both alike. */
export async function latency({ problems, folder }: Setting): Promise<Row[]> {
  const { root, lake, lean } = problems;
  writeFileSync(join(folder, "Prefix.lean"), prefixOf(problems));
  const bare = talkTo([lake, "env", "lean", "--run", BARE, join(folder, "Prefix.lean")], lean, "\n", root);
  const samples = CANDIDATES.map((candidate) => ({ candidate, ours: new Array<number>(), bare: new Array<number>() }));
  await withPool(problems, async (check) => {
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [index, sample] of samples.entries()) {
        const serial = round * samples.length + index;
        sample.ours.push(await check(sample.candidate, serial));
        sample.bare.push((await bare.ask<[boolean, number]>(codeOf(sample.candidate, serial)))[1] / 1e6);
      }
    }
  }).finally(bare.close);
  const [ours = NaN, least = NaN] = (["ours", "bare"] as const).map((side) =>
    samples.reduce((sum, sample) => sum + median(sample[side].slice(1)) / samples.length, 0),
  );
  const figure = `${(ours / least).toPrecision(3)}× (${ours.toFixed(1)} ms and ${least.toFixed(1)} ms)`;
  return [["A check, against Lean's bare elaboration", figure, "1.2×"]];
}

/** One check asks `exact?`, so that the worker holds its index. */
export function memory({ problems, sample }: Setting): Promise<Row[]> {
  const checks = Math.min(CHECKS, sample * CANDIDATES.length);
  const workers = (): number[] =>
    descendantsOf(process.pid).flatMap(({ pid, argv }) => (argv.at(-1)?.endsWith("Server.lean") ? [pid] : []));
  return withPool(problems, async (check) => {
    const worker = workers().at(-1) ?? 0;
    const proof = "have : s ∩ t ⊆ s := by exact?\n  exact Set.inter_eq_left.2 h";
    await check({ target: "bench_4", statement: THEOREMS[4][0], proof, isRight: true }, 0);
    for (let serial = 1; serial < checks; serial++) await check(CANDIDATES[serial % CANDIDATES.length]!, serial);
    if (!workers().includes(worker)) throw new Error("The worker did not last.");
    const figure = `${(memoryOf(worker) / GIGABYTE).toPrecision(3)} GB`;
    return [[`A worker's own memory after ${checks} checks`, figure, "under 2 GB"]];
  });
}
