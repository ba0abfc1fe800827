import type { Database } from "better-sqlite3";
import { digestOf } from "../digest.ts";
import type { Message, Role } from "../model/model.ts";

export interface Transcript {
  prompt: Message[];
  reply: Message | null;
}

export interface StoredReply {
  callId: number;
  role: Role;
  step: string;
  message: Message;
  truncated: boolean;
}

/** Leaves out what a provider wants back with its messages. Stores of format 1 hold digests of this form. */
export function promptDigest(messages: Message[]): string {
  return digestOf(
    messages.map(({ role, content, toolCalls = [], toolCallId }) => [
      role,
      content,
      ...toolCalls.map((call) => [call.id, call.name, call.arguments]),
      ...(toolCallId === undefined ? [] : [toolCallId]),
    ]),
  );
}

export function latestCallId(database: Database): number {
  return database.prepare<[], number | null>("SELECT max(id) FROM calls").pluck().get() ?? 0;
}

/** The size of a call's prompt and reply as the provider counted it, reasoning included. 0 if it gave no count. */
export function tokensOfCall(database: Database, callId: number): number {
  const select = database.prepare<[number], number>("SELECT input_tokens + output_tokens FROM calls WHERE id = ?");
  return select.pluck().get(callId) ?? 0;
}

/** What a call to this model has cost on average. Null if there has been none. */
export function usdPerCall(database: Database, model: string): number | null {
  const average = "SELECT total(cost_nanos) / 1e9 / sum(calls) FROM run_spending WHERE model = ?";
  return database.prepare<[string], number | null>(average).pluck().get(model) ?? null;
}

/** The whole conversation of a call. A refused call has none. */
export function transcriptOf(database: Database, callId: number): Transcript | null {
  const rows = database
    .prepare<[number], { prompt: string; reply: string | null }>(
      `WITH RECURSIVE chain AS (
         SELECT * FROM transcripts WHERE call_id = ?
         UNION ALL
         SELECT parent.* FROM transcripts parent, chain
         WHERE parent.call_id = chain.parent_id AND parent.call_id < chain.call_id
       )
       SELECT prompt, reply FROM chain ORDER BY call_id`,
    )
    .all(callId);
  const last = rows.at(-1);
  if (!last) return null;
  return {
    prompt: rows.flatMap(({ prompt }): Message[] => JSON.parse(prompt)),
    reply: JSON.parse(last.reply ?? "null"),
  };
}

/** A goal's replies that were paid for, and that no attempt cites and no conversation has gone on from. Oldest first. */
export function unreadReplies(database: Database, goalKey: string): StoredReply[] {
  const condition = `goal_key = @goalKey
    AND NOT EXISTS (SELECT 1 FROM attempts WHERE attempts.call_id = calls.id)
    AND NOT EXISTS (SELECT 1 FROM transcripts AS later WHERE later.parent_id = calls.id)
    AND NOT EXISTS (SELECT 1 FROM conversations WHERE conversations.call_id = calls.id)`;
  return storedReplies(database, condition, { goalKey });
}

/** The latest reply to this prompt that one target's row has paid for. */
export function replyTo(database: Database, targetId: number, prompt: Message[]): StoredReply | undefined {
  const values = { targetId, digest: promptDigest(prompt) };
  return storedReplies(database, "digest = @digest AND +target_id = @targetId", values).at(-1);
}

/** The replies that a run has had to one prompt, oldest first. */
export function repliesTo(
  database: Database,
  prompt: { runId: number; goalKey: string; role: Role; digest: string },
): StoredReply[] {
  // The plus keeps SQLite from going through all of the goal's calls.
  return storedReplies(
    database,
    "digest = @digest AND +goal_key = @goalKey AND run_id = @runId AND role = @role",
    prompt,
  );
}

function storedReplies(database: Database, condition: string, values: object): StoredReply[] {
  return database
    .prepare<object, Omit<StoredReply, "message" | "truncated"> & { reply: string; truncated: number }>(
      `SELECT id AS callId, role, step, reply, truncated FROM calls JOIN transcripts ON transcripts.call_id = id
       WHERE state = 'answered' AND reply IS NOT NULL AND ${condition} ORDER BY id`,
    )
    .all(values)
    .map(({ reply, truncated, ...call }) => ({ ...call, message: JSON.parse(reply), truncated: truncated === 1 }));
}
