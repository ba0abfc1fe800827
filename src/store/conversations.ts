/** Where each conversation stands, so that a later episode sends the very prompt that would have come next. */
import type { Message } from "../model/model.ts";
import { transcriptOf } from "./calls.ts";
import type { Database } from "./database.ts";
import type { Episode } from "./episodes.ts";
import { sql } from "./graph/statement.ts";

export interface StoredConversation {
  /** Null until it is first saved. */
  id: number | null;
  messages: Message[];
  /** The call whose reply is the last one among the messages. The store has everything up to there already. */
  callId: number | null;
}

export function saveConversation(
  db: Database,
  episode: Pick<Episode, "id" | "targetId" | "goalKey">,
  conversation: StoredConversation,
): number {
  const { id, messages, callId, ...state } = conversation;
  const unsent = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const row = [
    id,
    episode.targetId,
    episode.goalKey,
    callId,
    JSON.stringify(unsent),
    JSON.stringify(state),
    episode.id,
  ];
  return Number(sql(db, "REPLACE INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?)").run(row).lastInsertRowid);
}

/** Oldest first. */
export function conversationsOf(db: Database, episodeId: number): StoredConversation[] {
  const rows = sql<{ id: number; callId: number | null; messages: string; state: string }>(
    db,
    "SELECT id, call_id AS callId, messages, state FROM conversations WHERE episode_id = ? ORDER BY id",
  ).all(episodeId);
  return rows.map(({ id, callId, messages, state }) => {
    const last = callId === null ? null : transcriptOf(db, callId);
    const sent = last?.reply ? [...last.prompt, last.reply] : [];
    return { ...JSON.parse(state), id, callId, messages: [...sent, ...JSON.parse(messages)] };
  });
}
