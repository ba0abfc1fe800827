/** What the user has written: a plan, and a proof with holes. */
import { errorsOf } from "../../agent/feedback.ts";
import { attempt } from "../target/attempt.ts";
import { isSelected, isTarget, record, subjectOf } from "../target/goals.ts";
import { declarationsIn, offer } from "../target/offer.ts";
import { isAlive, isFunded, nodeOf, sketchesOf } from "../target/sketches.ts";
import { Effort, type LocalGoal, type LocalSketch } from "../target/state.ts";
import { untilChecked } from "../target/target.ts";
import type { Stage } from "./stage.ts";

/**
 * A person's plan gets the checks that any sketch gets. It is for the target, unless `--theorem` aims at a lemma and the
 * plan does not declare the target. The lemmas that a plan assumes stay assumed until the next one.
 */
export const userPlan: Stage = {
  name: "userPlan",
  step: "cache",
  effort: Effort.cache,
  isDue: (local, runs) => runs === 0 && (local === local.target.root || isSelected(local)),
  async run(local) {
    const { target } = local;
    const { plan, focus } = target.task;
    if (plan === null) {
      const holes = target.search.graph.sketchesOf(subjectOf(local).goal.key).flatMap((sketch) => sketch.holes);
      for (const { key, assumed } of holes) if (assumed && !focus.includes(key)) target.assumed.add(key);
      return;
    }
    const isForTarget = focus.length === 0 || (await declarationsIn(local, plan))(target.root!.goal.id);
    if (isForTarget !== (local === target.root)) return;
    const tried = await offer(local, plan, { role: "user", step: "plan" });
    const { sketch, failure, onlyLemmas } = tried;
    if (!failure) record(target, { kind: "assumed", key: tried.local.goal.key, holes: [...target.assumed] });
    if (sketch) {
      Object.assign(sketch, { proposed: true, effort: Effort.deep });
      await untilChecked(target, sketch);
    }
    const refusal = failure || onlyLemmas ? errorsOf(tried) : sketch && nodeOf(sketch).death;
    if (refusal) target.halted = `The plan was refused. ${refusal}`;
  },
};

/** The user's partial proof is the target's first sketch, and is kept if it leads anywhere. */
export const partialProof: Stage = {
  name: "partialProof",
  step: "cache",
  effort: Effort.cache,
  isDue: (local, runs) => runs === 0 && isTarget(local) && !local.choices && local.site.partial !== null,
  async run(local) {
    const { sketch } = await attempt(local, local.site.partial!, { role: "user", step: "partial" });
    if (sketch) sketch.effort = Effort.deep;
  },
};

export function partialSketchOf(local: LocalGoal): LocalSketch | undefined {
  return sketchesOf(local).find((sketch) => isAlive(sketch) && nodeOf(sketch).step === "partial");
}

/** Each hole of the user's proof gets a conversation before the whole target does. */
export const partialHoles: Stage = {
  name: "partialHoles",
  step: "direct",
  effort: Effort.all,
  isDue: (local, runs) =>
    runs === 0 && !local.target.search.options.planOnly && !sketchesOf(local).some(isFunded) && !!partialSketchOf(local),
  run: (local) => void (partialSketchOf(local)!.effort = Effort.direct),
};
