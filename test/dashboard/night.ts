/** Real runs, with real Lean and a scripted model, that leave something for every page to show. */
import { Workspace } from "../support/cli.ts";
import { lean, type ScriptedRequest, startScriptedModel } from "../support/scripted-model.ts";

/** Would close a script or a comment, run code and fetch a picture, if it were ever taken as markup. */
export const HOSTILE = `</script></pre>--><img src=x onerror="document.title='hacked'"><b id=hostile>bold</b>`;
export const REPLY_PROSE = "Let me think about this one.";
export const HINT = "Multiply out, and use induction on $n$.";
export const LESSON = "Unfolding alone gets nowhere.";
export const CRITIQUE = "Its lemma hides the whole difficulty.";

const SUM = `def sumTo : Nat → Nat
  | 0 => 0
  | n + 1 => sumTo n + (n + 1)`;

const FILES = {
  "hint.md": HINT,
  "prove.toml": "[search]\nturns = 2\nbreadth = 0\nsalvage = false\ndepth = 1\n",
  "sums.lean": `namespace Sums

${SUM}

/-- Only a neighbour. -/
theorem bystander (n : Nat) (h : n < 0) : sumTo 3 = 6 := by sorry

/-- The sum of the first $n$ numbers is $\\frac{n(n+1)}{2}$. -/
theorem gauss (n : Nat) : sumTo n = n * (n + 1) / 2 := by sorry

theorem too_small (n : Nat) : sumTo n ≤ 2 * n := by sorry

end Sums
`,
  "hard.lean": `namespace Sums

${SUM}

/-- Twice a sum $\\sum_{k=1}^{n} k$ is at least $n^2$, for every $n \\in \\mathbb{N}$. \u001b[2J${HOSTILE} -/
theorem stubborn (n : Nat) : n * n ≤ 2 * sumTo n := by sorry

/-- $${"a_1 + ".repeat(40)}1$, in one line. -/
theorem bystander : sumTo 4 = 10 := by sorry

end Sums
`,
  "broken.lean": "import NoSuchModule\n",
};

const GAUSS_PLAN = `theorem known : 2 * 4 < sumTo 4 := by sorry

/-- One step of the sum. ${HOSTILE} -/
theorem sum_step (n : Nat) : 2 * sumTo (n + 1) = 2 * sumTo n + 2 * (n + 1) := by sorry

/-- The formula without division: $2 S_n = n(n+1)$. -/
theorem twice_sum (n : Nat) : 2 * sumTo n = n * (n + 1) := by sorry

theorem gauss (n : Nat) : sumTo n = n * (n + 1) / 2 := by
  have := known
  have := twice_sum n
  omega`;

const DISPROOF = `theorem sum_four : 2 * 4 < sumTo 4 := by decide

theorem too_small.disproof : ¬ ∀ n : Nat, sumTo n ≤ 2 * n := fun h => Nat.not_le.mpr sum_four (h 4)`;
const WRONG = "by\n  unfold sumTo\n  exact no_such_lemma n";

const PROOFS: Record<string, string> = {
  bystander: "by decide",
  latecomer: "by decide",
  sum_step: `by\n  have note : ${JSON.stringify(HOSTILE)} = ${JSON.stringify(HOSTILE)} := rfl\n  rw [sumTo]\n  omega`,
  twice_sum: "by\n  induction n with\n  | zero => rfl\n  | succ n ih => rw [sum_step, ih]; grind",
  square_le: "by\n  exact Nat.mul_le_mul_left n (Nat.le_succ n)",
};

const FALSE_PLAN = `theorem optimist (n : Nat) : n * n ≤ sumTo n := by sorry

theorem stubborn (n : Nat) : n * n ≤ 2 * sumTo n := by
  have := optimist n
  omega`;

const REFUTATION = "theorem optimist.disproof : ¬ ∀ n : Nat, n * n ≤ sumTo n := fun h => absurd (h 2) (by decide)";

/** A new plan for each `variant`, with a lemma that the model never proves. */
function stubbornPlan(variant: number) {
  return `/-- A square is at most the next oblong number. -/
theorem square_le (n : Nat) : n * n ≤ n * (n + 1) := by sorry

/-- The lower half of the closed form. -/
theorem lower_${variant} (n : Nat) : n * (n + 1) + ${variant} ≤ 2 * sumTo n + ${variant} := by sorry

theorem stubborn (n : Nat) : n * n ≤ 2 * sumTo n := by
  have := square_le n
  have := lower_${variant} n
  omega`;
}

export function script({ role, goal, index, messages, prompt }: ScriptedRequest) {
  const name = goal.replace("Sums.", "");
  const reply = (code: string) => `${REPLY_PROSE}\n${lean(code)}`;
  if (role === "rater") return `CRITIQUE 1: ${CRITIQUE}\nCRITIQUE 2: ${CRITIQUE}\nRANKING: 2 > 1 > 3`;
  if (role === "reviewer") return "REASON: The lemmas are easier than the goal.\nVERDICT: accept";
  if (name === "bystander" && messages.every((message) => message.role !== "assistant")) return reply(WRONG);
  if (name === "too_small") return `${reply(DISPROOF)}\nCounterexample: n = 4`;
  if (name === "gauss") return reply(GAUSS_PLAN);
  if (name === "stubborn")
    return reply(role === "decomposer" && !prompt.includes("optimist") ? FALSE_PLAN : stubbornPlan(index));
  if (name === "optimist") return `${reply(REFUTATION)}\nCounterexample: n = 2`;
  return `${reply(PROOFS[name] ?? WRONG)}\nLESSON: ${LESSON}`;
}

/** Run 1 disproves `too_small`. Run 2 takes everything: it proves three more, and `stubborn` evolves in vain. */
export async function night(): Promise<Workspace> {
  const workspace = new Workspace(FILES);
  const model = await startScriptedModel(script);
  const flags = `--no-auto --jobs 1 --model scripted --base-url ${model.url} --price 3,15,0.3 --max-calls 30`.split(
    " ",
  );
  try {
    await workspace.prove(["sums.lean", "--theorem", "too_small", ...flags]);
    await workspace.prove(["sums.lean", "hard.lean", "broken.lean", "--hint", "hint.md", ...flags]);
  } finally {
    await model.close();
  }
  return workspace;
}
