/** The store as a source of candidates. It is not trusted: whatever it holds is checked like any other text. */
import { respond } from "../../agent/respond.ts";
import { type Conversation, newConversation, type Reader } from "../../agent/state.ts";
import type { SketchNode } from "../../store/graph/events.ts";
import { goalsBelow, isViable } from "../../graph/status.ts";
import { adopt, episodesOf, followedPlan, fund, timesFollowed } from "../episodes/history.ts";
import { reportOf } from "../paid/examine.ts";
import { attempt, refuse } from "../target/attempt.ts";
import { at, isSelected, isSettled, isTarget, subjectOf } from "../target/goals.ts";
import { loadLemmas } from "../target/lemmas.ts";
import { offer, salvage } from "../target/offer.ts";
import { isAlive, isPlan, nodeOf } from "../target/sketches.ts";
import { Effort, type LocalGoal, type LocalSketch } from "../target/state.ts";
import type { Stage } from "./stage.ts";

const CACHE = { step: "cache", effort: Effort.cache, onNegation: true } as const;

/** The lemma's proof is tried, and then this many of the latest others. */
const OTHER_PROOFS = 8;
/** How many of a goal's stored sketches are taken up at once. Evolution takes up the others as it needs them. */
const REVIVED = 3;

function untriedProofs({ target, checked }: LocalGoal, key: string): string[] {
  const { verified, proofs } = target.search.graph.goal(key);
  const texts = proofs.slice(-OTHER_PROOFS).map(({ text }) => text);
  return [...new Set([verified ?? [], texts.toReversed()].flat())].filter((text) => !checked.has(text));
}

/** It is due again whenever another target, another run or a reply's helper has proved the goal. */
export const storedProofs: Stage = {
  ...CACHE,
  name: "storedProofs",
  immediate: true,
  isDue: (local, runs) => !local.choices && (runs === 0 || untriedProofs(local, local.goal.key).length > 0),
  async run(local) {
    const { target, goal, checked } = local;
    for (const key of [goal.key, ...target.search.store.earlierKeysOf(goal)]) {
      for (const text of untriedProofs(local, key)) {
        if (isSettled(local)) return;
        const tried = await attempt(local, text, { role: "cache", step: "cache" });
        if (!checked.has(text)) checked.set(text, null);
        if (tried.salvage) local.salvageable.push(tried);
      }
    }
  },
};

/** Reads the replies that were paid for by a run, or for a plan, that ended before they were read. */
export const unreadReplies: Stage = {
  ...CACHE,
  name: "unreadReplies",
  isDue: (_, runs) => runs === 0,
  async run(local) {
    const { store, read } = local.target.search;
    if (local === local.target.root) await loadLemmas(local.target);
    for (const { id, code, share } of store.uncheckedParts(local.goal.key)) {
      if (!isSettled(local))
        await offer(local, code, { role: "cache", step: "cache" }, { unfinishedStep: "draft", share });
      store.forgetPart(id);
    }
    for (const { role, step, ...answer } of store.unreadReplies(local.goal.key)) {
      const writesLean = role === "proposer" || role === "expert" || role === "decomposer";
      if (!writesLean || read.has(answer.callId) || isSettled(local)) continue;
      const brief = { role, step, task: "", difficulty: 0, draft: lastDraft(local) };
      await respond(newConversation(brief), readerOf(local, role, step), answer);
    }
  },
};

/** The code that the edits of such a reply apply to. */
function lastDraft(local: LocalGoal): string | undefined {
  const last = episodesOf(local).at(-1);
  const [conversation] = last ? (local.target.search.store.conversationsOf(last.id) as Conversation[]) : [];
  return conversation?.draft ?? undefined;
}

/** Nobody hears the results, so it does not wait for the free work on what it finds. */
function readerOf(local: LocalGoal, role: string, step: string): Reader {
  return {
    workbench: local.target.workbench,
    at: () => at(subjectOf(local)),
    others: () => [],
    refuse: (text, reason, callId) => reportOf(refuse(local, { role, step, callId }, text, reason)),
    async check(code, { callId, handsOver }) {
      const unfinishedStep = handsOver ? undefined : "draft";
      return reportOf(await offer(local, code, { role, step, callId }, { unfinishedStep }));
    },
  };
}

