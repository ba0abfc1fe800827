/** The one way into the graph: every source of ideas hands its text to `attempt`. */

import { shortened } from "../agents/markdown.ts";
import { digestOf } from "../digest.ts";
import { confirmed } from "../hearsay.ts";
import type { Outcome } from "../lean/checker.ts";
import type { Checked, Sketch } from "../lean/protocol.ts";
import { type Author, findFailure, type Result } from "../store/graph/attempts.ts";
import { saveGoal } from "../store/graph/goals.ts";
import { findSketch, saveSketch, updateSketch } from "../store/graph/sketches.ts";
import { Branch, draftOf } from "./branch.ts";
import { assumedIn, flawOf } from "./vet.ts";
import type { Node } from "./node.ts";
import { failed, goAhead, harvest, note, resultOf, sketchOf } from "./record.ts";

export interface Trial extends Result {
  /** The goal that it was checked against. */
  node: Node;
  id?: number;
  callId?: number | null;
  /** The candidate had been tried before, and this is what came of it then. */
  repeated: boolean;
  branch?: Branch;
  /** The text with its broken steps as holes. */
  salvage?: string | null;
  assumes?: string[];
}

/** A reply that arrives as the time runs out is paid for, and still gets this long. */
const LEAST_SECONDS = 5;

/** Checks a candidate, unless that has been done before, and puts what comes of it into the graph. */
export async function attempt(node: Node, code: string, author: Author, seconds?: number): Promise<Trial> {
  const { batch, db, task, options, overruled } = node.job;
  const { source, ...at } = node.at(code);
  const circumstances = [task.environment.fingerprint, batch.services.release, options.allowNative, overruled.size];
  const digest = digestOf([batch.digestOf(source), circumstances, at, code.trim()]);
  let repeated = true;
  const trial = await node.once(digest, async (): Promise<Trial> => {
    const failure = findFailure(db, digest);
    repeated = failure !== null;
    return failure ? { ...failure, node, repeated } : check(node, code, author, digest, seconds);
  });
  // A reply that a resumed run reads again does not repeat itself.
  if (trial.callId === author.callId) return { ...trial, repeated: false };
  if (!repeated || node.job.signal.aborted) return trial;
  const result = failed("refused", trial.failure ?? "wrong_plan", code, `The same as attempt ${trial.id}.`);
  if (author.callId) note(node, author, result);
  return { ...trial, repeated };
}

/** Hands a model's or a person's code to each goal that it may be meant for, until one takes it. */
export async function offer(node: Node, code: string, author: Author): Promise<Trial> {
  const addressees = await node.addressees(code);
  if (typeof addressees === "string") return refuse(node, author, code, addressees);
  const trials: Trial[] = [];
  for (const addressee of addressees) {
    const trial = await attempt(addressee, code, author);
    if (!trial.failure) return trial;
    trials.push(trial);
  }
  return trials.reduce((best, trial) => (trial.errors.length < best.errors.length ? trial : best));
}

/** Records a candidate that never reaches Lean. */
export function refuse(node: Node, author: Author, text: string, reason: string): Trial {
  const result = failed("refused", "format", shortened(text, 4000), reason);
  return { ...result, node, repeated: false, id: node.job.signal.aborted ? undefined : note(node, author, result) };
}

async function check(node: Node, code: string, author: Author, digest: string, seconds?: number): Promise<Trial> {
  const { job } = node;
  const { allowNative, checkSeconds } = job.options;
  const paid = author.callId !== undefined;
  const left = author.role === "cache" ? Infinity : Math.max(job.secondsLeft, LEAST_SECONDS);
  // What was paid for is checked even if its goal is no longer needed: the next plan may want it.
  const limits = { signal: paid ? job.signal : node.signal, priority: Number(paid) };
  const heard = await job.hear(
    "check",
    { ...node.at(code), code, allowNative },
    { ...limits, seconds: Math.min(seconds ?? checkSeconds, left) },
  );
  const trial = confirmed(heard, job.signal).then((outcome) => record(node, code, author, digest, outcome));
  if (heard.confirm) goAhead(node, heard, author, trial);
  return trial;
}

async function record(
  node: Node,
  code: string,
  author: Author,
  digest: string,
  outcome: Outcome<Checked>,
): Promise<Trial> {
  const { job } = node;
  const sketch = sketchOf(outcome);
  const flaw = sketch && (await flawOf(node, sketch, author));
  if (sketch && !flaw && author.step === "plan") for (const { key } of assumedIn(sketch)) job.assumed.add(key);
  const result = flaw ? failed("rejected", "wrong_plan", sketch.text, flaw) : resultOf(node, code, outcome);
  const trial = { ...result, node, repeated: false, callId: author.callId, assumes: sketch?.assumes };
  if (job.signal.aborted || (!outcome.ok && outcome.cause === "cancelled")) return trial;

  return job.db.transaction((): Trial => {
    // A rejection by another machine is not confirmed, so it binds no later run.
    const final = outcome.ok && !sketch && !outcome.remote;
    const id = note(node, author, result, outcome.seconds, final ? digest : null);
    harvest(node, author, id, result, outcome);
    // A plan whose every hole is assumed is finished, and is still kept for the next edit.
    const kept = result.verdict === "sketch" || (author.step === "plan" && !result.failure && sketch?.holes.length);
    const branch = sketch && kept ? grow(node, sketch, author, id) : undefined;
    return { ...trial, id, branch, salvage: outcome.ok && "salvage" in outcome.result ? outcome.result.salvage : null };
  })();
}

function grow(node: Node, sketch: Sketch, { role, step, hintId }: Author, attemptId: number): Branch {
  const { db, time, progress } = node.job;
  const known = node.branches.find((branch) => branch.node === node && branch.sketch.text === sketch.text);
  if (known) return known;
  for (const hole of sketch.holes) saveGoal(db, hole, time);

  const row = { key: node.goal.key, attemptId, role, step, text: sketch.text, at: time };
  const stored = findSketch(db, row.key, row.text) ?? saveSketch(db, row, sketch.holes);
  const branch = new Branch(node, sketch, stored, hintId);
  node.branches.push(branch);
  if (stored.death) updateSketch(db, stored.id, { state: "alive", death: null });
  if (!stored.draft && step !== "automation") updateSketch(db, stored.id, { draft: draftOf(node, sketch) });
  const breadth = Math.max(progress.breadth, node.isTarget ? node.branches.length : 0);
  node.job.report({ breadth, depth: Math.max(progress.depth, node.lineage.length) });
  return branch;
}
