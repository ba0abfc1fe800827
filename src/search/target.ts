/** The way of one target, from `open` to the judge. */

import { digestOf } from "../digest.ts";
import { dropLemma } from "../store/graph/lemmas.ts";
import { automateDeeply, isVacuous, testForFalsity } from "./automation.ts";
import { fund, planning, waitingPlan } from "./blueprint.ts";
import type { Branch } from "./branch.ts";
import { firstEpisode } from "./direct.ts";
import { aim } from "./focus.ts";
import { automateBeside, freeStart } from "./free.ts";
import type { Job } from "./job.ts";
import { climb, solve } from "./ladder.ts";
import { Node } from "./node.ts";
import { readPlan } from "./plan.ts";
import { whyOpen } from "./reason.ts";
import { Riddle } from "./riddle.ts";
import { hearNeighbours, submit } from "./submit.ts";

/** The calls that every target gets before any target gets more. */
const CHEAP_CALLS = 3;

/** With no model, the rest of a target's time goes to a longer look for counterexamples. */
const SEARCH_SHARE = 0.93;

/** How often the search starts over after the judge has refused what the server accepted. */
const OVERRULINGS = 3;

/** Returns why the target is not settled, or null if it is. */
export async function searchTarget(job: Job): Promise<string | null> {
  const { batch, task } = job;
  const place = { source: task.source, target: task.target.name };
  const opened = await job.request("open", place);
  if (!opened.ok) return `Lean could not open it: ${opened.message}`;
  const { goal, negation, context, partial } = opened.result;
  const site = { job, place, context, partial };
  for (let round = 1; ; round++) {
    const root =
      task.target.slots.length > 0
        ? new Riddle(site, { ...goal, key: digestOf(["riddle", goal.key, goal.header]) }, job)
        : new Node(site, goal, job);
    await root.negation(negation);
    job.report({ goalKey: root.goal.key, step: "cache" });
    await batch.race(work(root), root.signal);
    if (job.signal.aborted) return null;
    const proof = root.proof ?? root.refutation?.proof ?? root.fallback;
    if (!proof) return job.sure.then(() => whyOpen(root));
    root.close();
    await warnIfVacuous(root);
    const objection = await submit(root, proof);
    await job.sure;
    if (objection === null || job.signal.aborted) return null;
    job.overruled.set(proof.text, objection);
    for (const key of [job.progress.goalKey, negation?.key]) if (key) dropLemma(job.db, key, proof.text);
    if (round === OVERRULINGS) return `The judge refused the proof: ${objection}`;
  }
}

async function work(root: Node): Promise<void> {
  const { job } = root;
  const focused = job.task.focus.length > 0;
  const alone = job.batch.services.model === null;
  if (root instanceof Riddle) await root.guess();
  const plan = await readPlan(root);
  if (job.limit instanceof Object) return;
  if (!(root instanceof Riddle)) await freeStart(root);
  await hearNeighbours(root, "free");
  if (alone && !focused) await automateAlone(root);
  if (!root.open) return;
  job.reach(focused ? "cheap" : "free");
  if (focused) return aim(root.subject);
  if (alone) return;
  const automation = goalsOf(root).map(automateBeside);
  await pay(root, plan);
  if (root.open && job.options.auto) job.report({ step: "automation" });
  for (const finish of automation) await finish();
  await root.assembled();
  await hearNeighbours(root, "done");
}

/** What deep automation is given: the holes of the target's first sketch, then the target. */
function goalsOf(root: Node): Node[] {
  const sketch = root.branches.find(({ alive, stored }) => alive && stored.step !== "automation");
  return [...(sketch?.left ?? []), ...(root instanceof Riddle ? root.openChoices : [root])];
}

async function automateAlone(root: Node): Promise<void> {
  const goals = goalsOf(root);
  for (const [index, goal] of goals.entries()) {
    await automateDeeply(goal, (root.job.secondsLeft * SEARCH_SHARE) / (goals.length - index));
    await root.assembled();
    await hearNeighbours(root, "free");
  }
  if (!(root instanceof Riddle)) await testForFalsity(root, await root.negation(), true);
}

/**
 * A plan that is there comes first, then the holes of the user's partial proof, then the whole target. A hint
 * goes to the decomposer first.
 */
async function pay(root: Node, plan: Branch | undefined): Promise<void> {
  const { job } = root;
  const planned = plan ?? waitingPlan(root);
  const partial = root.branches.find(({ alive, stored }) => alive && stored.step === "partial");
  const hinted = job.task.hints.length > 0 && job.options.strategy !== "direct";
  const holes = planned || job.options.planOnly ? undefined : partial;
  if (holes) await holes.pursue((hole) => firstEpisode(hole).run(CHEAP_CALLS));
  else if (!planned) await (hinted ? planning(root) : firstEpisode(root)).run(CHEAP_CALLS);
  await hearNeighbours(root, "cheap");
  if (!root.open) return;
  job.reach("cheap");
  if (plan) await fund(plan, solve);
  await holes?.pursue((hole) => firstEpisode(hole).run());
  await climb(root);
}

async function warnIfVacuous(root: Node): Promise<void> {
  const { task, batch } = root.job;
  const proved = [root.subject, root].find(({ proof }) => proof);
  if (!proved || task.target.kind !== "theorem" || !(await isVacuous(proved))) return;
  batch.services.referee.warn(task, "its hypotheses contradict each other, so it holds whatever it concludes");
}
