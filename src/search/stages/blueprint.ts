/** Plans: asking for one, having it reviewed, and paying for its lemmas. */
import { decompose } from "../../agent/roles/decomposer.ts";
import { askReviewer, readObjection } from "../../agent/roles/reviewer.ts";
import { hintsShownTo } from "../../store/graph/sketches.ts";
import { opinion } from "../paid/calls.ts";
import { startConversations } from "../paid/conversations.ts";
import { describeHoles, lastPlanOf, situationOf } from "../paid/describe.ts";
import { descentOf, isSelected, runsOf, status } from "../target/goals.ts";
import { salvage } from "../target/offer.ts";
import {
  change,
  expectedBy,
  isAlive,
  isFunded,
  isPlan,
  leftOf,
  nodeOf,
  placeHoles,
  sketchesOf,
} from "../target/sketches.ts";
import { Effort, type LocalGoal, type LocalSketch } from "../target/state.ts";
import { stopPaying, untilChecked } from "../target/target.ts";
import { needsMore } from "./direct.ts";
import type { Stage } from "./stage.ts";
import { partialSketchOf } from "./user.ts";

const PLANNING = { step: "blueprint", effort: Effort.all } as const;

/** The stages that a lemma gets again when a new plan needs it. */
const PAID_STAGES = ["direct", "expert", "blueprint", "fundPostponed", "remains", "breadth"];

/** Has the scheduler pay for the sketch's holes. */
export function fund(sketch: LocalSketch): void {
  const { target } = sketch.owner;
  sketch.proposed = false;
  if (target.search.options.planOnly) return stopPaying(target, "plan-only");
  const others = [...target.goals.values()].flatMap(({ sketches }) => sketches).filter(isFunded);
  const isIdle = ({ conversations }: LocalGoal): boolean => conversations.every(({ over }) => over);
  placeHoles(sketch, isIdle);
  for (const lemma of expectedBy(sketch)) {
    if (lemma.parent !== sketch.owner || !isIdle(lemma) || !others.some((other) => leftOf(other).includes(lemma)))
      continue;
    for (const stage of PAID_STAGES) delete lemma.stages[stage];
    Object.assign(lemma, { idleCalls: 0, staleCalls: 0 });
  }
  sketch.effort = Effort.all;
}

function proposedPlan(local: LocalGoal): LocalSketch | undefined {
  return sketchesOf(local).find((sketch) => sketch.proposed && isAlive(sketch) && !isFunded(sketch));
}

function awaitsReview(sketch: LocalSketch): boolean {
  const { review, role } = nodeOf(sketch);
  return sketch.owner.target.search.options.review && review === null && role !== "user" && role !== "cache";
}

/** The reviewer is asked once. An objection only postpones a plan, and one that is brought again is paid for. */
export const review: Stage = {
  ...PLANNING,
  name: "review",
  role: "reviewer",
  onNegation: true,
  isDue: (local) => [proposedPlan(local)].some((plan) => plan && awaitsReview(plan)),
  async run(local, signal) {
    const plan = proposedPlan(local);
    if (!plan) return;
    const messages = askReviewer(await situationOf(local), plan.text, describeHoles(plan));
    const reply = await opinion(local, { role: "reviewer", step: "blueprint", messages }, signal);
    const objection = reply && readObjection(reply.message.content);
    if (reply || !(signal.aborted || local.target.limit)) change(plan, { review: objection ?? "" });
    if (objection) plan.proposed = false;
  },
};

export const fundPlan: Stage = {
  ...PLANNING,
  name: "fundPlan",
  onNegation: true,
  isDue: (local) => proposedPlan(local) !== undefined,
  run: (local) => fund(proposedPlan(local)!),
};

export function mayDecompose(local: LocalGoal): boolean {
  const { strategy, depth } = local.target.search.options;
  return strategy !== "direct" && descentOf(local).length < depth;
}

/** The living plans that were made with today's hints. A new hint calls for a new plan. */
function currentPlans(local: LocalGoal): LocalSketch[] {
  const { search, task } = local.target;
  const isCurrent = (sketch: LocalSketch): boolean =>
    hintsShownTo(search.db, nodeOf(sketch).attemptId).length === task.hints.length;
  return sketchesOf(local).filter((sketch) => isAlive(sketch) && isPlan(sketch) && isCurrent(sketch));
}

/** Decomposes the goal, and again with the diagnosis of each plan that fails. */
export const blueprint: Stage = {
  ...PLANNING,
  name: "blueprint",
  isDue(local, runs) {
    const { replans, strategy, planOnly } = local.target.search.options;
    if (status(local) !== "open" || runs > (isSelected(local) ? replans : 0) || !(planOnly || mayDecompose(local)))
      return false;
    const last = local.conversations.findLast(({ brief }) => brief.stage === "blueprint");
    if (
      runs > 0 &&
      (runsOf(local, "breadth") + runsOf(local, "remains") > 0 || (!last?.sketchId && local.staleCalls > 0))
    )
      return false;
    // Two stuck plans are a population, and choosing between them is evolution's job.
    const stuck = currentPlans(local).filter((sketch) => isFunded(sketch) || nodeOf(sketch).elo !== null);
    return strategy !== "evolve" || planOnly || stuck.length < 2;
  },
  run(local) {
    const last = lastPlanOf(local);
    const brief = { stage: "blueprint", role: "decomposer", step: "blueprint", wantsPlan: true } as const;
    startConversations(local, [{ ...brief, task: decompose(last), draft: last?.text }]);
  },
};

function postponedPlan(local: LocalGoal): LocalSketch | undefined {
  return sketchesOf(local).findLast(
    (sketch) => isAlive(sketch) && isPlan(sketch) && !isFunded(sketch) && leftOf(sketch).length > 0,
  );
}

/** Once planning is over, a plan that was objected to or passed over is better than none. */
export const fundPostponed: Stage = {
  ...PLANNING,
  name: "fundPostponed",
  isDue: (local, runs) => runs === 0 && status(local) === "open" && runsOf(local, "blueprint") > 0,
  run(local) {
    const plan = postponedPlan(local);
    if (plan) fund(plan);
  },
};

/** The user's partial proof, or else the unfinished or failed proof of which most stands. Its holes become goals. */
export const remains: Stage = {
  ...PLANNING,
  name: "remains",
  isDue: (local, runs) => runs === 0 && needsMore(local) && mayDecompose(local),
  async run(local) {
    for (const failed of local.salvageable.splice(0)) await salvage(failed);
    await untilChecked(local.target, local);
    const kept = sketchesOf(local).filter(
      (sketch) => isAlive(sketch) && ["salvage", "draft"].includes(nodeOf(sketch).step),
    );
    const best = partialSketchOf(local) ?? kept.toReversed().toSorted((a, b) => leftOf(a).length - leftOf(b).length)[0];
    if (best) fund(best);
  },
};
