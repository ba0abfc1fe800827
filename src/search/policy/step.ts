/** What a group's next episode is: on which of its goals, and of which kind. */
import type { Episode, Kind } from "../../store/episodes.ts";

/** An open goal, as far as the choice needs to know it. */
export interface Prospect {
  key: string;
  inProof: boolean;
  /** Those on this very goal, oldest first. */
  episodes: Episode[];
  /** The kinds that it may have now. The first comes first, where all else is equal. */
  kinds: Kind[];
  /** After so many fruitless episodes a lemma is stuck. A goal that the user asked for has no such limit. */
  tries: number;
  hints: number;
  /** It is being checked, it is paused, or another group is paying for it. */
  isBusy: boolean;
  /** Automation has yet to give it up. */
  isAutomating: boolean;
  /** The plan that is being followed, with the episode that chose it. */
  plan: { episodeId: number; lemmas: { goal: Prospect; isNeeded: boolean }[] } | null;
  negation: Prospect | null;
}

export interface Step extends Pick<Episode, "kind" | "allowance" | "parentId"> {
  goal: Prospect;
  /** The episode whose conversations it goes on with. */
  continues: Episode | null;
  /** It follows up progress, an episode that was cut short, or a new plan. */
  isUnderWay: boolean;
}

export interface Rules {
  /** All the episodes of the group, oldest first. */
  episodes: Episode[];
  allowances: Record<Kind, number>;
  negationShare: number;
}

/** The plan that a lemma is worked on for, and the episode after which its tries count. */
interface Round {
  parentId: number | null;
  since: number;
}

/** So many plans that fail go straight back to the decomposer. They are also the least that evolution starts from. */
export const FIRST_PLANS = 2;
const FRUITLESS: Episode["outcome"][] = ["planned", "stalled"];

/** The first allowance of each kind. A conversation ends after as many turns without progress. */
export function allowancesOf({ turns, planOnly }: { turns: number; planOnly: boolean }): Record<Kind, number> {
  const half = Math.ceil(turns / 2);
  return { prove: planOnly ? half : turns, plan: half, disprove: half, mutate: turns };
}

/** The episodes that could start now at these goals and below them, the most urgent first. */
export function stepsAt(goals: Prospect[], rules: Rules): Step[] {
  return goals.flatMap((goal) => survey(goal, { parentId: null, since: 0 }, rules).steps);
}

/** A goal waits while the lemmas of its plan are worked on. Once a needed one is stuck, the goal has its turn again. */
function survey(goal: Prospect, round: Round, rules: Rules): { steps: Step[]; isStuck: boolean } {
  const { plan, negation } = goal;
  const below = { parentId: plan?.episodeId ?? null, since: Math.max(round.since, plan?.episodeId ?? 0) };
  const lemmas = (plan?.lemmas ?? []).map(({ goal: lemma, isNeeded }) => ({
    isNeeded,
    ...survey(lemma, below, rules),
  }));
  const steps = lemmas.flatMap((lemma) => lemma.steps);
  const isPlanAlive = plan !== null && !lemmas.some(({ isNeeded, isStuck }) => isNeeded && isStuck);
  const isDoubtful = !isPlanAlive && !hasNewHint(goal) && isNegationDue(goal, rules);
  const disproofs = negation
    ? survey(negation, round, rules).steps.filter((step) => isDoubtful || step.isUnderWay)
    : [];
  const isRunning = goal.episodes.at(-1)?.outcome === null;
  if (isPlanAlive && !isRunning && !hasNewHint(goal)) return { steps: [...disproofs, ...steps], isStuck: false };

  // The other lemmas of a stuck plan may serve the next one. They get a try, and no plans of their own.
  const spare = steps.filter(({ kind, isUnderWay }) => kind === "prove" && isUnderWay);
  if (goal.isBusy || isRunning) return { steps: [...disproofs, ...spare], isStuck: false };
  const own = continuation(goal, round, rules) ?? opening(goal, round, rules);
  return { steps: [...disproofs, ...(own ? [own] : []), ...spare], isStuck: !own && !goal.isAutomating };
}

