/** Proving and refuting with no model. */
import { type Candidate, deep, quick, reachOf, refute, type Toolbox } from "../../auto/index.ts";
import type { AtGoal } from "../../lean/protocol.ts";
import { withFewLemmas } from "../../workbench/relevance.ts";
import { automationShare } from "../policy/chance.ts";
import { attempt } from "../target/attempt.ts";
import { at, citableAt, isSettled, isTarget, negationOf, openChoices, runsOf, status } from "../target/goals.ts";
import { leftOf } from "../target/sketches.ts";
import { Effort, type LocalGoal } from "../target/state.ts";
import { secondsLeft, untilChecked } from "../target/target.ts";
import type { Stage } from "./stage.ts";

const AUTHOR = { role: "automation", step: "automation" };
const REFUTE_SECONDS = 10;
/** Refuting one answer to a question settles nothing, and only spares the work on it. */
const CHOICE_REFUTE_SECONDS = 2;
/** The first look for a counterexample leaves most of the time for a proof. */
const REFUTE_SHARE = 0.4;
/** Deep automation beside a model. */
const DEEP_SECONDS = { target: 20, lemma: 8 };
/** With no model, the rest of a target's time goes to a longer look for counterexamples. */
const SEARCH_SHARE = 0.93;
/** Less than this is not enough to do anything with. */
const LEAST_SECONDS = 0.5;

function isAutomated({ target, choices }: LocalGoal): boolean {
  return target.search.options.auto && !choices && secondsLeft(target) > 0;
}

function provedLemmas(local: LocalGoal): ReturnType<typeof citableAt> {
  return citableAt(local).filter(({ proved }) => proved);
}

function withLemmas(local: LocalGoal): AtGoal {
  const lemmas = provedLemmas(local);
  local.lemmasTried = lemmas.length;
  return withFewLemmas(at(local, lemmas));
}

function toolboxOf({ target }: LocalGoal, options: Toolbox["options"]): Toolbox {
  return { ...target.workbench.toolbox, options };
}

const firstPass: Stage = {
  name: "quick",
  step: "automation",
  effort: Effort.quick,
  isDue: (local, runs) => runs === 0 && isAutomated(local),
  run: (local, signal) => tryEach(local, signal, () => quick(toolboxOf(local, { signal }), withLemmas(local))),
};

/** Its proof is paid for, and one mended lemma may finish dozens of these. */
function awaitsRepair(local: LocalGoal): boolean {
  const { team } = local.target;
  return isTarget(local) && team.written.has(local.target) && !team.hasStalled;
}

/** A goal that is being worked on gets the short pass again when there are more lemmas to prove it from. */
export const quickAutomation: Stage[] = [
  firstPass,
  {
    ...firstPass,
    effort: Effort.deep,
    onNewLemmas: true,
    isDue: (local) => isAutomated(local) && !awaitsRepair(local) && provedLemmas(local).length > local.lemmasTried,
  },
];

export const deepAutomation: Stage = {
  name: "deep",
  step: "automation",
  effort: Effort.deep,
  isLong: true,
  isDue: (local, runs) => runs === 0 && isAutomated(local),
  run(local, signal) {
    const { clock } = local.target;
    const end = clock.seconds + deepSeconds(local) * shareOf(local);
    const seconds = (): number => Math.max(LEAST_SECONDS, end - clock.seconds);
    return tryEach(local, signal, () => deep(toolboxOf(local, { signal, priority: -1 }), withLemmas(local), seconds()));
  },
};

function deepSeconds(local: LocalGoal): number {
  const { target, parent } = local;
  const left = secondsLeft(target);
  if (target.search.model) return Math.min(DEEP_SECONDS[isTarget(local) ? "target" : "lemma"], left / 2);
  // The holes of a sketch share the time with one another and with their goal, and so do the choices of answers.
  const peers = parent?.sketches.map(leftOf).find((holes) => holes.includes(local)) ?? openChoices(target.root!);
  return (
    (left * SEARCH_SHARE) / Math.max(1, peers.filter((peer) => runsOf(peer, "deep") === 0).length + (parent ? 1 : 0))
  );
}

/** The lemmas of a model's plan are easier than the tags of their target say. */
function shareOf(local: LocalGoal): number {
  const { search, task } = local.target;
  return search.model && !isTarget(local) ? 1 : automationShare(task.target.attributes);
}

/** How likely a long pass is to settle a goal that has had the short one, beside the usual goal. */
export function closenessOf(local: LocalGoal): number {
  return shareOf(local) * reachOf(local.goal);
}

/** If a proof rests on one of the user's `sorry`s, the pass starts again without that one. */
async function tryEach(
  local: LocalGoal,
  signal: AbortSignal,
  candidates: () => AsyncGenerator<Candidate>,
): Promise<void> {
  const { target } = local;
  const avoided = target.avoid.size;
  for await (const { code, method, seconds } of candidates()) {
    const { sketch } = await attempt(local, code, AUTHOR, { seconds });
    if (sketch) await untilChecked(target, sketch);
    target.search.store.countYield(method, status(local) === "proved");
    if (signal.aborted || isSettled(local) || !isAutomated(local)) return;
    if (target.avoid.size > avoided) return tryEach(local, signal, candidates);
  }
}

/** A goal is false only by a proof of its negation, which is checked like any other. */
async function lookForCounterexample(local: LocalGoal, signal: AbortSignal, thorough: boolean): Promise<void> {
  const negation = await negationOf(local);
  const left = secondsLeft(local.target);
  const most = openChoices(local.target.root!).includes(local) ? CHOICE_REFUTE_SECONDS : REFUTE_SECONDS;
  const seconds = thorough
    ? Math.min(most, left - LEAST_SECONDS) * shareOf(local)
    : Math.min(most, left * REFUTE_SHARE);
  if (!negation || !isAutomated(local) || seconds <= 0) return;
  for await (const found of refute(toolboxOf(local, { signal }), at(local, []), negation.goal, seconds, thorough)) {
    local.candidateCounterexample = found.counterexample;
    await attempt(negation, found.code, AUTHOR, { seconds: found.seconds });
    if (signal.aborted || isSettled(local) || !isAutomated(local)) return;
  }
}

/** It also states the negation where automation is off, so that a stored disproof is found. */
export const refutation: Stage = {
  name: "refute",
  step: "automation",
  effort: Effort.free,
  isDue: (_, runs) => runs === 0,
  run: (local, signal) => lookForCounterexample(local, signal, false),
};

export const thoroughRefutation: Stage = {
  name: "thorough",
  step: "automation",
  effort: Effort.deep,
  isDue: (local, runs) => runs === 0 && local === local.target.root && !local.target.search.model && isAutomated(local),
  run: (local, signal) => lookForCounterexample(local, signal, true),
};
