/** The one way into the graph: every source of ideas hands its text to `attempt`. */
import { shortened } from "../../agent/text/markdown.ts";
import { digestOf } from "../../digest.ts";
import type { Outcome } from "../../lean/checker.ts";
import type { Checked, Share, Sketch, VerifiedLemma } from "../../lean/protocol.ts";
import type { AttemptResult, Author } from "../../store/graph/attempts.ts";
import type { Proof } from "../../store/graph/events.ts";
import { goalsBelow, statusOf } from "../../graph/status.ts";
import { circularityOf } from "./circularity.ts";
import { nameLemma, recordConsequences } from "./consequences.ts";
import { at, lineageOf, localGoal, record, timeOf, unproved } from "./goals.ts";
import { circumstancesOf } from "./recall.ts";
import { addSketch } from "./sketches.ts";
import { type Attempt, Effort, type LocalGoal } from "./state.ts";
import { secondsLeft } from "./target.ts";

/** A candidate that is found as the time runs out still gets this long. One that was paid for gets its full time. */
const LEAST_SECONDS = 5;
/** A docstring that begins so marks a lemma of a person's plan. "Assumed that …" in a sentence does not. */
const ASSUMED = /^\W*(?:ASSUMED\b|[Aa]ssumed\s*(?:[:.,]|$))/;

export interface AttemptOptions {
  seconds?: number;
  signal?: AbortSignal;
  /** The step under which a sketch is kept if it has a `sorry` inside a proof. */
  unfinishedStep?: string;
  share?: Share;
}

/** Checks a candidate, unless that has been done before, and puts what comes of it into the graph. */
export async function attempt(
  local: LocalGoal,
  code: string,
  author: Author,
  options: AttemptOptions = {},
): Promise<Attempt> {
  const { search, judged } = local.target;
  const { source, lemmas = [], ...where } = at(local);
  const circumstances = circumstancesOf(local.target, source);
  const digestWith = (offered: unknown): string =>
    digestOf([circumstances, judged.size, { ...where, ...options.share }, offered, code.trim()]);
  const digest = digestWith(lemmas);

  const stored = local.attempts.has(digest) ? null : search.store.findFailure(digest);
  const earlier = stored ? { ...unchecked(local, stored), ...stored } : await local.attempts.get(digest);
  if (!earlier) {
    const checking = check(local, code, author, digest, options);
    local.attempts.set(digest, checking);
    // The same text is still a repetition once its own lemmas are on offer.
    if ((await checking).kept.length > 0) local.attempts.set(digestWith(at(local).lemmas), checking);
    return checking;
  }
  // A reply that a resumed run reads again does not repeat itself.
  if (earlier.callId === (author.callId ?? null)) return earlier;
  const repetition = failed("refused", earlier.failure ?? "wrong_plan", code, `The same as attempt ${earlier.id}.`);
  if (author.callId) saveResult(local, author, repetition);
  return { ...earlier, repeated: true, newLemmas: 0 };
}

/** Records a candidate that never reaches Lean. */
export function refuse(local: LocalGoal, author: Author, text: string, reason: string): Attempt {
  const result = failed("refused", "format", shortened(text, 4000), reason);
  return { ...unchecked(local, result), id: saveResult(local, author, result) };
}

