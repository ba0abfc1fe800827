/** One episode, from its first call to its outcome. */
import { type Conversation, newConversation } from "../../agent/state.ts";
import type { Episode, Kind, Outcome } from "../../store/episodes.ts";
import { mayCallModel } from "../paid/calls.ts";
import { briefed, takeOver, type Task, talk } from "../paid/conversations.ts";
import { isSettled } from "../target/goals.ts";
import type { Shift, TargetSearch } from "../target/state.ts";
import { saveEpisode } from "./history.ts";
import { breed, selectChild } from "./mutate.ts";
import { askForPlan, reviewPlan, settleForPlan } from "./plan.ts";
import { askForDisproof, askForProof } from "./prove.ts";

/** What sets a kind apart: the conversations that it starts, and what it makes of those that have ended. */
interface Way {
  begin: (shift: Shift) => Task[] | Promise<Task[]>;
  end: (shift: Shift, ended: Conversation[]) => Promise<Outcome>;
}

const WAYS: Record<Kind, Way> = {
  prove: { begin: askForProof, end: reviewPlan },
  disprove: { begin: askForDisproof, end: reviewPlan },
  plan: { begin: askForPlan, end: settleForPlan },
  mutate: { begin: breed, end: selectChild },
};

export async function carryOut(shift: Shift): Promise<void> {
  const { local, episode } = shift;
  const conversations = await conversationsOf(shift);
  local.conversations.push(...conversations);
  const talks = conversations.map((conversation) => talk(shift, conversation));
  try {
    await untilDecided(conversations, talks);
    const outcome = await outcomeOf(shift, conversations);
    if (outcome === "cut") await Promise.all(talks);
    local.target.controller.signal.throwIfAborted();
    closeEpisode(local.target, episode, outcome);
    local.target.search.wake(local.target);
    await Promise.all(talks);
  } finally {
    local.conversations = local.conversations.filter((one) => !conversations.includes(one));
  }
}

/** The conversations that it goes on with are copies, so that each row keeps its own. */
async function conversationsOf(shift: Shift): Promise<Conversation[]> {
  const { local, episode, continues } = shift;
  const stored = continues ? (local.target.search.store.conversationsOf(continues.id) as Conversation[]) : [];
  if (stored.length > 0) return stored.map((conversation) => ({ ...conversation, id: null }));
  const inherited = episode.kind === "prove" && takeOver(local);
  if (inherited) return [inherited];
  const tasks = await WAYS[episode.kind].begin(shift);
  episode.allowance *= Math.max(1, tasks.length);
  return tasks.map((task) => newConversation(briefed(local, task)));
}

/** Once there is a sketch, the slowest of several conversations is not waited for. It goes on by itself. */
async function untilDecided(conversations: Conversation[], talks: Promise<void>[]): Promise<void> {
  const running = new Set(talks);
  const hasSketch = (): boolean => conversations.some(({ over, sketchId }) => over && sketchId !== null);
  while (running.size > (talks.length > 1 && hasSketch() ? 1 : 0)) {
    const [finished] = await Promise.race([...running].map((one) => one.then(() => [one] as const)));
    running.delete(finished);
  }
}

async function outcomeOf(shift: Shift, conversations: Conversation[]): Promise<Outcome> {
  const { local, episode, signal } = shift;
  const ended = conversations.filter(({ over }) => over);
  const isCut = (): boolean => signal.aborted || !mayCallModel(local);
  if (isSettled(local)) return "settled";
  if (ended.length < conversations.length && ended.every(({ sketchId }) => sketchId === null)) {
    if (episode.turns < episode.allowance) return "cut";
    return shift.hasProgressed ? "progress" : "headway";
  }
  const outcome = await WAYS[episode.kind].end(shift, ended);
  if (isSettled(local)) return "settled";
  if (outcome === "stalled" && ended.some(({ gaveUp }) => gaveUp)) return "gave-up";
  return outcome === "stalled" && episode.calls === 0 && isCut() ? "cut" : outcome;
}

/** One that was cut short before its first call leaves no row, and the one before it is still to be gone on with. */
export function closeEpisode(target: TargetSearch, episode: Episode, outcome: Outcome): void {
  const { search, group } = target;
  episode.outcome = outcome;
  if (outcome !== "cut" || episode.turns > 0) return saveEpisode(target, episode);
  search.store.removeEpisode(episode.id);
  group!.episodes = group!.episodes.filter((other) => other !== episode);
}
