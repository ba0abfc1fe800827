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
  "sums.lean": `namespace Sums

${SUM}

/-- Only a neighbour. -/
theorem bystander : sumTo 3 = 6 := by sorry

/-- The sum of the first $n$ numbers is $\\frac{n(n+1)}{2}$. -/
theorem gauss (n : Nat) : sumTo n = n * (n + 1) / 2 := by sorry

theorem too_small (n : Nat) : sumTo n ≤ 2 * n := by sorry

end Sums
`,
  "hard.lean": `namespace Sums

${SUM}

/-- Twice a sum $\\sum_{k=1}^{n} k$ is at least $n^2$, for every $n \\in \\mathbb{N}$. \u001b[2J${HOSTILE} -/
theorem stubborn (n : Nat) : n * n ≤ 2 * sumTo n := by sorry

theorem bystander : sumTo 4 = 10 := by sorry

end Sums
`,
  "broken.lean": "import NoSuchModule\n",
};

const GAUSS_PLAN = `/-- One step of the sum. ${HOSTILE} -/
theorem sum_step (n : Nat) : 2 * sumTo (n + 1) = 2 * sumTo n + 2 * (n + 1) := by sorry

/-- The formula without division: $2 S_n = n(n+1)$. -/
theorem twice_sum (n : Nat) : 2 * sumTo n = n * (n + 1) := by sorry

theorem gauss (n : Nat) : sumTo n = n * (n + 1) / 2 := by
  have := twice_sum n
  omega`;

const PROOFS: Record<string, string> = {
  bystander: "by decide",
  sum_step: `by\n  have note : ${JSON.stringify(HOSTILE)} = ${JSON.stringify(HOSTILE)} := rfl\n  rw [sumTo]\n  omega`,
  twice_sum: "by\n  induction n with\n  | zero => rfl\n  | succ n ih => rw [sum_step, ih]; grind",
  square_le: "by\n  exact Nat.mul_le_mul_left n (Nat.le_succ n)",
};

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

export function script({ role, goal, index }: ScriptedRequest) {
  const name = goal.replace("Sums.", "");
  const reply = (code: string) => `${REPLY_PROSE}\n${lean(code)}`;
  if (role === "rater") return `CRITIQUE 1: ${CRITIQUE}\nCRITIQUE 2: ${CRITIQUE}\nRANKING: 2 > 1 > 3`;
  if (role === "reviewer") return "REASON: The lemmas are easier.\nVERDICT: accept";
  if (name === "gauss") return reply(GAUSS_PLAN);
  if (name === "stubborn") return reply(stubbornPlan(index));
  return `${reply(PROOFS[name] ?? "by\n  unfold sumTo\n  exact no_such_lemma n")}\nLESSON: ${LESSON}`;
}

/** Run 1 is automation's, which disproves `too_small`. Run 2 is the model's, on everything. */
export async function night(): Promise<Workspace> {
  const workspace = new Workspace({
    ...FILES,
    "prove.toml": "[search]\nlemma-calls = 2\nreplans = 1\nturns = 2\nhints = 0\nsalvage = false\ndepth = 1\n",
  });
  const model = await startScriptedModel(script);
  try {
    await workspace.prove(["sums.lean", "--theorem", "too_small"]);
    const flags = [
      "--model",
      "scripted",
      "--base-url",
      model.url,
      "--price",
      "3,15,0.3",
      "--max-calls",
      "30",
      "--hint",
      "hint.md",
    ];
    await workspace.prove(["sums.lean", "hard.lean", "broken.lean", "--no-auto", "--jobs", "1", ...flags]);
  } finally {
    await model.close();
  }
  return workspace;
}
