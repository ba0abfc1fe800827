import { EventEmitter, once } from "node:events";
import type { Ledger, Load, Settlement } from "../../store/ledger.ts";
import type { Call } from "../model.ts";
import type { ModelPlan } from "../config.ts";
import { NANOS, toNanos } from "../prices.ts";

export type Cap = "budget" | "target-budget" | "max-calls";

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

  /** The cap that one more call would break, or `later` if it could fit once the calls in flight are settled. */
  obstacle(targetId: number, nanos: number): Cap | "later" | null {
    const load = this.ledger.load(targetId);
    if (!this.brokenCap(load, nanos)) return null;
    for (const reservation of this.inFlight) {
      load.run -= reservation.nanos;
      if (reservation.targetId !== targetId) continue;
      load.target -= reservation.nanos;
      load.calls--;
    }
    return this.brokenCap(load, nanos) ?? "later";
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
      this.events.emit("settled");
    }
  }

  /** Resolves when a call is settled, or at the signal. */
  async change(signal: AbortSignal): Promise<void> {
    if (this.inFlight.size > 0) await once(this.events, "settled", { signal }).catch(() => {});
  }

  private brokenCap({ run, target, calls }: Load, nanos: number): Cap | null {
    if (calls >= this.plan.maxCalls) return "max-calls";
    if (target + nanos > toNanos(this.plan.targetBudget)) return "target-budget";
    return run + nanos > toNanos(this.plan.budget) ? "budget" : null;
  }
}
