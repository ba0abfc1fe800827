/** Easy theorems in any number, and a model that finds them hard. */
import { lean } from "../../test/support/scripted-model.ts";

const TARGETS_PER_FILE = 40;
/** One target in so many has a lemma that is never proved, so that the work never runs out. */
const HOPELESS = 8;

export const LEMMA_PROOF = "by omega -- right";

function parts(index: number): string[] {
  const k = index + 2;
  return [`n % ${k} < ${k}`, `n / ${k} * ${k} ≤ n`, `n < ${k} * (n / ${k} + 1)`];
}

function header(index: number): string {
  return `theorem target_${index} (n : Nat) : ${parts(index).join(" ∧ ")}`;
}

export function problemFiles(targets: number): Record<string, string> {
  const files: Record<string, string> = {};
  for (let index = 0; index < targets; index++) {
    const path = `problems/${Math.floor(index / TARGETS_PER_FILE)}.lean`;
    files[path] = `${files[path] ?? ""}${header(index)} := sorry\n\n`;
  }
  return files;
}

/** A target is only ever proved from its three lemmas. A third of the replies are wrong. */
export function replyTo(role: string, goal: string): string {
  const [, kind, index, part] = /^(target|part)_(\d+)(?:_(\d))?$/.exec(goal) ?? [];
  if (!["proposer", "expert", "decomposer"].includes(role)) return "I have no opinion.";
  const hopeless = Number(index) % HOPELESS === 0 && part === "2";
  if (!kind || hopeless || Math.random() < 1 / 3) return lean(`by exact guess_${Math.floor(Math.random() * 1e9)}`);
  if (kind === "part") return lean(LEMMA_PROOF);
  const lemmas = parts(Number(index)).map(
    (claim, position) => `theorem part_${index}_${position} (n : Nat) : ${claim} := sorry`,
  );
  const proof = `⟨${lemmas.map((_, position) => `part_${index}_${position} n`).join(", ")}⟩`;
  return lean([...lemmas, `${header(Number(index))} := ${proof}`].join("\n\n"));
}