/** Takes up the best stored sketches, the plan that was being followed, and what is left of proofs that no longer hold. */
export const storedSketches: Stage = {
  ...CACHE,
  name: "storedSketches",
  isDue: (_, runs) => runs === 0,
  async run(local) {
    const { target, goal } = local;
    const { store, graph } = target.search;
    const { focus } = target.task;
    for (const broken of local.salvageable.splice(0)) await salvage(broken);
    const keys = local.choices ? [] : [goal.key, ...store.earlierKeysOf(goal)];
    // A lemma that is merely on offer may rest on a broken step, which is for the target that met it to mend.
    const isOffered = local.parent === null && !local.negates && !isTarget(local) && !isSelected(local);
    const stored = keys
      .flatMap((key) => populationOf(local, key))
      .filter(({ step }) => !isOffered || step !== "salvage");
    const leadsToFocus = ({ holes }: SketchNode): boolean => {
      const below = goalsBelow(
        graph,
        holes.map(({ key }) => key),
        { uncited: true },
      );
      return focus.some((key) => below.has(key) && graph.goal(key).verified === null);
    };
    // A target with answer slots has the episodes, and its choices have the sketches.
    const owner = isTarget(local) ? target.root! : local;
    const followedId = episodesOf(owner).findLast(({ sketchId }) => sketchId !== null)?.sketchId;
    const followed = stored.filter(({ id }) => id === followedId);
    const chosen = new Set([...stored.filter(leadsToFocus).slice(0, 1), ...stored.slice(0, REVIVED), ...followed]);
    const revived: LocalSketch[] = [];
    // The best comes last, as the latest plan does in a run that found them itself.
    for (const sketch of [...chosen].toReversed())
      if (!isSettled(local)) revived.unshift(...[(await revive(local, sketch)) ?? []].flat());

    if (revived[0] && revived[0].effort < Effort.deep && isTarget(local)) revived[0].effort = Effort.deep;
    const plan = revived.find((sketch) => isWorthAdopting(owner, sketch));
    const current = followedPlan(owner);
    if (plan && isOpenToPlans(owner)) adopt(owner, plan);
    else if (current && (target.search.options.strategy !== "direct" || nodeOf(current.sketch).role === "user"))
      fund(current.sketch);
  },
};

/** Each run gives a stored plan's lemmas a new round, unless one is going on or the goal has had an episode in this run. */
function isOpenToPlans(local: LocalGoal): boolean {
  const { runId, model, options } = local.target.search;
  const last = episodesOf(local).at(-1);
  const isGoingOn = last !== undefined && followedPlan(local)?.episode === last;
  return model !== null && options.strategy !== "direct" && last?.runId !== runId && !isGoingOn;
}

/** A new hint calls for a new plan. One that an unfinished conversation has written is still that conversation's. */
function isWorthAdopting(owner: LocalGoal, sketch: LocalSketch): boolean {
  const { target } = owner;
  const { attemptId, review } = nodeOf(sketch);
  const isCurrent = target.search.store.hintsShownTo(attemptId).length === target.task.hints.length;
  const isUnfinished = ["cut", "progress", "headway"].includes(episodesOf(owner).at(-1)?.outcome ?? "");
  const isHandedIn = timesFollowed(target, sketch.id) > 0 || (!review && !isUnfinished);
  return isAlive(sketch) && isPlan(sketch) && isCurrent && isHandedIn;
}

/** A goal's living sketches, best first. Automation's and the user's partial proof cost nothing to find again. */
export function populationOf({ target }: LocalGoal, key: string): SketchNode[] {
  const { store, graph } = target.search;
  const known = new Set(graph.goal(key).sketchIds);
  const sketches = store.rankedSketches(key).flatMap(({ id }) => (known.has(id) ? graph.sketch(id) : []));
  return sketches.filter((sketch) => !["automation", "partial"].includes(sketch.step) && isViable(graph, sketch));
}

export async function revive(local: LocalGoal, { id, text, step }: SketchNode): Promise<LocalSketch | null> {
  const known = local.sketches.find((sketch) => sketch.id === id);
  // Which lemmas are assumed is for the latest plan to say, and not for the marks in an older one.
  return known ?? (await attempt(local, text, { role: "cache", step: step === "plan" ? "blueprint" : step })).sketch;
}
