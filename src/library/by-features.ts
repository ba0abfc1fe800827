/** Ranking by what statements are made of: for a pattern, and for a goal. */
import type { Entry } from "./protocol.ts";
import { bestFirst, distinct, type Scope, sum } from "./scope.ts";

const PATTERN_CANDIDATES = 1000;
const GOAL_CANDIDATES = 400;
const NEIGHBOURS = 96;
const PREMISES = 300;
/** A theorem about these alone is how tactics join their steps, and helps nobody who looks for a lemma. */
const LOGIC = new Set(["Eq", "HEq", "Iff", "And", "Or", "Not", "True", "False", "Exists", "Decidable", "ite", "dite"]);

export function isPremise({ isTheorem, successor, constants }: Entry): boolean {
  return isTheorem && successor === null && constants.some((constant) => !LOGIC.has(constant));
}

function groupsOf(features: number[]): string[][] {
  return features.map((feature) => [String(feature)]);
}

/** Those that may hold the pattern, the plainest and best known first. Lean decides which do. */
export function byPattern(scope: Scope, pattern: number[]): Entry[] {
  const theorems = scope
    .withAll("features", groupsOf(pattern), PATTERN_CANDIDATES)
    .filter(({ isTheorem }) => isTheorem);
  const popularity = scope.popularity(theorems);
  return bestFirst(theorems, (entry) => 1.5 * popularity(entry) - Math.log(entry.features.length));
}

/** Theorems that speak of the goal's terms and of little else, and those that proofs of similar statements cite. */
export function byGoal(scope: Scope, goal: number[]): Entry[] {
  const rarities = new Map(goal.map((feature) => [feature, scope.rarity("features", [String(feature)])]));
  const whole = sum([...rarities.values()]);
  const typical = whole / goal.length;
  const shared = ({ features }: Entry): number => sum(features.map((feature) => rarities.get(feature) ?? 0));
  const foreign = ({ features }: Entry): number => typical * features.filter((one) => !rarities.has(one)).length;
  const similarity = (entry: Entry): number => shared(entry) / (whole + 0.5 * foreign(entry));

  const applicability = ({ trigger }: Entry): number =>
    trigger.every((feature) => rarities.has(feature))
      ? Math.min(1, sum(trigger.map((one) => rarities.get(one)!)) / 15)
      : 0;

  const similar = scope.withSome("features", groupsOf(goal), GOAL_CANDIDATES).filter((entry) => shared(entry) > 0);
  const proved = similar.filter(({ premises }) => premises.length > 0);
  const neighbours = bestFirst(proved, similarity).slice(0, NEIGHBOURS);
  const weight = sum(neighbours.map((entry) => similarity(entry) ** 5));
  const votes = new Map<string, number>();
  for (const entry of neighbours) {
    for (const name of entry.premises) votes.set(name, (votes.get(name) ?? 0) + similarity(entry) ** 5 / weight);
  }

  const cited = scope.named(bestFirst([...votes.keys()], (name) => votes.get(name)!).slice(0, PREMISES));
  const candidates = distinct([...similar, ...cited]).filter(isPremise);
  const popularity = scope.popularity(candidates);
  return bestFirst(candidates, (entry) => {
    const relevance = shared(entry) / (shared(entry) + foreign(entry));
    const closeness = Math.sqrt(relevance * similarity(entry));
    const vote = Math.sqrt(votes.get(entry.name) ?? 0) * (1.2 + 2 * relevance);
    return vote + (2 * closeness + 0.5 * relevance * applicability(entry)) * (0.5 + 0.6 * popularity(entry));
  });
}
