/** An episode's conversations: giving them the goal's side, and taking what they leave. */
import { converse } from "../../agent/conversation.ts";
import type { Measure } from "../../agent/progress.ts";
import { type Brief, type Context, type Conversation, newConversation } from "../../agent/state.ts";
import { digestOf } from "../../digest.ts";
import type { Author } from "../../store/graph/attempts.ts";
import { hintCount, saveEpisode, sketchesAbout } from "../episodes/history.ts";
import { allowancesOf } from "../policy/step.ts";
import { refuse } from "../target/attempt.ts";
import { hintsFor } from "../target/commands.ts";
import { at, isSettled, isTarget, lineageOf, record, status, subjectOf } from "../target/goals.ts";
import { loadLemmas } from "../target/lemmas.ts";
import { change, isAlive, nodeOf } from "../target/sketches.ts";
import type { LocalGoal, Shift } from "../target/state.ts";
import { untilChecked } from "../target/target.ts";
import { ask, deny, difficultyOf, mayCallModel } from "./calls.ts";
import { budgetOf, citableFor, situationOf } from "./describe.ts";
import { reportOf } from "./examine.ts";
import { examineForTeam } from "../team/examine.ts";
import { openTeammates } from "../team/teams.ts";
import type { Reply } from "../../model/model.ts";

const PLANNING_DIFFICULTY = 0.35;

/** What a kind of episode asks of a conversation. */
export type Task = Omit<Brief, "difficulty" | "format">;

export function briefed(local: LocalGoal, task: Task): Brief {
  const { role } = task;
  if (role === "decomposer") return { ...task, difficulty: Math.min(1, difficultyOf(local) + PLANNING_DIFFICULTY) };
  return { ...task, difficulty: difficultyOf(local), format: local.target.search.options.formats[role] };
}

/** Goes on for as long as the episode allows. */
export async function talk(shift: Shift, conversation: Conversation): Promise<void> {
  const { local } = shift;
  const { target } = local;
  const context = contextOf(shift, conversation);
  if (conversation.over) return context.save();
  if (conversation.messages.length === 0) target.search.graph.reload(local.goal.key);
  await loadLemmas(target);
  await converse(conversation, context).finally(() => {
    const goesOnSoon = shift.hasProgressed && !conversation.over && !shift.signal.aborted && mayCallModel(local);
    if (!goesOnSoon) context.leave();
  });
  handOver(local, conversation);
  conversation.over ||= isSettled(local);
  target.search.store.atomically(() => {
    if (conversation.over) conclude(local, conversation);
    context.save();
  });
}

/** A conversation that has its own goal behind it goes on with a teammate, if it has lemmas or failed proofs for those. */
function handOver(local: LocalGoal, conversation: Conversation): void {
  const { team } = local.target;
  if (!isTarget(local)) return;
  if (status(local) === "open") team.hasStalled ||= conversation.over && conversation.sketchId === null;
  else if (
    openTeammates(local).some(({ goal }) => conversation.known.length > 0 || conversation.tried?.includes(goal.name))
  )
    team.unfinished = structuredClone(conversation);
}

/** The team's unfinished conversation, turned to this goal. */
export function takeOver(local: LocalGoal): Conversation | null {
  const { team } = local.target;
  const earlier = isTarget(local) ? team.unfinished : null;
  if (!earlier) return null;
  team.unfinished = null;
  const { brief, messages, callId, calls, hasTools, draft, drafts, known, hints, tried } = earlier;
  const last = messages.at(-1)!;
  last.content += `\n\nThe goal is now \`${local.goal.name}\`, and a bare proof is taken for that.`;
  const kept = { messages, callId, calls, hasTools, draft, drafts, known, hints, tried };
  return { ...newConversation(brief), ...kept, setting: settingOf(local, brief.role) };
}

function settingOf({ site, goal, target }: LocalGoal, role: Brief["role"]): string {
  return digestOf([site.context, goal.header, target.search.model!.nameOf(role)]);
}

