/** Where each conversation stands, so that a resumed run sends the very prompt that the killed one would have. */
import type { Message } from "../model/model.ts";
import { transcriptOf } from "./calls.ts";
import type { Database } from "./database.ts";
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
  targetId: number,
  key: string,
  conversation: StoredConversation,
): number {
  const { id, messages, callId, ...state } = conversation;
  const unsent = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const saved = sql(db, "REPLACE INTO conversations VALUES (?, ?, ?, ?, ?, ?)");
  return Number(saved.run(id, targetId, key, callId, JSON.stringify(unsent), JSON.stringify(state)).lastInsertRowid);
}

/** Those of this run about a goal, oldest first. */
export function conversationsOf<T extends StoredConversation>(db: Database, targetId: number, key: string): T[] {
  const rows = sql<{ id: number; callId: number | null; messages: string; state: string }>(
    db,
    "SELECT id, call_id AS callId, messages, state FROM conversations WHERE target_id = ? AND goal_key = ? ORDER BY id",
  ).all(targetId, key);
  return rows.map(({ id, callId, messages, state }) => {
    const last = callId === null ? null : transcriptOf(db, callId);
    const sent = last?.reply ? [...last.prompt, last.reply] : [];
    return { ...JSON.parse(state), id, callId, messages: [...sent, ...JSON.parse(messages)] };
  });
}
