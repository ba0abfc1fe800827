import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Outcome } from "../lean/checker.ts";

/** One in so many of a worker's checks is done again by the coordinator. */
const SAMPLE = 100;

/** These give a verdict on Lean text. */
const CHECKS = ["check", "assemble"];
/** What these find ends a plan or casts doubt on a statement, with no check to follow. Other methods only suggest. */
const DECISIVE = ["refute", "restates", "contradict"];

const list = z.array(z.unknown());
const sketch = z.object({ text: z.string(), holes: list, assumes: list });

/** The part of a check's result that the search builds on. */
const claimSchema = z.discriminatedUnion("verdict", [
  z.object({ verdict: z.enum(["proof", "sketch"]), sketch, verified: list }),
  z.object({ verdict: z.literal("lemmas"), verified: list, holes: list }),
  z.object({
    verdict: z.literal("rejected"),
    failure: z.string(),
    text: z.string(),
    errors: list,
    verified: list,
    salvage: z.string().nullable(),
  }),
  z.object({ verdict: z.literal("refused"), reason: z.string() }),
]);

type Claim = z.infer<typeof claimSchema>;

/**
 * Decides how far one worker's answers are believed. The judge would stop a false proof anyway; this keeps a faulty
 * worker from filling the store with false lemmas, or from throwing true proofs away.
 */
export class Trust {
  faulty = false;
  /** It has rightly accepted one proof and rejected another. */
  passedCanary = false;
  #checks = 0;

  /** Whether its answers are used at all. */
  get trusted(): boolean {
    return this.passedCanary && !this.faulty;
  }

  /** An answer is believed, or confirmed by a second Lean, or worked out again by the coordinator. */
  classify(method: string, outcome: Outcome<unknown>): "believe" | "confirm" | "redo" {
    if (!this.trusted) return "redo";
    if (!outcome.ok) return outcome.cause === "crash" ? "redo" : "believe";
    if (!CHECKS.includes(method)) {
      return DECISIVE.includes(method) && outcome.result !== null && outcome.result !== false ? "redo" : "believe";
    }
    const claim = claimIn(outcome);
    if (!claim || ++this.#checks % SAMPLE === 0) return "redo";
    if ("sketch" in claim || claim.verdict === "lemmas") return "confirm";
    // A failed assembly ends its plan for good.
    if (method === "assemble") return "redo";
    return claim.verdict === "rejected" && claim.verified.length > 0 ? "confirm" : "believe";
  }

  /** Learns from a check that the coordinator did too. A limit on resources can end differently on two machines. */
  compare(method: string, answer: Outcome<unknown>, expected: Outcome<unknown>): void {
    if (CHECKS.includes(method) && ![answer, expected].some(metLimit) && !agree(answer, expected)) this.faulty = true;
  }
}

/** Whether two checks gave the same verdict, sketch and lemmas. The wording of errors may differ. */
export function agree(first: Outcome<unknown>, second: Outcome<unknown>): boolean {
  const [one, other] = [first, second].map((outcome) => {
    const claim = claimIn(outcome);
    return (
      claim && [
        claim.verdict,
        "sketch" in claim && claim.sketch,
        "verified" in claim && claim.verified,
        "holes" in claim && claim.holes,
      ]
    );
  });
  return one !== undefined && isDeepStrictEqual(one, other);
}

/** Undefined for what is no result of a check: a worker may send anything. */
function claimIn(outcome: Outcome<unknown>): Claim | undefined {
  return outcome.ok ? claimSchema.safeParse(outcome.result).data : undefined;
}

function metLimit(outcome: Outcome<unknown>): boolean {
  const claim = claimIn(outcome);
  return !outcome.ok || (claim?.verdict === "rejected" && claim.failure === "resource_limit");
}