async function check(
  local: LocalGoal,
  code: string,
  author: Author,
  digest: string,
  options: AttemptOptions,
): Promise<Attempt> {
  const { target } = local;
  const { store, options: settings } = target.search;
  const left = author.role === "cache" || author.callId ? Infinity : Math.max(secondsLeft(target), LEAST_SECONDS);
  const limits = {
    seconds: Math.min(options.seconds ?? settings.checkSeconds, left),
    priority: author.callId ? 1 : 0,
    signal: options.signal,
  };
  const first = await target.workbench.check(at(local), code, limits, options.share);
  // The machine may have slept or stalled, and a second check costs less than a second reply.
  const isDoubtful = !first.ok && first.cause === "time" && author.callId !== undefined;
  const outcome = isDoubtful ? await target.workbench.check(at(local), code, limits, options.share) : first;
  if (options.signal?.aborted) local.attempts.delete(digest);
  options.signal?.throwIfAborted();
  const checked = outcome.ok ? outcome.result : null;
  const sketch = checked && "sketch" in checked ? checked.sketch : null;
  const flaw = sketch && (await circularityOf(local, sketch, author));
  if (sketch && !flaw && author.step === "plan") {
    for (const { key, informal } of sketch.holes) if (ASSUMED.test(informal ?? "")) target.assumed.add(key);
  }
  const result = flaw ? failed("rejected", "wrong_plan", sketch.text, flaw) : resultOf(local, code, outcome);
  const verified = checked && "verified" in checked ? checked.verified.filter((one) => !isPlanAbove(local, one)) : [];
  const definitions = checked?.definitions ?? [];
  const onlyLemmas = checked?.verdict === "lemmas" && verified.length + definitions.length > 0;

  return store.atomically((): Attempt => {
    // A rejection by another machine is not confirmed, so it binds no later run. One with lemmas has more to tell.
    const isFinal = outcome.ok && !outcome.remote && !sketch && verified.length === 0 && checked?.verdict !== "lemmas";
    const id = onlyLemmas ? null : saveResult(local, author, result, outcome.seconds, isFinal ? digest : null);
    const fresh = verified.filter((lemma) => keepLemma(local, lemma, author, id));
    const attempt: Attempt = {
      ...unchecked(local, onlyLemmas ? { ...result, verdict: "sketch", failure: null } : result),
      id,
      onlyLemmas,
      definitions,
      spareErrors: checked?.spareErrors ?? [],
      callId: author.callId ?? null,
      kept: verified.map(({ goal }) => goal.id),
      keptKeys: verified.map(({ goal }) => goal.key),
      newLemmas: fresh.length,
      salvage: checked?.verdict === "rejected" ? checked.salvage : null,
      holes: checked?.verdict === "lemmas" ? checked.holes : [],
      assumes: sketch?.assumes ?? [],
    };
    if (sketch && id !== null && !result.failure) {
      // A plan whose every hole is assumed is finished, and is still kept for the next edit.
      if (result.verdict === "sketch" || (author.step === "plan" && sketch.holes.length > 0)) {
        const step = (sketch.holes.some(({ stated }) => !stated) && options.unfinishedStep) || author.step;
        attempt.sketch = addSketch(local, sketch, { ...author, step }, id);
      }
      if (result.verdict === "proof")
        accept(local, proofOf(sketch, author.role), id, author.role === "cache" ? code : undefined);
      if (result.verdict === "proof" && author.hintId) store.countHint(author.hintId, { wins: 1 });
    }
    recordConsequences(target);
    return attempt;
  });
}

/** Such a lemma would become a sketch for a goal above without the test for circularity. */
function isPlanAbove(local: LocalGoal, { goal, holes }: VerifiedLemma): boolean {
  const above = lineageOf(local).flatMap((each) => [each.goal.key, each.negates?.goal.key]);
  return holes.length > 0 && above.includes(goal.key);
}

/**
 * Makes a goal of a lemma that Lean accepted, whatever became of the text around it. Returns whether that is progress:
 * it is new, and rests on no open lemma.
 */
