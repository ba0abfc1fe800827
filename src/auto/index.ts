/** Proving and refuting without a model. Each generator yields its best candidate first, and is lazy. */

import type { Answers, AtGoal, Goal, Place, Slot } from "../lean/protocol.ts";
import { byCases, closers } from "./portfolio.ts";
import { call, type Candidate, type Refutation, type Toolbox } from "./problem.ts";

export type { Candidate, Refutation, Toolbox } from "./problem.ts";

const QUICK_SECONDS = 1.5;
const CHECK_SECONDS = 10;

/** The short pass that comes before any model call. It yields only whole proofs. */
export async function* quick(toolbox: Toolbox, at: AtGoal): AsyncGenerator<Candidate> {
  if (!toolbox.methods.includes("search")) return yield* closers(toolbox, at.goal);
  const found = await call(toolbox, "search", { ...at, seconds: QUICK_SECONDS, quick: true });
  if (found) yield { ...found, seconds: CHECK_SECONDS };
}

/** Everything else, within about `seconds`. Sketches with holes come last. */
export async function* deep(toolbox: Toolbox, at: AtGoal, seconds: number): AsyncGenerator<Candidate> {
  if (!toolbox.methods.includes("search")) return yield* byCases(toolbox, at.goal);
  const found = await call(toolbox, "search", { ...at, seconds, quick: false });
  if (found) yield { ...found, seconds: CHECK_SECONDS };
}

/** Candidates for `negation`. It takes little of `seconds` unless the goal fails a test. */
export async function* refute(
  toolbox: Toolbox,
  at: AtGoal,
  negation: Goal | null,
  seconds: number,
): AsyncGenerator<Refutation> {
  const found = await call(toolbox, "refute", { ...at, goal: negation ?? at.goal, negated: !!negation, seconds });
  if (found) yield { ...found, seconds: CHECK_SECONDS, checked: true };
}

/** Values for all the slots, likeliest first, each to be tried through `Place.answers`. */
export async function* guessAnswers(_toolbox: Toolbox, _place: Place, slots: Slot[]): AsyncGenerator<Answers> {
  for (const value of ["True", "False"]) yield Object.fromEntries(slots.map(({ id }) => [id, value]));
}

/** Whether the goal's hypotheses contradict each other. */
export async function contradictory(toolbox: Toolbox, at: AtGoal): Promise<boolean> {
  return (await call(toolbox, "contradict", { ...at, seconds: QUICK_SECONDS })) ?? false;
}
