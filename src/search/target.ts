/** The way of one target, from `open` to the judge. */

import { feedback } from "../agents/feedback.ts";
import type { Finding } from "../lean/protocol.ts";
import { dropLemma } from "../store/graph/lemmas.ts";
import { offer } from "./attempt.ts";
import { automateDeeply, isVacuous } from "./automation.ts";
import { digestOf } from "./batch.ts";
import { fund, waitingPlan } from "./blueprint.ts";
import { firstEpisode } from "./direct.ts";
import { aim } from "./focus.ts";
import { automateBeside, freeStart, hearNeighbours, probe } from "./free.ts";
import type { Job } from "./job.ts";
import { climb, solve } from "./ladder.ts";
import { Node, type Proof } from "./node.ts";
import { whyOpen } from "./reason.ts";
import { Riddle } from "./riddle.ts";

/** The calls that every target gets before any target gets more. */
const CHEAP_CALLS = 3;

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
    const refusal = await followPlan(root);
    if (refusal) return refusal;
    await batch.race(work(root), root.signal);
    if (job.signal.aborted) return null;
    const proof = root.proof ?? root.refutation?.proof ?? root.fallback;
    const reason = whyOpen(root);
    root.close();
    if (!proof) return reason;
    const objection = await submit(root, proof);
    if (objection === null || job.signal.aborted) return null;
    job.overruled.set(proof.text, objection);
    for (const key of [job.progress.goalKey, negation?.key]) if (key) dropLemma(job.db, key, proof.text);
    if (round === OVERRULINGS) return `The judge refused the proof: ${objection}`;
  }
}

/** Takes in a person's plan. Returns why it is refused. */
async function followPlan(root: Node): Promise<string | null> {
  const { plan } = root.job.task;
  if (plan === null || root.job.overruled.size > 0) return null;
  if (root instanceof Riddle) await root.guess();
  if (!root.open) return null;
  const trial = await offer(root, plan, { role: "user", step: "plan" });
  if (trial.branch) await probe(trial.branch);
  const refusal = trial.failure ? feedback(trial).replace(/\s*Send the corrected block\.$/, "") : trial.branch?.death;
  root.once("plan", () => trial.branch);
  return refusal ? `The plan was refused. ${refusal}` : null;
}

async function work(root: Node): Promise<void> {
  const { job } = root;
  const { model } = job.batch.services;
  if (root instanceof Riddle) {
    await job.awaitNeighbours(sharingSlots(job), "free");
    await root.guess();
  } else await freeStart(root);
  await hearNeighbours(root, "free");
  if (!model && job.task.focus.length === 0) await automateAlone(root);
  if (!root.open) return;
  job.reach("free");
  if (job.task.focus.length > 0) {
    job.reach("cheap");
    return aim(root.subject);
  }
  if (!model) return;
  const automation = goalsOf(root).map(automateBeside);
  await pay(root);
  if (root.open) job.report({ step: "automation" });
  for (const finish of automation) await finish();
  await hearNeighbours(root, "done");
}

function sharingSlots({ task, neighbours }: Job): string[] {
  const ids = task.target.slots.map(({ id }) => id);
  return [...neighbours].flatMap(([name, other]) =>
    other.task.target.slots.some(({ id }) => ids.includes(id)) ? name : [],
  );
}

/** What deep automation is given: the holes of the target's sketches first, then the target. */
function goalsOf(root: Node): Node[] {
  const sketch = root.branches.find(({ alive, stored }) => alive && stored.step !== "automation");
  const whole = root instanceof Riddle ? root.choices.filter(({ open }) => open).slice(0, 3) : [root];
  return [...(sketch?.left ?? []), ...whole];
}

async function automateAlone(root: Node): Promise<void> {
  const goals = goalsOf(root);
  for (const [index, goal] of goals.entries()) {
    await automateDeeply(goal, root.job.secondsLeft / (goals.length - index));
    await Promise.all(root.branches.map((branch) => branch.pursue(() => Promise.resolve())));
    await hearNeighbours(root, "free");
  }
}

async function pay(root: Node): Promise<void> {
  const { job } = root;
  const plan = root.branches.find((branch) => branch === root.once("plan", () => null));
  const partial = job.options.planOnly ? undefined : root.branches.find(({ stored }) => stored.step === "partial");
  if (!plan && !waitingPlan(root)) {
    if (partial?.alive) await partial.pursue((hole) => firstEpisode(hole).run(CHEAP_CALLS));
    else await firstEpisode(root).run(CHEAP_CALLS);
  }
  await hearNeighbours(root, "cheap");
  if (!root.open) return;
  job.reach("cheap");
  if (plan) await fund(plan, solve);
  else if (!waitingPlan(root)) await partial?.pursue((hole) => firstEpisode(hole).run());
  await climb(root);
}

/** Returns the judge's objection, if it has one. */
async function submit(root: Node, { text, answers, assumed, role }: Proof): Promise<string | null> {
  const { job, refutation } = root;
  const { task } = job;
  const { referee } = job.batch.services;
  const proved = root instanceof Riddle ? root.choices.find(({ proof }) => proof) : root.proof && root;
  if (proved && task.target.kind === "theorem" && (await isVacuous(proved))) {
    referee.warn(task, "Its hypotheses contradict each other, so it holds whatever it concludes.");
  }
  job.report({ cached: Number(role === "cache"), counterexample: refutation?.counterexample ?? null });
  const finding: Finding = {
    target: task.target.name,
    kind: refutation ? "disproof" : "proof",
    text,
    answers,
    assumed,
  };
  const { status, reason } = await referee.submit(task, finding);
  return ["proved", "disproved", "conditional"].includes(status) ? null : (reason ?? status);
}