/** The same conversation goes on after progress with twice the allowance, and after a cut with what was left. */
function continuation(goal: Prospect, { parentId }: Round, rules: Rules): Step | null {
  // A plan that was taken up for nothing only puts the conversation off.
  const last = goal.episodes.findLast(({ allowance }) => allowance > 0);
  if (!last || !goal.kinds.includes(last.kind) || hasNewHint(goal)) return null;
  const { kind, outcome, allowance, turns } = last;
  const step = { goal, kind, parentId, continues: last, isUnderWay: true };
  if (outcome === "progress") return { ...step, allowance: 2 * Math.max(allowance, rules.allowances[kind]) };
  if (outcome === "cut") return { ...step, allowance: Math.max(1, allowance - turns) };
  return outcome === "headway" ? { ...step, allowance: rules.allowances[kind], isUnderWay: false } : null;
}

function opening(goal: Prospect, { parentId, since }: Round, rules: Rules): Step | null {
  const tried = goal.episodes.filter(({ id, hints }) => id > since && hints === goal.hints);
  const failures = tried.filter(({ outcome, allowance }) => FRUITLESS.includes(outcome) && allowance > 0);
  if (failures.length >= goal.tries || tried.some(({ outcome }) => outcome === "gave-up" && parentId)) return null;
  const kind = kindsInTurn(goal, rules).find((one) => goal.kinds.includes(one));
  const isUnderWay = parentId !== null && goal.episodes.length === 0;
  return kind ? { goal, kind, parentId, allowance: rules.allowances[kind], continues: null, isUnderWay } : null;
}

/** Apart from a few that are owed, the kind that has had the least money is next, but never twice in a row in vain. */
function kindsInTurn(goal: Prospect, { episodes: all }: Rules): Kind[] {
  const last = goal.episodes.at(-1);
  const paidFor = (kind: Kind): Episode[] => goal.episodes.filter((one) => one.kind === kind && one.allowance > 0);
  const owed: Kind[] = [];
  if (hasNewHint(goal) || last?.outcome === "objected") owed.push("plan");
  // A goal that was settled is open again only if its proof has been refused.
  if (paidFor("prove").length === 0 || last?.outcome === "settled") owed.push("prove");
  if (last?.outcome === "planned" && paidFor("plan").length < FIRST_PLANS) owed.push("plan");

  const had = (kind: Kind): number =>
    kind === last?.kind && last.outcome === "stalled" ? Number.MAX_VALUE : costOf(paidFor(kind), all);
  return [...owed, ...goal.kinds.toSorted((a, b) => had(a) - had(b))];
}

/** A hint that no episode has had calls for a new plan of the goal that the user asked for. */
function hasNewHint({ tries, kinds, hints, episodes }: Prospect): boolean {
  return tries === Infinity && kinds.includes("plan") && hints > (episodes.at(-1)?.hints ?? 0);
}

/** The negation gets an episode after each one that failed on its goal, while it has had less than its share. */
function isNegationDue({ episodes: own, negation }: Prospect, { episodes, negationShare }: Rules): boolean {
  const last = own.findLast(({ outcome }) => outcome !== null);
  if (!negation || !last || !FRUITLESS.includes(last.outcome)) return false;
  const isTurn = last.id > (negation.episodes.at(-1)?.id ?? 0);
  return isTurn && costOf(negation.episodes, episodes) < negationShare * costOf(episodes, episodes);
}

/** What these episodes have cost, with the work on the lemmas of their plans. With a free model, turns stand in. */
function costOf(episodes: Episode[], all: Episode[]): number {
  const counted = new Set<number | null>(episodes.map(({ id }) => id));
  for (const { id, parentId } of all) if (counted.has(parentId)) counted.add(id);
  return all.reduce((sum, { id, dollars, turns }) => sum + (counted.has(id) ? dollars + turns * 1e-9 : 0), 0);
}

/** The turns in a row, in this run and since the last hint, that have given Lean nothing new about a goal. */
export function staleTurns({ episodes, hints }: Pick<Prospect, "episodes" | "hints">, runId: number): number {
  const start = episodes.findLastIndex((one) => one.isFresh || one.runId !== runId || one.hints !== hints);
  return episodes.slice(start + 1).reduce((sum, { turns }) => sum + turns, 0);
}