function conclude(local: LocalGoal, { brief, sketchId, lesson, lastError, gaveUp }: Conversation): void {
  const { target, goal } = local;
  const sketch = sketchesAbout(local).find(({ id }) => id === sketchId);
  const { parentSketchId: parentId } = brief;
  if (sketch && isAlive(sketch)) {
    if (parentId !== undefined && sketch.id > parentId && nodeOf(sketch).parentId === null)
      change(sketch, { parentId });
  } else if (!isSettled(local) && (lesson ?? lastError)) {
    record(target, {
      kind: "lesson",
      key: goal.key,
      text: [lesson, lastError && !gaveUp && `Last error: ${lastError}`].filter(Boolean).join(" "),
    });
  }
}

function contextOf(shift: Shift, conversation: Conversation): Context {
  const { local, episode, mostTurns, signal } = shift;
  const { target } = local;
  const { search, workbench, controller } = target;
  const { store, model, options } = search;
  const { role, step, hintId } = conversation.brief;
  const author = (callId: number): Author => ({
    role,
    step,
    hintId,
    callId,
    parentId: conversation.attemptId ?? undefined,
  });
  // The reply to the prompt at which an earlier run was killed may be in the store.
  let paidBy = shift.continues?.outcome === "cut" ? shift.continues.targetId : null;
  return {
    workbench,
    options: { ...options, turns: allowancesOf(options)[episode.kind] },
    setting: settingOf(local, role),
    at: () => at(subjectOf(local)),
    others: () => openTeammates(local).map(({ goal }) => goal.id),
    // A plan is for one goal.
    situation: async () => ({ ...(await situationOf(local)), ...(role === "decomposer" && { teammates: [] }) }),
    citable: () => citableFor(local),
    hints: () => hintsFor(lineageOf(local)),
    tokensOf: store.tokensOfCall,
    budget: () => budgetOf(target),
    async ask(call) {
      const stored = paidBy !== null && paidBy !== episode.targetId && store.replyTo(paidBy, call.messages);
      paidBy = null;
      const reply: Reply = stored ? { ...stored, kind: "reply", costUsd: 0, seconds: 0 } : await ask(shift, call);
      // Other conversations may have added something while the model thought.
      if (reply.kind === "reply") await loadLemmas(target);
      return reply;
    },
    leave: () => model!.leave?.(conversation.messages),
    deny: (limit) => deny(local, limit),
    async isWanted() {
      await untilChecked(target, local);
      return !signal.aborted && mayCallModel(local) && episode.turns < Math.min(episode.allowance, mostTurns);
    },
    save() {
      controller.signal.throwIfAborted();
      conversation.id = store.saveConversation(episode, conversation);
    },
    refuse: (text, reason, callId) => reportOf(refuse(local, author(callId), text, reason)),
    async check(code, { callId, counterexample, handsOver }) {
      if (counterexample) (local.negates ?? local).candidateCounterexample = counterexample.slice(0, 300);
      const report = await examineForTeam(local, { code, author: author(callId), handsOver });
      conversation.tried = [...new Set([...(conversation.tried ?? []), ...(report.team?.tried ?? [])])];
      return report;
    },
    count: (measure) => count(shift, conversation, measure),
  };
}

function count(shift: Shift, conversation: Conversation, { turns, gain, isFresh }: Measure): void {
  const { local, episode } = shift;
  const { target } = local;
  const { hintId } = conversation.brief;
  target.controller.signal.throwIfAborted();
  if (hintId && conversation.calls === 0) target.search.store.countHint(hintId, { tries: 1 });
  shift.hasProgressed ||= gain === "progress";
  // Sixths add up to whole turns only when they are rounded.
  episode.turns = Math.round(6 * (episode.turns + turns)) / 6;
  episode.isFresh ||= isFresh;
  episode.hints = hintCount(local);
  saveEpisode(target, episode);
}
