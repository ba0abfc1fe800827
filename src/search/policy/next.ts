/** Who is paid next. This folder is pure: it reads plain data, and changes nothing. */
import { chanceAt, oddsAt, type Trial } from "./odds.ts";
import type { Step } from "./step.ts";

/** A group that has an episode to offer. */
export interface Candidate {
  step: Step;
  /** As in `Trial`. */
  depth: number;
  chance: number;
  /** All that its episodes have taken, on every night. */
  calls: number;
  dollars: number;
}

export interface Purse {
  /** What this process has spent, and what is neither spent nor reserved. */
  spentUsd: number;
  remainingUsd: number;
  usdPerCall: number;
  /** The allowance of a group's first episode. */
  firstTurns: number;
  /** For each episode under way, what is left of its allowance. */
  promised: number[];
  /** The targets that have had their free pass, those that have yet to, and the time since the search began. */
  seen: number;
  unseen: number;
  seconds: number;
}

export interface Choice<One> {
  chosen: One;
  /** The turns after which its episode is cut short. */
  mostTurns: number;
}

/** Before any call has been paid for, one is expected to cost this share of its reservation. */
export const EXPECTED_SHARE = 0.25;
/** Work that has begun well is worth more than its depth says: part of its price is paid. */
const UNDER_WAY = 2;
/** Tries are failing if fewer than one in so many succeed. */
const SAMPLE = 8;
/** Its multiples spread evenly. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
/**
 * For each unseen target the price of so many first episodes is kept. At first that may be nearly all the money, so that
 * it goes to the likeliest. Where loading takes longer than this, the model must not idle, and they keep only their share.
 */
const KEPT = { episodes: 4, share: 0.97, seconds: 600 };

/**
 * The candidate whose episode starts now: the one with the most proofs to expect for a dollar. Null if there is none, or
 * if the money that is left is spoken for.
 */
export function next<One extends Candidate>(candidates: One[], trials: Trial[], purse: Purse): Choice<One> | null {
  const { spentUsd, remainingUsd, usdPerCall, firstTurns } = purse;
  const odds = oddsAt(trials, firstTurns, usdPerCall > 0 ? (spentUsd + remainingUsd) / usdPerCall : Infinity);
  const worths = candidates.map(
    (one) => (chanceAt(one.chance, one.depth) * odds(one.depth).perTurn * eagerness(one.step)) / dearness(one, purse),
  );
  const most = worths.reduce((a, b) => Math.max(a, b), 0);
  const chosen = amongEquals(
    candidates.filter((_, index) => worths[index] === most),
    trials,
  );
  if (!chosen || !canAfford(chosen.step, purse)) return null;

  // A break may empty the provider's cache, so a first episode is cut short only to let others have theirs.
  const untried = candidates.filter(({ depth }) => depth === 0).length;
  const { stop } = odds(chosen.depth);
  const isBrief = stop < firstTurns && untried * firstTurns * usdPerCall > remainingUsd;
  return { chosen, mostTurns: isBrief ? stop - chosen.depth : Infinity };
}

/** The first, since later targets may build on it. While most tries fail, others are sampled: neighbours tend to be alike. */
function amongEquals<One>(equals: One[], trials: Trial[]): One | undefined {
  const tried = trials.filter(({ depth }) => depth > 0);
  const isFailing = tried.length >= SAMPLE && tried.filter(({ isSettled }) => isSettled).length < tried.length / SAMPLE;
  return equals[isFailing ? Math.floor(((tried.length * GOLDEN_RATIO) % 1) * equals.length) : 0];
}

function eagerness({ isUnderWay, continues }: Step): number {
  return isUnderWay && continues?.outcome !== "cut" ? UNDER_WAY : 1;
}

/** What its calls cost beside the usual one. A few calls say little. */
function dearness({ calls, dollars }: Candidate, { usdPerCall, firstTurns }: Purse): number {
  return usdPerCall > 0 ? (dollars / usdPerCall + firstTurns) / (calls + firstTurns) : 1;
}

/** An episode starts only if the money can also finish those under way, so that a few are funded whole. */
function canAfford({ allowance }: Step, purse: Purse): boolean {
  const { spentUsd, remainingUsd, usdPerCall, firstTurns, promised } = purse;
  const kept = keptForUnseen(purse);
  // The last of the money goes to one episode at a time, and so does the first, which finds out the price.
  if (promised.length === 0 && (kept === 0 || spentUsd === 0)) return true;
  const turns = [...promised, allowance].reduce((sum, left) => sum + Math.min(left, firstTurns), 0);
  return turns * usdPerCall + kept <= remainingUsd;
}

function keptForUnseen({ spentUsd, remainingUsd, usdPerCall, firstTurns, seen, unseen, seconds }: Purse): number {
  const share = Math.min(KEPT.share, seconds < KEPT.seconds ? 1 : unseen / (seen + unseen));
  return Math.min(unseen * KEPT.episodes * firstTurns * usdPerCall, share * (spentUsd + remainingUsd));
}
