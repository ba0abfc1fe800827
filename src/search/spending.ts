/** Who spends next. */
import { lineageOf } from "./target/goals.ts";
import type { Search } from "./target/state.ts";
import type { Work } from "./work.ts";

/** The calls that every target gets before any target gets more. */
export const CHEAP_CALLS = 3;

/** Before any call has been paid for, one is expected to cost this share of its reservation. */
const EXPECTED_SHARE = 0.5;

export interface Bid {
  /** Part of its target's first calls. */
  cheap: boolean;
  /** Estimated progress per dollar. */
  value: number;
  /** What all of it is expected to cost. */
  dollars: number;
}

export function bidOf({ target, local, call }: Work, { model, spent }: Search): Bid {
  const usual = spent.calls > 0 ? spent.dollars / spent.calls : model!.reservationUsd(call!.role) * EXPECTED_SHARE;
  const perCall = (target.spent.dollars + usual) / (target.spent.calls + 1);
  const idle = (local!.idleCalls + lineageOf(local!)[0]!.idleCalls) / 2;
  const left = target.progress.lemmasTotal - target.progress.lemmasSolved;
  return {
    cheap: target.spent.calls < CHEAP_CALLS,
    value: progressPerDollar(idle, left, perCall),
    dollars: call!.calls * perCall,
  };
}

/**
 * The chance that the next call makes progress falls with the calls since the last progress, as it does when difficulty
 * is unknown and spread over orders of magnitude. Progress is worth more the fewer lemmas are left.
 */
export function progressPerDollar(idleCalls: number, lemmasLeft: number, dollarsPerCall: number): number {
  return 1 / ((2 + idleCalls) * Math.sqrt(Math.max(1, lemmasLeft)) * Math.max(dollarsPerCall, 1e-6));
}

/**
 * The index of the bid to start, or -1. First calls go first, and then the best value, unless `cheapToCome`. A bid wins
 * only if the budget can also finish those under way, so a small budget funds a few whole and not many by half.
 */
export function winningBid(waiting: Bid[], running: Bid[], remainingUsd: number, cheapToCome: boolean): number {
  let index = waiting.findIndex(({ cheap }) => cheap);
  if (index < 0 && !cheapToCome) {
    index = waiting.reduce((best, { value }, each) => (value > (waiting[best]?.value ?? -1) ? each : best), -1);
  }
  const promised = running.reduce((sum, { dollars }) => sum + dollars, waiting[index]?.dollars ?? 0);
  return running.length > 0 && promised > remainingUsd ? -1 : index;
}
