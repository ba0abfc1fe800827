/** The store as a source of candidates. It is not trusted: whatever it holds is checked like any other text. */
import { readReply } from "../../agent/text/reply.ts";
import { readCall } from "../../agent/tools.ts";
import type { Message } from "../../model/model.ts";
import { unusedReplies } from "../../store/calls.ts";
import type { SketchNode } from "../../store/graph/events.ts";
import { earlierKeysOf } from "../../store/graph/goals.ts";
import { hintsShownTo, rankedSketches } from "../../store/graph/sketches.ts";
import { goalsBelow, isViable } from "../graph/status.ts";
import { resumeConversations } from "../paid/conversations.ts";
import { attempt } from "../target/attempt.ts";
import { isSettled, isTarget } from "../target/goals.ts";
import { loadLemmas } from "../target/lemmas.ts";
import { offer, salvage } from "../target/offer.ts";
import { isPlan, nodeOf } from "../target/sketches.ts";
import { Effort, type LocalGoal, type LocalSketch } from "../target/state.ts";
import type { Stage } from "./stage.ts";

const WRITERS = ["proposer", "expert", "decomposer"];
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
    for (const key of [goal.key, ...earlierKeysOf(target.search.db, goal)]) {
      for (const text of untriedProofs(local, key)) {
        if (isSettled(local)) return;
        const tried = await attempt(local, text, { role: "cache", step: "cache" });
        if (!checked.has(text)) checked.set(text, null);
        if (tried.salvage) local.salvageable.push(tried);
      }
    }
  },
};

/** Checks the replies that were paid for by a run, or for a plan, that ended before they were read. */
export const storedReplies: Stage = {
  ...CACHE,
  name: "storedReplies",
  isDue: (_, runs) => runs === 0,
  async run(local) {
    const { db, read } = local.target.search;
    if (local === local.target.root) await loadLemmas(local.target);
    for (const { callId, role, step, message } of unusedReplies(db, local.goal.key)) {
      if (!WRITERS.includes(role) || read.has(callId)) continue;
      for (const code of await codeIn(local, message))
        if (!isSettled(local)) await offer(local, code, { role, step, callId });
    }
  },
};

async function codeIn({ target, site, goal }: LocalGoal, { content, toolCalls }: Message): Promise<string[]> {
  if (toolCalls?.length) {
    return toolCalls
      .map(readCall)
      .flatMap((call) => (typeof call !== "string" && call.name === "check" ? call.args.code : []));
  }
  const { blocks, prose, fault } = readReply(content);
  const chosen = fault
    ? null
    : await target.workbench.lookUp("choose", { ...site.place, name: goal.id, blocks, prose });
  return chosen?.code ? [chosen.code] : [];
}

/** Takes up the best stored sketches, what is left of proofs that no longer hold, and the conversations of a killed run. */
export const storedSketches: Stage = {
  ...CACHE,
  name: "storedSketches",
  isDue: (_, runs) => runs === 0,
  async run(local) {
    const { target, goal } = local;
    const { db, graph, options } = target.search;
    const { focus, hints } = target.task;
    for (const broken of local.salvageable.splice(0)) await salvage(broken);
    const keys = local.choices ? [] : [goal.key, ...earlierKeysOf(db, goal)];
    const stored = keys.flatMap((key) => populationOf(local, key));
    const leadsToFocus = ({ holes }: SketchNode): boolean => {
      const below = goalsBelow(
        graph,
        holes.map(({ key }) => key),
        { uncited: true },
      );
      return focus.some((key) => below.has(key) && graph.goal(key).verified === null);
    };
    const chosen = new Set([...stored.filter(leadsToFocus).slice(0, 1), ...stored.slice(0, REVIVED)]);
    const revived: LocalSketch[] = [];
    // The best comes last, as the latest plan does in a run that found them itself.
    for (const sketch of [...chosen].toReversed())
      if (!isSettled(local)) revived.unshift(...[(await revive(local, sketch)) ?? []].flat());
    resumeConversations(local);

    if (revived[0] && revived[0].effort < Effort.deep && isTarget(local)) revived[0].effort = Effort.deep;
    // A new hint calls for a new plan.
    const isCurrent = (sketch: LocalSketch): boolean =>
      hintsShownTo(db, nodeOf(sketch).attemptId).length === hints.length;
    const plan = revived.find((sketch) => isPlan(sketch) && !nodeOf(sketch).review && isCurrent(sketch));
    const isPlanned = local.sketches.some(({ proposed }) => proposed) || local.latest.length > 0;
    if (plan && !isPlanned && options.strategy !== "direct") plan.proposed = true;
  },
};

/** A goal's living sketches, best first. Automation's and the user's partial proof cost nothing to find again. */
export function populationOf({ target }: LocalGoal, key: string): SketchNode[] {
  const { db, graph } = target.search;
  const known = new Set(graph.goal(key).sketchIds);
  const sketches = rankedSketches(db, key).flatMap(({ id }) => (known.has(id) ? graph.sketch(id) : []));
  return sketches.filter((sketch) => !["automation", "partial"].includes(sketch.step) && isViable(graph, sketch));
}

export async function revive(local: LocalGoal, { id, text, step }: SketchNode): Promise<LocalSketch | null> {
  const known = local.sketches.find((sketch) => sketch.id === id);
  // Which lemmas are assumed is for the latest plan to say, and not for the marks in an older one.
  return known ?? (await attempt(local, text, { role: "cache", step: step === "plan" ? "blueprint" : step })).sketch;
}
