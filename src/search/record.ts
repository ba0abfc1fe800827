/** Writes down what Lean said about a candidate, and keeps all that it verified. */

import type { Outcome } from "../lean/checker.ts";
import type { Checked, Goal, Sketch } from "../lean/protocol.ts";
import { type Author, type Result, saveAttempt } from "../store/graph/attempts.ts";
import { saveGoal } from "../store/graph/goals.ts";
import { saveLemma, saveReuse } from "../store/graph/lemmas.ts";
import { countHint } from "../store/graph/opinions.ts";
import type { Node } from "./node.ts";
import type { Proof } from "./proof.ts";

export function failed(verdict: Result["verdict"], failure: Result["failure"], text: string, message: string): Result {
  return { verdict, failure, text, message, errors: [] };
}

/** The sketch that Lean accepted, if it did. */
export function sketchOf(outcome: Outcome<Checked>): Sketch | null {
  return outcome.ok && "sketch" in outcome.result ? outcome.result.sketch : null;
}

export function resultOf({ job }: Node, code: string, outcome: Outcome<Checked>): Result {
  if (!outcome.ok) return failed("aborted", "resource_limit", code, outcome.message);
  const checked = outcome.result;
  if (checked.verdict === "refused") return failed("refused", "format", code, checked.reason);
  if (checked.verdict === "lemmas") return failed("rejected", "wrong_plan", code, "The code does not state the goal.");
  if (checked.verdict === "rejected") {
    const { failure, text, errors } = checked;
    return { verdict: "rejected", failure, text, message: errors[0]?.message ?? "Lean rejected it.", errors };
  }
  const { text, holes } = checked.sketch;
  const overruled = job.overruled.get(text);
  if (overruled) return failed("rejected", "failed_step", text, `The judge refused this proof: ${overruled}`);
  const finished = holes.every(({ needed, key }) => !needed || job.assumed.has(key));
  return { verdict: finished ? "proof" : "sketch", failure: null, text, message: null, errors: [] };
}

/** Stores an attempt, and returns its id. With a `digest`, the same candidate is never checked again. */
export function note(node: Node, author: Author, result: Result, seconds = 0, digest: string | null = null): number {
  const { db, batch, task, time } = node.job;
  const where = { runId: batch.services.runId, targetId: task.id, key: node.goal.key };
  return saveAttempt(db, { ...where, ...author, ...result, digest, seconds, at: time });
}

/** Takes in the lemmas that an attempt verified, and its proof if it is one. */
export function harvest(
  node: Node,
  author: Author,
  attemptId: number,
  result: Result,
  outcome: Outcome<Checked>,
): void {
  const { job, site } = node;
  const found = { answers: site.place.answers ?? {}, attemptId, role: author.role };
  const verified = outcome.ok && "verified" in outcome.result ? outcome.result.verified : [];
  for (const { goal, text, assumes, holes } of verified) {
    if (holes.length > 0 || job.unproved(assumes).length > 0 || job.overruled.has(text)) continue;
    saveGoal(job.db, goal, job.time);
    job.verified.set(goal.key, goal);
    publish(node, goal, { ...found, text, assumes, assumed: [] });
  }
  const sketch = sketchOf(outcome);
  if (sketch && result.verdict === "proof") {
    const assumed = sketch.holes.filter(({ needed }) => needed).map(({ name }) => name);
    if (author.hintId) countHint(job.db, author.hintId, { wins: 1 });
    accept(node, { ...found, text: sketch.text, assumes: sketch.assumes, assumed });
  }
  job.report();
}

/**
 * Settles the node on a remote worker's word, so that assembly and the judge need not wait for the second opinion.
 * Nothing is stored until that has come, as `truth`. A disproof does wait, since it ends plans for good.
 */
export function goAhead(node: Node, heard: Outcome<Checked>, { role }: Author, truth: Promise<Result>): void {
  const { job, site, position } = node;
  const sketch = sketchOf(heard);
  if (!sketch || !job.batch.trusting || !node.open || position.negates) return;
  const { text, holes, assumes } = sketch;
  if (holes.length > 0 || assumes.length > 0 || job.overruled.has(text)) return;
  job.rely(truth.then((result) => result.verdict === "proof" && result.text === text));
  node.settle({ text, assumes, assumed: [], answers: site.place.answers ?? {}, attemptId: null, role });
}

/** A proof that rests on something unproved is only a fallback. It may be offered again when that has changed. */
export function accept(node: Node, proof: Proof): void {
  const { job, goal, position } = node;
  const unproved = job.unproved(proof.assumes);
  for (const name of unproved) job.avoid.add(name);
  if (unproved.length > 0) return node.fallBackOn(proof);
  if (proof.role === "cache") saveReuse(job.db, goal.key, job.task.id);
  position.negates?.refute(proof);
  node.settle(proof);
  if (proof.assumed.length === 0) publish(node, goal, proof);
}

function publish(node: Node, { key }: Goal, { text, assumes, attemptId, role }: Proof): void {
  const { db, batch, task, time } = node.job;
  const foundBy = role === "assembly" ? (node.branches.find(({ solved }) => solved)?.stored.role ?? role) : role;
  const fresh = saveLemma(db, { key, targetId: task.id, attemptId, proof: text, assumes, foundBy, at: time });
  if (fresh) for (const each of node.lineage) each.idleCalls = 0;
  batch.proofs.emit(key, node);
}