function keepLemma(
  from: LocalGoal,
  { goal, text, assumes, holes }: VerifiedLemma,
  author: Author,
  attemptId: number | null,
): boolean {
  const { target, site } = from;
  const { graph } = target.search;
  const local = localGoal(target, site, goal, { parent: from, siblings: from.siblings });
  const isNew = graph.goal(goal.key).proofs.length === 0 && !local.sketches.some((sketch) => sketch.text === text);
  const verdict = holes.length > 0 ? "sketch" : "proof";
  const id = attemptId ?? saveResult(local, author, { verdict, failure: null, text, message: null, errors: [] });
  const proof = { text, assumes, assumed: [], role: author.role };
  if (target.judged.get(text)) return false;
  nameLemma(local, goal);
  if (holes.length > 0) {
    const isCircular = goalsBelow(
      graph,
      holes.map(({ key }) => key),
    ).has(goal.key);
    if (isNew && !isCircular) addSketch(local, { text, holes, assumes }, author, id).effort = Effort.cache;
  } else if (local.goal.header === goal.header) accept(local, proof, id);
  // Under another name it has to be checked again, which the cache stage does.
  else record(target, { kind: "proof", key: goal.key, proof });
  return isNew && holes.every(({ key }) => graph.find(key) && statusOf(graph, key) !== "open");
}

/** Takes a proof that holds here. `stored` is the text that it was read from, if it came from the store. */
export function accept(local: LocalGoal, proof: Proof, attemptId: number, stored?: string): void {
  const { target, goal, negates } = local;
  const { graph, store } = target.search;
  const listed = graph.goal(goal.key).proofs.find(({ text }) => text === stored);
  if (!listed) record(target, { kind: "proof", key: goal.key, proof });
  local.checked.set(listed?.text ?? proof.text, { ...proof, attemptId });
  if (stored !== undefined) store.saveReuse(goal.key, target.task.id);
  const open = unproved(target, proof.assumes);
  for (const name of open) target.avoid.add(name);
  const counterexample = negates?.candidateCounterexample;
  if (counterexample && open.length === 0)
    record(target, { kind: "counterexample", key: negates.goal.key, counterexample });
}

export function proofOf({ text, assumes, holes }: Sketch, role: string): Proof {
  return { text, assumes, role, assumed: holes.filter(({ needed }) => needed).map(({ name }) => name) };
}

export function resultOf({ target, goal }: LocalGoal, code: string, outcome: Outcome<Checked>): AttemptResult {
  if (!outcome.ok) return failed("aborted", "resource_limit", code, outcome.message);
  const checked = outcome.result;
  if (checked.verdict === "refused") return failed("refused", "format", code, checked.reason);
  if (checked.verdict === "lemmas")
    return failed("rejected", "wrong_plan", code, `The code holds no proof of ${goal.id}.`);
  if (checked.verdict === "rejected") {
    const { failure, text, errors } = checked;
    return { verdict: "rejected", failure, text, message: errors[0]?.message ?? "Lean rejected it.", errors };
  }
  const { text, holes } = checked.sketch;
  const objection = target.judged.get(text);
  if (objection) return failed("rejected", "failed_step", text, `The judge refused this proof: ${objection}`);
  const finished = holes.every(({ needed, key }) => !needed || target.assumed.has(key));
  return { verdict: finished ? "proof" : "sketch", failure: null, text, message: null, errors: [] };
}

/** Stores an attempt, and returns its id. With a `digest`, the same candidate is never checked again. */
export function saveResult(
  { target, goal }: LocalGoal,
  author: Author,
  result: AttemptResult,
  seconds = 0,
  digest: string | null = null,
): number {
  const { store, runId } = target.search;
  const where = { runId, targetId: target.task.id, key: goal.key };
  return store.saveAttempt({ ...where, ...author, ...result, digest, seconds, at: timeOf(target) });
}

function failed(
  verdict: AttemptResult["verdict"],
  failure: AttemptResult["failure"],
  text: string,
  message: string,
): AttemptResult {
  return { verdict, failure, text, message, errors: [] };
}

function unchecked(local: LocalGoal, result: AttemptResult): Attempt {
  const nothing = { sketch: null, salvage: null, assumes: [], onlyLemmas: false, holes: [] };
  const lemmas = { kept: [], keptKeys: [], newLemmas: 0, definitions: [], spareErrors: [] };
  return { ...result, ...nothing, ...lemmas, local, id: null, callId: null, repeated: false };
}
