/** The best that any policy can expect with the same forecasts, for a model that may prove a target at any call. */

export interface Fact {
  /** The call at which the target falls. */
  need: number;
  /** How well a forecast that is as this target's fits each chance. */
  likelihood: (chance: number) => number;
}

const MOST_CALLS = 200;

/**
 * It knows how the chances are spread, and always makes the call that is likeliest to succeed. Each failure makes the next
 * call on that target less likely, so this is the same as taking the likeliest of all calls.
 */
export function provedWhenInformed(facts: Fact[], chances: number[], budget: number): number {
  const calls = facts.flatMap(({ need, likelihood }) =>
    Array.from({ length: Math.min(need, MOST_CALLS) }, (_, failures) => {
      const weights = chances.map((chance) => likelihood(chance) * (1 - chance) ** failures);
      const expected = sum(weights.map((weight, index) => weight * chances[index]!)) / sum(weights);
      return { expected, proves: failures + 1 === need };
    }),
  );
  const made = calls.toSorted((a, b) => b.expected - a.expected).slice(0, budget);
  return made.filter(({ proves }) => proves).length;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
