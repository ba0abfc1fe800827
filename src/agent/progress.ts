/** Measures whether a conversation is still getting anywhere. */
import { digestOf } from "../digest.ts";
import type { Report } from "./feedback.ts";

/** Looking something up is cheaper than a failed proof, and a long proof needs many such steps. */
const LOOK_UP = 1 / 6;
/** Lean accepts one more step, which may or may not lead anywhere. */
const STEP = 1 / 2;
/** So many lemmas that nothing uses make up for all the calls that they took. Later ones make up for less and less. */
const WELCOME_LEMMAS = 7;
const REMEMBERED = 200;

export interface ProgressMeter {
  /** The turns since the last progress, less what headway has made up for. Those of look-ups are counted apart. */
  idle: number;
  /** Since the last new lemma. */
  lookedUp: number;
  /** The replies since the last progress that had a new lemma. */
  lemmas: number;
  /** The best checks since the last new lemma: the fewest errors, and the fewest lines below the first one. */
  fewestErrors: number | null;
  fewestLinesLeft: number | null;
  /** The open holes of the latest sketch, and the least total size that a sketch has had. */
  holes: Report["left"];
  leastSize: number | null;
  /** Digests of the look-ups and the sets of holes that have come before. */
  seen: string[];
}

/** What one call took, and what it gave. */
export interface Measure {
  turns: number;
  gain: "progress" | "headway" | "none";
  /** Lean was given a text that it had not seen. */
  isFresh: boolean;
}

export const WASTED: Measure = { turns: 1, gain: "none", isFresh: false };

export function newMeter(): ProgressMeter {
  const counts = { idle: 0, lookedUp: 0, lemmas: 0 };
  return { ...counts, fewestErrors: null, fewestLinesLeft: null, holes: null, leastSize: null, seen: [] };
}

/** Counts a call that made these checks, or else these look-ups. */
export function measureCall(meter: ProgressMeter, reports: Report[], lookUps: unknown[]): Measure {
  if (reports.length === 0 && isUnseen(meter, lookUps)) {
    meter.lookedUp += LOOK_UP;
    return { turns: LOOK_UP, gain: "none", isFresh: false };
  }
  const isFresh = reports.some(({ isNew }) => isNew);
  const changes = reports.map((report) => changeOfHoles(meter, report));
  const settlesOther = reports.some(({ team }) => team && team.settled.length + team.fallen.length > 0);
  if (settlesOther || changes.includes("closer")) {
    Object.assign(meter, { idle: 0, lookedUp: 0, lemmas: 0, fewestErrors: null, fewestLinesLeft: null });
    return { turns: 1, gain: "progress", isFresh };
  }

  const hasLemma = reports.some(({ newLemmas }) => newLemmas > 0);
  if (hasLemma) Object.assign(meter, { lookedUp: 0, fewestErrors: null, fewestLinesLeft: null });
  const repairs = reports.filter((report) => isRepair(meter, report));
  const idleWithout = meter.idle + 1;
  if (repairs.length === 0) meter.idle += changes.includes("other") ? STEP : 1;
  if (hasLemma) meter.idle *= 1 - Math.min(1, WELCOME_LEMMAS / ++meter.lemmas) ** 2;
  return { turns: 1, gain: meter.idle < idleWithout ? "headway" : "none", isFresh };
}

/** Holes are closer if one was closed and none added, or if they are smaller than ever. Going back is neither. */
function changeOfHoles(meter: ProgressMeter, { left, keptKeys }: Report): "closer" | "other" | "none" {
  const { holes: before, leastSize } = meter;
  const holes = left ?? before?.filter(({ key }) => !keptKeys.includes(key));
  if (!holes) return "none";
  const size = holes.reduce((sum, hole) => sum + hole.size, 0);
  meter.holes = holes;
  meter.leastSize = Math.min(leastSize ?? Infinity, size);
  if (!isUnseen(meter, holes.map(({ key }) => key).toSorted()) || !before) return "none";
  const isSubset = holes.every(({ key }) => before.some((old) => old.key === key));
  return isSubset || size < leastSize! ? "closer" : "other";
}

/** Whether a failed check has come further than any before it. */
function isRepair(meter: ProgressMeter, { errors, text, repeated }: Report): boolean {
  if (repeated || !errors[0]) return false;
  const linesLeft = text.split("\n").length - errors[0].line;
  const { fewestErrors, fewestLinesLeft } = meter;
  meter.fewestErrors = Math.min(fewestErrors ?? Infinity, errors.length);
  meter.fewestLinesLeft = Math.min(fewestLinesLeft ?? Infinity, linesLeft);
  return errors.length < (fewestErrors ?? 0) || linesLeft < (fewestLinesLeft ?? 0);
}

function isUnseen(meter: ProgressMeter, value: unknown): boolean {
  const digest = digestOf(value).slice(0, 8);
  if (meter.seen.includes(digest)) return false;
  meter.seen = [...meter.seen.slice(-REMEMBERED), digest];
  return true;
}

/** Whether the conversation should end, or will after `more` failed calls. */
export function hasStalled({ idle, lookedUp }: ProgressMeter, turns: number, more = 0): boolean {
  return idle + lookedUp + more >= turns - 1e-9;
}
