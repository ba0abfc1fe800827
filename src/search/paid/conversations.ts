/** A goal's conversations: starting them, giving them the goal's side, and taking what they leave. */
import { converse } from "../../agent/conversation.ts";
import { type Brief, type Context, type Conversation, newConversation } from "../../agent/state.ts";
import { conversationsOf, saveConversation } from "../../store/conversations.ts";
import type { Author } from "../../store/graph/attempts.ts";
import { countHint } from "../../store/graph/opinions.ts";
import { refuse } from "../target/attempt.ts";
import { hintsFor } from "../target/commands.ts";
import { tokensOfCall } from "../../store/calls.ts";
import { at, countRun, isSettled, isSelected, lineageOf, record, subjectOf } from "../target/goals.ts";
import { loadLemmas } from "../target/lemmas.ts";
import { change, isAlive, nodeOf, sketchesOf } from "../target/sketches.ts";
import type { LocalGoal } from "../target/state.ts";
import { limitOf, untilChecked } from "../target/target.ts";
import { ask, countCall, deny, difficultyOf, isStuck, mayCallModel } from "./calls.ts";
import { budgetOf, citableFor, situationOf } from "./describe.ts";
import { examine, reportOf } from "./examine.ts";

const PLANNING_DIFFICULTY = 0.35;

/** The scheduler gives them their turns. Nothing is bought here. */
export function startConversations(local: LocalGoal, briefs: Omit<Brief, "difficulty" | "format">[]): void {
  const { formats } = local.target.search.options;
  local.latest = briefs.map((brief) => {
    const isPlanner = brief.role === "decomposer";
    const difficulty = Math.min(1, difficultyOf(local) + (isPlanner ? PLANNING_DIFFICULTY : 0));
    return newConversation({
      ...brief,
      difficulty,
      format: brief.role === "decomposer" ? undefined : formats[brief.role],
    });
  });
  local.conversations.push(...local.latest);
}

/** Takes up those of the run before it was killed. Their stages count as done, so none of them is bought again. */
export function resumeConversations(local: LocalGoal): void {
  const { search, task } = local.target;
  if (local.conversations.length > 0) return;
  local.conversations = conversationsOf<Conversation>(search.db, task.id, local.goal.key);
  local.latest = local.conversations.filter(({ over }) => !over);
  for (const { brief } of local.conversations) countRun(local, brief.stage);
}

/** Goes on with a conversation for at most `calls` calls. */
export async function takeTurn(
  local: LocalGoal,
  conversation: Conversation,
  calls: number,
  signal: AbortSignal,
): Promise<void> {
  const { target } = local;
  const context = contextOf(local, conversation, signal);
  if (conversation.messages.length === 0) {
    target.search.graph.reload(local.goal.key);
    await loadLemmas(target);
  }
  await converse(conversation, context, calls);
  const limit = limitOf(target);
  // A run that the provider stopped is resumed, and its conversations with it.
  conversation.over ||= isSettled(local) || isStuck(local) || (limit !== null && limit !== "provider");
  if (conversation.over) target.search.db.transaction(() => (conclude(local, conversation), context.save()))();
}

function conclude(local: LocalGoal, { brief, sketchId, lesson, lastError, gaveUp }: Conversation): void {
  const { target, goal } = local;
  const sketch = [local, local.negation]
    .flatMap((owner) => (owner ? sketchesOf(owner) : []))
    .find(({ id }) => id === sketchId);
  if (sketch && isAlive(sketch)) {
    const { parentSketchId: parentId } = brief;
    if (parentId === undefined) sketch.proposed = true;
    else if (sketch.id > parentId && nodeOf(sketch).parentId === null) change(sketch, { parentId });
  } else if (!isSettled(local) && (lesson ?? lastError)) {
    record(target, {
      kind: "lesson",
      key: goal.key,
      text: [lesson, lastError && !gaveUp && `Last error: ${lastError}`].filter(Boolean).join(" "),
    });
  }
  if (gaveUp && !isSelected(local)) local.idleCalls = Infinity;
}

function contextOf(local: LocalGoal, conversation: Conversation, signal: AbortSignal): Context {
  const { target } = local;
  const { search, task, workbench } = target;
  const { role, step, hintId } = conversation.brief;
  const author = (callId: number): Author => ({
    role,
    step,
    hintId,
    callId,
    parentId: conversation.attemptId ?? undefined,
  });
  return {
    workbench,
    options: search.options,
    at: () => at(subjectOf(local)),
    situation: () => situationOf(local),
    citable: () => citableFor(local),
    hints: () => hintsFor(lineageOf(local)),
    tokensOf: (callId) => tokensOfCall(search.db, callId),
    budget: () => budgetOf(target),
    ask: (call) => ask(local, call, signal),
    deny: (limit) => deny(local, limit),
    isWanted: () => untilChecked(target, local).then(() => !signal.aborted && mayCallModel(local)),
    save: () => void (conversation.id = saveConversation(search.db, task.id, local.goal.key, conversation)),
    refuse: (text, reason, callId) => reportOf(refuse(local, author(callId), text, reason)),
    check(code, { callId, counterexample, handsOver }) {
      if (counterexample) (local.negates ?? local).candidateCounterexample = counterexample.slice(0, 300);
      return examine(local, code, author(callId), handsOver);
    },
    countCall(weight, reports) {
      if (hintId && conversation.calls === 0) countHint(search.db, hintId, { tries: 1 });
      if (!reports.some(({ newLemmas }) => newLemmas > 0)) countCall(local, weight);
      if (reports.some(({ isNew }) => isNew)) local.staleCalls = 0;
    },
  };
}
