/** A target's part of the graph, as the plain data that the policy reads. */
import type { Kind } from "../../store/episodes.ts";
import { mayCallModel } from "../paid/calls.ts";
import { allowancesOf, FIRST_PLANS, type Prospect, staleTurns, type Step, stepsAt } from "../policy/step.ts";
import { holdOn } from "../target/commands.ts";
import { bestProof, descentOf, isSelected, isTarget, status, subjectOf } from "../target/goals.ts";
import { expectedBy, isAlive, leftOf, nodeOf, sketchesOf, waitsForSiblings } from "../target/sketches.ts";
import { Effort, type LocalGoal, type TargetSearch } from "../target/state.ts";
import { episodesOf, followedPlan, hintCount } from "./history.ts";
import { hasExpert } from "./prove.ts";

/** A lemma gets a try and a plan, or two tries where it cannot be planned. An expert adds one. */
const LEMMA_TRIES = 2;

export interface Surroundings {
  efforts: Map<LocalGoal, Effort>;
  /** The goals that have deep automation to come or under way. */
  automating: Set<LocalGoal | undefined>;
  /** Whether another target is paying for the goal. */
  isTaken: (local: LocalGoal) => boolean;
}

export function nextStep(target: TargetSearch, surroundings: Surroundings): Step | null {
  const { options } = target.search;
  const selected = [...surroundings.efforts.keys()].filter(isSelected);
  const prospects = selected.map((local) => prospectOf(local, [], surroundings));
  return (
    stepsAt(prospects, {
      episodes: target.group!.episodes,
      allowances: allowancesOf(options),
      negationShare: options.negationShare,
    })[0] ?? null
  );
}

export function goalOf({ goals }: TargetSearch, { goal: { key, inProof } }: Step): LocalGoal {
  return goals.get(inProof ? `${key} hole` : key)!;
}

function prospectOf(local: LocalGoal, above: LocalGoal[], surroundings: Surroundings): Prospect {
  const { efforts, automating, isTaken } = surroundings;
  const { target, goal, negation } = local;
  const isPaid = efforts.get(local) === Effort.paid && mayCallModel(local) && !isExhausted(local);
  const isDoubted = isPaid && negation && isTarget(local) && isSelected(local) && status(local) === "open";
  const path = [...above, local];
  return {
    key: goal.key,
    inProof: !!local.partOf,
    episodes: episodesOf(local),
    kinds: isPaid ? kindsOf(local) : [],
    tries: triesOf(local),
    hints: hintCount(local),
    isBusy: target.checking.has(local) || holdOn(local) === "paused" || isTaken(local),
    isAutomating: automating.has(local),
    plan: planOf(local, path, surroundings),
    negation: isDoubted && !target.search.options.planOnly ? prospectOf(negation, path, surroundings) : null,
  };
}

function planOf(local: LocalGoal, path: LocalGoal[], surroundings: Surroundings): Prospect["plan"] {
  const followed = followedPlan(local);
  if (!followed) return null;
  const needed = workFor(leftOf(followed.sketch));
  // A plan that leads back to a goal above it cannot be finished.
  if (needed.length === 0 || needed.some((lemma) => path.includes(lemma))) return null;
  const lemmas = workFor(expectedBy(followed.sketch))
    .filter((lemma) => !path.includes(lemma))
    .map((lemma) => ({ goal: prospectOf(lemma, path, surroundings), isNeeded: needed.includes(lemma) }));
  return { episodeId: followed.episode.id, lemmas };
}

/** The open ones among these lemmas. One whose proof only waits for its siblings gives way to them. */
function workFor(lemmas: LocalGoal[]): LocalGoal[] {
  const reached = new Set(lemmas);
  for (const { sketches } of reached)
    for (const one of sketches.filter(waitsForSiblings).flatMap(leftOf)) reached.add(one);
  return [...reached].filter((lemma) => status(lemma) === "open" && !lemma.sketches.some(waitsForSiblings));
}

export function isExhausted(local: LocalGoal): boolean {
  const { runId, options } = local.target.search;
  return staleTurns({ episodes: episodesOf(local), hints: hintCount(local) }, runId) >= options.patience;
}

function triesOf(local: LocalGoal): number {
  if (isSelected(local) || local.negates) return Infinity;
  // Each hole of the user's proof gets one try before the whole target does.
  if (local.partOf && episodesOf(local.partOf).every(({ calls }) => calls === 0)) return 1;
  return LEMMA_TRIES + Number(hasExpert(local));
}

function kindsOf(local: LocalGoal): Kind[] {
  const { options, runId } = local.target.search;
  const episodes = episodesOf(local);
  const tries = episodes.filter(({ kind, outcome }) => kind === "prove" && outcome !== "cut" && outcome !== null);
  if (local.negates) return ["disprove"];
  if (status(local) === "conditional") {
    // Each run has one look for a better proof, unless a person's plan has assumed what this one rests on.
    const isAssumed = bestProof(subjectOf(local))!.assumed.length > 0;
    return isAssumed || tries.some((one) => one.runId === runId && one.outcome === "stalled") ? [] : ["prove"];
  }
  if (options.planOnly) return tries.length > 0 ? ["plan"] : ["prove", "plan"];
  if (options.strategy === "direct" || descentOf(local).length >= options.depth) return ["prove"];

  const plans = episodes.filter(({ kind }) => kind === "plan").length;
  const hasParent = sketchesOf(local).some(
    (one) => isAlive(one) && !["automation", "partial"].includes(nodeOf(one).step),
  );
  const evolves = options.strategy === "evolve" && isSelected(local) && plans >= FIRST_PLANS && hasParent;
  return evolves ? ["prove", "plan", "mutate"] : ["prove", "plan"];
}
