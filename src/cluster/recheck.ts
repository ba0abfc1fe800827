/**
 * Which of a worker's answers the coordinator works out again. The judge stops a false proof anyway, so these are only the
 * answers that would lose a result or waste money if they were wrong.
 */
import { z } from "zod";
import type { Outcome } from "../lean/checker.ts";
import type { AtGoal } from "../lean/protocol.ts";
import type { LeanRequest, WorkerResult } from "./dispatcher.ts";

/** A worker that rejects good proofs would burn the budget. So its first check is repeated, and then one in so many. */
const SAMPLE = 100;

/** These give a verdict on Lean text. */
const CHECKS = ["check", "assemble"];
/** What these find ends a plan, with no check to follow. Other methods only suggest. */
const DECISIVE = ["refute", "restates"];

const list = z.array(z.unknown());
const sketch = z.object({ text: z.string(), holes: list, assumes: list });

/** The part of a check's result that the search builds on. */
const claimSchema = z.discriminatedUnion("verdict", [
  z.object({ verdict: z.enum(["proof", "sketch"]), sketch, verified: list }),
  z.object({ verdict: z.literal("lemmas"), verified: list, holes: list }),
  z.object({ verdict: z.literal("rejected"), failure: z.string(), text: z.string(), errors: list, verified: list }),
  z.object({ verdict: z.literal("refused"), reason: z.string() }),
]);

export function needsRecheck({ method, params }: LeanRequest, { worker, outcome }: WorkerResult): boolean {
  if (worker.isFaulty) return true;
  if (!outcome.ok) return outcome.cause === "crash";
  if (!CHECKS.includes(method)) return DECISIVE.includes(method) && outcome.result !== null && outcome.result !== false;
  const claim = claimIn(outcome);
  if (!claim || worker.checks++ % SAMPLE === 0) return true;
  // A failed assembly ends its plan for good.
  if (method === "assemble" && !("sketch" in claim)) return true;
  // A proof of a target ends its search, and a disproof ends the plans that need the lemma.
  const { goal, target } = params as AtGoal;
  return claim.verdict === "proof" && (goal.name === target || goal.name.endsWith(".disproof"));
}

/** Whether the coordinator's own check shows that a worker's was wrong. A limit can end differently on two machines. */
export function isWrong({ method }: LeanRequest, answer: Outcome<unknown>, own: Outcome<unknown>): boolean {
  if (!CHECKS.includes(method) || metLimit(answer) || metLimit(own)) return false;
  return claimIn(answer)?.verdict !== claimIn(own)?.verdict;
}

/** Undefined for what is no result of a check: a worker may send anything. */
function claimIn(outcome: Outcome<unknown>): z.infer<typeof claimSchema> | undefined {
  return outcome.ok ? claimSchema.safeParse(outcome.result).data : undefined;
}

function metLimit(outcome: Outcome<unknown>): boolean {
  const claim = claimIn(outcome);
  return !outcome.ok || (claim?.verdict === "rejected" && claim.failure === "resource_limit");
}
