/** How deep it pays to go, as the groups that have been tried so far show it. */
import type { Episode } from "../../store/episodes.ts";

/** A group that has had episodes, on this night or an earlier one. */
export interface Trial {
  depth: number;
  /** How many times likelier than the usual group it was thought to be. */
  chance: number;
  isSettled: boolean;
}

/** Depth is cut into bands, each about as wide as all before it. These are their ends, in first episodes. */
const ENDS = [1 / 6, 1 / 2, ...Array.from({ length: 14 }, (_, index) => 2 ** index)];
/** Turns that brought progress count for this much. */
const FRUITFUL = 1 / 4;
/** Each band is assumed to yield less than the one before. That weighs as much as this share of the affordable calls, and
 * as at most so many first episodes. */
const ASSUMED = { share: 0.1, episodes: 20, decline: 0.7 };
/** A group near the end of its band goes before one at its start, so that the band's worth is found out early. */
const FINISHING = 0.5;
const DOUBTING_TURNS = 2;
const NEARLY = 0.85;

/** How far a group has been tried, in turns. */
export function depthOf(episodes: Episode[]): number {
  const isFruitful = ({ outcome, parentId }: Episode): boolean =>
    outcome === "progress" || (outcome === "settled" && parentId !== null);
  return episodes.reduce((sum, episode) => sum + episode.turns * (isFruitful(episode) ? FRUITFUL : 1), 0);
}

/** Failures tell against a target that was thought likely, and in the end it is like any other. */
export function chanceAt(chance: number, depth: number): number {
  return chance <= 1 ? chance : 1 + (chance - 1) / (1 + depth / DOUBTING_TURNS);
}

export interface Odds {
  /** The proofs to expect for each further turn, if the group is taken just far enough. */
  perTurn: number;
  /** The greatest depth that is nearly as good to stop at as the best. */
  stop: number;
}

interface Band {
  start: number;
  end: number;
  proofs: number;
  turns: number;
}

/**
 * The odds of a group at any depth. Where nothing succeeds, new groups get the most money, and each band less than the
 * one before. Where a band yields, the groups before it are worth taking there.
 */
export function oddsAt(trials: Trial[], firstTurns: number, affordableCalls: number): (depth: number) => Odds {
  const bands = assumedBands(firstTurns, affordableCalls);
  for (const { depth, chance, isSettled } of trials) {
    for (const band of bands) {
      if (depth <= band.start) break;
      band.turns += chanceAt(chance, band.start) * (Math.min(depth, band.end) - band.start);
      if (isSettled && depth <= band.end) band.proofs++;
    }
  }

  const odds = bands.map((_, index) => oddsThrough(bands.slice(index)));
  return (depth) => {
    const index = bands.findLastIndex(({ start }) => start <= depth + 1e-9);
    const { start, end } = bands[index]!;
    const { perTurn, stop } = odds[index]!;
    return { perTurn: perTurn * (1 + FINISHING * Math.min(1, (depth - start) / (end - start))), stop };
  };
}

/** The bands of a first episode share one assumed proof. */
function assumedBands(firstTurns: number, affordableCalls: number): Band[] {
  const turns = Math.min(Math.max(ASSUMED.share * affordableCalls, firstTurns), ASSUMED.episodes * firstTurns);
  return ENDS.map((end, index) => {
    const start = ENDS[index - 1] ?? 0;
    const weight = Math.min(end - start, 1);
    const proofs = weight * ASSUMED.decline ** Math.max(0, Math.log2(end));
    return { start: start * firstTurns, end: end * firstTurns, proofs, turns: weight * turns };
  });
}

function oddsThrough(bands: Band[]): Odds {
  let stillOpen = 1;
  let spent = 0;
  const yields = bands.map(({ start, end, proofs, turns }) => {
    const rate = proofs / turns;
    const settled = stillOpen * -Math.expm1(-rate * (end - start));
    spent += settled / rate;
    stillOpen -= settled;
    return (1 - stillOpen) / spent;
  });
  const perTurn = Math.max(...yields);
  return { perTurn, stop: bands[yields.findLastIndex((one) => one >= NEARLY * perTurn)]!.end };
}
