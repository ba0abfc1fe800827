/** Conversations that try for a whole proof, of a goal or of its negation. */
import { disprove as disproofTask, prove } from "../../agent/roles/proposer.ts";
import type { Brief } from "../../agent/state.ts";
import { startConversations } from "../paid/conversations.ts";
import { CHEAP_CALLS } from "../spending.ts";
import { isBehind, isSelected, isTarget, runsOf, status } from "../target/goals.ts";
import { isFunded, sketchesOf } from "../target/sketches.ts";
import { Effort, type LocalGoal } from "../target/state.ts";
import type { Stage } from "./stage.ts";

const NEGATION_CALLS = 12;

function hasExpert({ target }: LocalGoal): boolean {
  const { model } = target.search;
  return model!.nameOf("expert") !== model!.nameOf("proposer");
}

/** Who writes proofs once the first conversation has failed. */
export function laterProver(local: LocalGoal): Brief["role"] {
  return hasExpert(local) ? "expert" : "proposer";
}

/** A conditional proof gets the first conversation, to look for a better one, and no more. */
export function needsMore(local: LocalGoal): boolean {
  return status(local) === "open" && !local.target.search.options.planOnly;
}

function startProving(local: LocalGoal, stage: string, role: Brief["role"]): void {
  const { task, search } = local.target;
  const refutable = !isTarget(local) || (task.target.kind === "theorem" && !local.choices);
  const mayGiveUp = !isSelected(local);
  const limits = {
    mayStop: mayGiveUp ? ("give-up" as const) : undefined,
    maxCalls: search.options.planOnly ? CHEAP_CALLS : undefined,
  };
  startConversations(local, [
    { stage, role, step: "direct", task: prove(local.goal, { refutable, mayGiveUp }), ...limits },
  ]);
}

/** The first conversation, where a plan or a hint has not taken its place. */
export const direct: Stage = {
  name: "direct",
  step: "direct",
  effort: Effort.direct,
  isDue(local, runs) {
    const { task, search } = local.target;
    const isHinted = isSelected(local) && task.hints.length > 0 && search.options.strategy !== "direct";
    return runs === 0 && !isHinted && !sketchesOf(local).some(isFunded);
  },
  run: (local) => startProving(local, "direct", "proposer"),
};

export const lateDirect: Stage = { ...direct, isDue: (local, runs) => runs === 0 && needsMore(local) };

export const expert: Stage = {
  name: "expert",
  step: "direct",
  effort: Effort.all,
  isDue: (local, runs) => runs === 0 && needsMore(local) && hasExpert(local) && runsOf(local, "direct") > 0,
  run: (local) => startProving(local, "expert", "expert"),
};

/** Under `evolve` this is reached only while there is no sketch to breed from. */
export const restart: Stage = {
  name: "restart",
  step: "direct",
  effort: Effort.all,
  isDue: (local) => isSelected(local) && needsMore(local) && local.target.search.options.strategy !== "blueprint",
  run: (local) => startProving(local, "restart", laterProver(local)),
};

/** After each failed stage the negation gets a conversation, if it has had less than its share. Nothing waits for it. */
export const disprove: Stage = {
  name: "disprove",
  step: "direct",
  effort: Effort.all,
  isDue(local) {
    const { negation, target } = local;
    const { calls, negationCalls } = target.spent;
    if (
      !negation ||
      !isTarget(local) ||
      !isSelected(local) ||
      !needsMore(local) ||
      negation.latest.some(({ over }) => !over)
    )
      return false;
    const hasFailed = local.conversations.length > 0 || sketchesOf(local).some(isFunded);
    const isTurn = isBehind(
      local,
      "disprove",
      "direct",
      "expert",
      "blueprint",
      "remains",
      "breadth",
      "breed",
      "restart",
    );
    return hasFailed && isTurn && negationCalls < target.search.options.negationShare * calls;
  },
  run({ negation, goal }) {
    const limits = { mayStop: "decline", maxCalls: NEGATION_CALLS } as const;
    startConversations(negation!, [
      { stage: "disprove", role: "proposer", step: "negation", task: disproofTask(goal.name), ...limits },
    ]);
  },
};
