import { expect, test } from "vitest";
import { ask, sharedLean, source } from "../support/lean.ts";

const lean = sharedLean();

/** Under `npm run test:toolchain`, these are the libraries of the project that it was given. */
const { dependencies } = await lean.environment(source(""));

test.for([
  { needs: null, header: "import Std", statement: "(a b : Nat) : a + b = b + a", tactic: "omega" },
  { needs: "aesop", header: "import Aesop", statement: "(p q : Prop) : p ∧ q → q ∧ p", tactic: "aesop" },
  {
    needs: "mathlib",
    header: "import Mathlib",
    statement: "(x y : ℝ) : (x + y) ^ 2 = x ^ 2 + 2 * x * y + y ^ 2",
    tactic: "ring",
  },
])("a file with $header is loaded, checked and judged", async ({ needs, header, statement, tactic }, { skip }) => {
  skip(needs !== null && !(needs in dependencies), `needs \`npm run test:toolchain\` on a project with ${needs}`);
  const place = { source: source(`${header}\n\ntheorem t ${statement} := by\n  sorry\n`), target: "t" };
  expect((await ask(lean, "load", { source: place.source })).tactics).toContain(tactic);
  const { goal } = await ask(lean, "open", place);
  expect(await ask(lean, "check", { ...place, goal, code: `by ${tactic}` })).toMatchObject({ verdict: "proof" });
  expect(await lean.judge(place.source, place.source.text.replace("sorry", tactic))).toMatchObject({
    faults: [],
    verdicts: [{ status: "proved" }],
  });
});
