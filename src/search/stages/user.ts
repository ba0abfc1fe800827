/** What the user has written: hints, plans, and a proof with holes. */
import { errorsOf } from "../../agent/feedback.ts";
import type { Command } from "../../store/commands.ts";
import { adopt, episodesOf, followedPlan, fund } from "../episodes/history.ts";
import { commandsFor, hintsFor } from "../target/commands.ts";
import { attempt } from "../target/attempt.ts";
import { isSelected, isTarget, record, subjectOf } from "../target/goals.ts";
import { declarationsIn, offer } from "../target/offer.ts";
import { isAlive, isFunded, nodeOf, sketchesOf } from "../target/sketches.ts";
import { Effort, type LocalGoal } from "../target/state.ts";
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
    if (refusal) target.halted = { kind: "plan-refused", why: refusal };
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
  for (const other of sketchesOf(local)) other.effort = Effort.free;
  for (const conversation of local.conversations) conversation.over = true;
  adopt(local, sketch);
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
    const { store, notify } = local.target.search;
    const command = unreadPlan(local)!;
    const refusal = await followPlan(local, command.text!);
    command.outcome = refusal ? `refused. ${refusal}` : "followed.";
    store.saveOutcome(command.id, command.outcome);
    notify(`The plan for ${local.goal.name} is ${command.outcome}`);
  },
};

/** A hint for the target that comes by `prove steer` is kept with it, as one by `--hint` is. */
export const steeredHint: Stage = {
  name: "steeredHint",
  step: "cache",
  effort: Effort.cache,
  immediate: true,
  isDue: (local) => local === local.target.root && hintsFor([local]).length > local.target.task.hints.length,
  run(local) {
    const { search, task } = local.target;
    task.hints = hintsFor([local]);
    search.store.saveHints(task.id, task.hints);
  },
};

/** The user's partial proof is the target's first plan: its holes are tried before the whole target is. */
export const partialProof: Stage = {
  name: "partialProof",
  step: "cache",
  effort: Effort.cache,
  isDue: (local, runs) => runs === 0 && isTarget(local) && !local.choices && local.site.partial !== null,
  async run(local) {
    const { sketch } = await attempt(local, local.site.partial!, { role: "user", step: "partial" });
    if (!sketch) return;
    sketch.effort = Effort.deep;
    const { search, root } = local.target;
    if (!search.model || search.options.planOnly) return;
    if (episodesOf(root!).length === 0) adopt(root!, sketch);
    else if (followedPlan(root!)?.sketch === sketch) fund(sketch);
  },
};
