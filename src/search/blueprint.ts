/** Plans: asking for one, having it reviewed, paying for its lemmas, and asking again. */

import { decompose } from "../agents/decomposer.ts";
import { paragraphs } from "../agents/markdown.ts";
import { askReviewer, readObjection } from "../agents/reviewer.ts";
import { deathsOf, updateSketch } from "../store/graph/sketches.ts";
import type { Branch } from "./branch.ts";
import { opinion } from "./consult.ts";
import { situationOf, standingOf } from "./describe.ts";
import { Episode } from "./episode.ts";
import { salvage } from "./free.ts";
import type { Node } from "./node.ts";

/** Works on a lemma until it is settled or stuck. */
export type Solve = (lemma: Node) => Promise<void>;

const DECOMPOSER_TURNS = 4;

/** Pays for the holes of a branch. */
export async function fund(branch: Branch, solve: Solve): Promise<void> {
  const { node, isPlan } = branch;
  if (!branch.alive) return;
  if (node.job.options.planOnly) return isPlan ? node.job.stop("plan-only") : undefined;

  branch.paidFor = branch.expected;
  if (node.isAim && isPlan && node.job.progress.step !== "evolution") node.job.report({ step: "blueprint" });
  branch.reportLemmas();
  await branch.pursue(solve, branch.paidFor);
}

/** Pays for a model's plan, unless the reviewer objects. An objection only postpones it. */
export async function follow(branch: Branch | null | undefined, solve: Solve): Promise<void> {
  if (branch?.alive && !branch.tried && !(await objectionTo(branch))) await fund(branch, solve);
}

/** The reviewer is asked once. A plan that is brought again after its objection is paid for. */
async function objectionTo(branch: Branch): Promise<string | null> {
  const { node, stored, sketch } = branch;
  const { db, options } = node.job;
  const vouched = ["user", "cache"].includes(stored.role) || branch.waitsForSiblings;
  if (!options.review || stored.review !== null || vouched) return null;
  if (!node.payable) return null;
  const messages = askReviewer(await situationOf(node), sketch.text, standingOf(branch));
  const reply = await opinion(node, "reviewer", "blueprint", messages);
  if (!reply) return null;
  stored.review = readObjection(reply.message.content) ?? "";
  updateSketch(db, stored.id, { review: stored.review });
  return stored.review;
}

/** The living plans that were made with today's hints. A new hint calls for a new plan. */
function currentPlans({ branches, job }: Node): Branch[] {
  const hints = JSON.stringify(job.task.hints);
  return branches.filter(({ alive, isPlan, stored }) => alive && isPlan && stored.hints === hints);
}

/** A plan that is waiting for its turn, from an earlier run or from a proposer. */
export function waitingPlan(node: Node): Branch | undefined {
  if (node.job.options.strategy === "direct") return undefined;
  return currentPlans(node).find(({ tried, stored }) => !tried && !stored.review);
}

/** Decomposes the goal, and again with the diagnosis of each plan that fails. */
export async function blueprint(node: Node, solve: Solve): Promise<void> {
  const { depth, replans, strategy, planOnly } = node.job.options;
  if (node.descent.length >= depth) return;
  for (let plans = 0; plans <= (node.isAim ? replans : 0) && node.payable; plans++) {
    // Two stuck plans are a population, and choosing between them is evolution's job.
    const stuck = currentPlans(node).filter(({ tried, stored }) => tried || stored.elo !== null);
    if (strategy === "evolve" && !planOnly && stuck.length >= 2) return;
    const plan = await planning(node).run();
    if (!plan && node.staleCalls > 0) break;
    await follow(plan, solve);
    if (node.fallback) return;
  }
  const postponed = node.branches.findLast(({ alive, isPlan, tried }) => alive && isPlan && !tried);
  if (postponed && node.payable) await fund(postponed, solve);
}

export function planning(node: Node): Episode {
  if (node.isAim) node.job.report({ step: "blueprint" });
  const last = node.branches.findLast(({ isPlan }) => isPlan);
  const objection = last?.stored.review && !last.tried && `A reviewer objected to it: ${last.stored.review}`;
  const setback = last ? { text: last.sketch.text, diagnosis: paragraphs(standingOf(last), objection) } : null;
  const deaths = deathsOf(node.job.db, node.subject.goal.key).filter((death) => death !== last?.death);
  const task = decompose(setback, deaths);
  return new Episode(node, {
    role: "decomposer",
    step: "blueprint",
    task,
    turns: DECOMPOSER_TURNS,
    draft: setback?.text,
  });
}

/** The user's partial proof, or else the failed proof of which most stands. Its holes become goals. */
export async function remains(node: Node, solve: Solve): Promise<void> {
  if (node.wreck) await salvage(node.wreck);
  const kept = node.branches.filter(({ alive, stored }) => alive && ["partial", "salvage"].includes(stored.step));
  const best = kept.toReversed().toSorted((a, b) => a.left.length - b.left.length)[0];
  const branch = kept.find(({ stored }) => stored.step === "partial") ?? best;
  if (branch && node.descent.length < node.job.options.depth) await fund(branch, solve);
}
