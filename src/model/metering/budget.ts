import { EventEmitter, once } from "node:events";
import type { Ledger, Load, Settlement } from "../../store/ledger.ts";
import type { Call } from "../model.ts";
import type { ModelPlan } from "../config.ts";
import { NANOS, toNanos } from "../prices/price.ts";

export type Cap = "budget" | "target-budget" | "max-calls";

/** The share of the budget that may be written off before an outage is probed with tiny calls. */
const LOSABLE_SHARE = 0.02;

/** The cap of a live run can be changed, in its plan. */
const CAP_POLL_MS = 500;

export interface Reservation {
  callId: number;
  targetId: number;
  nanos: number;
}

/** The caps. A call's worst case is on the ledger before it is sent, so they hold at any concurrency. */
export class Budget {
  private readonly inFlight = new Set<Reservation>();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private committed: number;

  constructor(
    private readonly ledger: Ledger,
    private readonly plan: ModelPlan,
  ) {
    this.committed = ledger.nanos();
  }

  remainingUsd(): number {
    return Math.max(0, toNanos(this.plan.budget) - this.committed) / NANOS;
  }

  unspentUsd(): number {
    const reserved = [...this.inFlight].reduce((sum, { nanos }) => sum + nanos, 0);
    return Math.max(0, toNanos(this.plan.budget) - this.committed + reserved) / NANOS;
  }

  /** The most that a target could reserve if the calls in flight turned out to be free. */
  available(targetId: number): number {
    const { run, target } = this.settledLoad(targetId);
    return Math.min(toNanos(this.plan.budget) - run, toNanos(this.plan.targetBudget) - target);
  }

  /** The cap that one more call would break, or `later` if it could fit once the calls in flight are settled. */
  obstacle(targetId: number, nanos: number): Cap | "later" | null {
    if (!this.brokenCap(this.ledger.load(targetId), nanos)) return null;
    return this.brokenCap(this.settledLoad(targetId), nanos) ?? "later";
  }

  /** Whether a call is cheap enough to be risked on a server that is failing. */
  mayLose(nanos: number): boolean {
    return nanos === 0 || this.ledger.writtenOff() + nanos <= LOSABLE_SHARE * toNanos(this.plan.budget);
  }

  reserve(call: Call, model: string, nanos: number): Reservation {
    const reservation = { callId: this.ledger.open(call, model, nanos), targetId: call.targetId, nanos };
    this.inFlight.add(reservation);
    this.committed += nanos;
    return reservation;
  }

  settle(reservation: Reservation, settlement: Settlement): void {
    try {
      this.ledger.settle(reservation.callId, settlement);
      this.committed += settlement.nanos - reservation.nanos;
    } finally {
      this.inFlight.delete(reservation);
      this.events.emit("change");
    }
  }

  /** Resolves when a call is settled, when the run's cap is changed, or at the signal. */
  async change(signal: AbortSignal): Promise<void> {
    if (this.inFlight.size === 0) return;
    const { budget } = this.plan;
    const poll = setInterval(() => this.plan.budget !== budget && this.events.emit("change"), CAP_POLL_MS);
    await once(this.events, "change", { signal }).catch(() => {});
    clearInterval(poll);
  }

  private settledLoad(targetId: number): Load {
    const load = this.ledger.load(targetId);
    for (const reservation of this.inFlight) {
      load.run -= reservation.nanos;
      if (reservation.targetId !== targetId) continue;
      load.target -= reservation.nanos;
      load.calls--;
    }
    return load;
  }

  private brokenCap({ run, target, calls }: Load, nanos: number): Cap | null {
    if (calls >= this.plan.maxCalls) return "max-calls";
    if (target + nanos > toNanos(this.plan.targetBudget)) return "target-budget";
    return run + nanos > toNanos(this.plan.budget) ? "budget" : null;
  }
}
