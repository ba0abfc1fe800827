import type { Outcome } from "../lean/checker.ts";
import type { Checked } from "../lean/protocol.ts";

/** After its probation, one in so many of a worker's failed checks is done again. */
const SAMPLE = 100;

/**
 * Decides which of a worker's answers the coordinator works out again. The judge would stop a false proof anyway;
 * this keeps a faulty worker from filling the store with false lemmas, or from throwing true proofs away.
 */
export class Trust {
  broken = false;
  /** It is on probation until it has rightly accepted one candidate and rightly rejected another. */
  readonly #unconfirmed = new Set(["proof", "rejected"]);
  #believed = 0;

  doubts(method: string, outcome: Outcome<unknown>): boolean {
    if (this.broken || this.#unconfirmed.size > 0) return true;
    if (!outcome.ok) return outcome.cause === "crash";
    return method === "check" && (!isHarmless(outcome.result as Claim) || ++this.#believed % SAMPLE === 0);
  }

  /** Learns from a check that both sides finished. A limit on resources can end differently on two machines. */
  compare(claim: Claim, truth: Checked): void {
    if ([claim, truth].some((checked) => checked?.verdict === "rejected" && checked.failure === "resource_limit"))
      return;
    if (claim?.verdict === truth.verdict) this.#unconfirmed.delete(truth.verdict);
    else this.broken = true;
  }
}

/** What a worker sent for a check, which may be anything. */
export type Claim = { verdict?: unknown; failure?: unknown; verified?: unknown[] } | null | undefined;

/** Whether it puts nothing into the store as verified. */
function isHarmless(claim: Claim): boolean {
  if (claim?.verdict === "refused") return true;
  return (claim?.verdict === "rejected" || claim?.verdict === "sketch") && claim.verified?.length === 0;
}
