/** What the user has written: hints, plans, and a proof with holes. */
import { errorsOf } from "../../agent/feedback.ts";
import { type Command, saveOutcome } from "../../store/commands.ts";
import { saveHints } from "../../store/targets.ts";
import { commandsFor, hintsFor } from "../target/commands.ts";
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
    const refusal = await followPlan(local, plan);
    if (refusal) target.halted = `The plan was refused. ${refusal}`;
  },
};

/** Puts a person's plan in the place of all other work on the goal. Returns why it is refused, if it is. */
async function followPlan(local: LocalGoal, plan: string): Promise<string | null> {
  const { target } = local;
  const tried = await offer(local, plan, { role: "user", step: "plan" });
  const { sketch, failure, onlyLemmas } = tried;
  if (failure || onlyLemmas) return errorsOf(tried);
  record(target, { kind: "assumed", key: tried.local.goal.key, holes: [...target.assumed] });
  if (!sketch) return null;
  if (!isFunded(sketch)) sketch.effort = Effort.deep;
  await untilChecked(target, sketch);
  if (!isAlive(sketch)) return nodeOf(sketch).death;
  for (const other of sketchesOf(local))
    Object.assign(other, { proposed: other === sketch, effort: other === sketch ? Effort.deep : Effort.free });
  for (const conversation of local.conversations) conversation.over = true;
  Object.assign(local, { idleCalls: 0, staleCalls: 0 });
  return null;
}

function unreadPlan(local: LocalGoal): Command | undefined {
  return local.target.halted
    ? undefined
    : commandsFor(local).find(({ kind, outcome }) => kind === "plan" && outcome === null);
}

/** A plan that comes by `prove steer`. One that is refused stops nothing. */
export const steeredPlan: Stage = {
  name: "steeredPlan",
  step: "cache",
  effort: Effort.cache,
  immediate: true,
  isDue: (local) => unreadPlan(local) !== undefined,
  async run(local) {
    const { db, notify } = local.target.search;
    const command = unreadPlan(local)!;
    const refusal = await followPlan(local, command.text!);
    command.outcome = refusal ? `refused. ${refusal}` : "followed.";
    saveOutcome(db, command.id, command.outcome);
    notify(`The plan for ${local.goal.name} is ${command.outcome}`);
  },
};

/** A hint that comes by `prove steer` gives a goal that has been planned for, or is stuck, a new start. */
export const steeredHint: Stage = {
  name: "steeredHint",
  step: "cache",
  effort: Effort.cache,
  immediate: true,
  isDue: (local) => commandsFor(local).filter(({ kind }) => kind === "hint").length > local.hintsSeen,
  run(local) {
    const { target, stages } = local;
    local.hintsSeen = commandsFor(local).filter(({ kind }) => kind === "hint").length;
    Object.assign(local, { idleCalls: 0, staleCalls: 0 });
    delete stages.blueprint;
    if (local === target.root) saveHints(target.search.db, target.task.id, (target.task.hints = hintsFor([local])));
    else if (local.conversations.every(({ over }) => over)) delete stages.direct;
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
    runs === 0 &&
    !local.target.search.options.planOnly &&
    !sketchesOf(local).some(isFunded) &&
    !!partialSketchOf(local),
  run: (local) => void (partialSketchOf(local)!.effort = Effort.direct),
};
