/** A request for a turn at the model. It is read again whenever a turn is given, as its figures move. */
export interface Bid {
  /** Part of its target's first pass. */
  cheap: boolean;
  /** Estimated progress per dollar. */
  value: number;
  /** What the whole turn is expected to cost. */
  dollars: number;
}

interface Waiter {
  bid: () => Bid;
  start: () => void;
}

/**
 * Decides who spends next. No expensive turn is given while a target's cheap pass is to come, and after that the best
 * value goes first. A turn starts only if the budget can also finish those under way, so a small budget funds a few
 * turns whole where it would otherwise fund many by half.
 */
export class Scheduler {
  private readonly waiting = new Set<Waiter>();
  private readonly running = new Set<Waiter>();

  constructor(
    private readonly slots: number,
    private readonly remainingUsd: () => number,
    private cheapPassesLeft: number,
  ) {}

  endCheapPass(): void {
    this.cheapPassesLeft--;
    this.dispatch();
  }

  /** Does nothing if `signal` aborts before the turn comes. */
  async turn(bid: () => Bid, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    if (signal.aborted) return;
    const waiter: Waiter = { bid, start: () => {} };
    await new Promise<void>((resolve) => {
      waiter.start = resolve;
      signal.addEventListener("abort", waiter.start);
      this.waiting.add(waiter);
      this.dispatch();
    });
    signal.removeEventListener("abort", waiter.start);
    try {
      if (!signal.aborted) await work();
    } finally {
      this.waiting.delete(waiter);
      this.running.delete(waiter);
      // Lets the one who has just finished bid again before the slot is given away.
      setImmediate(() => this.dispatch());
    }
  }

  private dispatch(): void {
    while (this.running.size < this.slots) {
      const best = this.best();
      if (!best) return;
      const promised = [...this.running].reduce((sum, { bid }) => sum + bid().dollars, 0);
      if (this.running.size > 0 && promised + best.bid().dollars > this.remainingUsd()) return;
      this.waiting.delete(best);
      this.running.add(best);
      best.start();
    }
  }

  /** Among equals, the one who has waited longest. */
  private best(): Waiter | null {
    let best: { waiter: Waiter; value: number } | null = null;
    for (const waiter of this.waiting) {
      const { cheap, value } = waiter.bid();
      if (cheap) return waiter;
      if (this.cheapPassesLeft === 0 && (!best || value > best.value)) best = { waiter, value };
    }
    return best?.waiter ?? null;
  }
}

/**
 * The chance that the next call makes progress falls with the calls since the last progress, as it does when difficulty
 * is unknown and spread over orders of magnitude. Progress is worth more the fewer lemmas are left.
 */
export function progressPerDollar(idleCalls: number, lemmasLeft: number, dollarsPerCall: number): number {
  return 1 / ((2 + idleCalls) * Math.sqrt(Math.max(1, lemmasLeft)) * Math.max(dollarsPerCall, 1e-6));
}
