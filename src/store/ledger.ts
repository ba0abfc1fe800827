import type { PrefixUsage } from "../model/client/prompt.ts";
import type { Wait } from "../model/metering/waiting.ts";
import type { Call, Message } from "../model/model.ts";
import type { Usage } from "../model/prices/price.ts";
import { promptDigest } from "./calls.ts";
import { type Database, durably } from "./database.ts";

/** The step of a tiny call that only finds out whether an outage is over. */
export const PROBE_STEP = "probe";

/** What counts against the caps: nanodollars for the run and for one target, and that target's calls. */
export interface Load {
  run: number;
  target: number;
  calls: number;
}

export interface Settlement {
  state: "answered" | "refused" | "lost" | "dropped";
  nanos: number;
  seconds: number;
  usage: Usage | null;
  reply?: Message;
  truncated?: boolean;
}

/** The calls of one run. Each is on the disk before it is sent, and its reply before it is used. */
export class Ledger {
  constructor(
    private readonly db: Database,
    private readonly runId: number,
  ) {
    // What was in flight when the run was killed may have been billed.
    db.prepare("UPDATE calls SET state = 'lost' WHERE run_id = ? AND state = 'sent'").run(runId);
  }

  /** Spent and reserved. */
  nanos(): number {
    const sum = `SELECT (SELECT total(cost_nanos) FROM run_spending WHERE run_id = @runId)
                      + (SELECT total(cost_nanos) FROM calls WHERE run_id = @runId AND state = 'sent')`;
    return this.db.prepare<object, number>(sum).pluck().get({ runId: this.runId })!;
  }

  /** What is charged for calls whose outcome is unknown. */
  writtenOff(): number {
    const sum = "SELECT total(cost_nanos) FROM calls WHERE run_id = ? AND state IN ('lost', 'dropped')";
    return this.db.prepare<[number], number>(sum).pluck().get(this.runId)!;
  }

  /** With the calls in flight. An outage does not count among a target's calls. */
  load(targetId: number): Load {
    const target = this.db
      .prepare<[number], Omit<Load, "run">>(
        `SELECT total(cost_nanos) AS target, total(state NOT IN ('refused', 'dropped') AND step != '${PROBE_STEP}') AS calls
         FROM calls WHERE target_id = ?`,
      )
      .get(targetId)!;
    return { run: this.nanos(), ...target };
  }

  /** What this model reported for the call that the conversation goes on from. */
  prefixUsage(messages: Message[], model: string): PrefixUsage | null {
    const parent = this.parentOf(messages);
    return parent?.model === model && parent.input > 0 ? parent : null;
  }

  /** Only the messages after the parent's prompt are stored, so a conversation takes linear space. */
  open({ targetId, goal, role, step, messages }: Call, model: string, nanos: number): number {
    return durably(this.db, () => {
      const { lastInsertRowid: id } = this.db
        .prepare(
          `INSERT INTO calls (run_id, target_id, goal_key, role, step, model, state, cost_nanos, created_at)
           VALUES (?, ?, ?, ?, ?, ?, 'sent', ?, ?)`,
        )
        .run(this.runId, targetId, goal.key, role, step, model, nanos, new Date().toISOString());
      const parent = this.parentOf(messages);
      this.db
        .prepare("INSERT INTO transcripts (call_id, parent_id, digest, prompt) VALUES (?, ?, ?, ?)")
        .run(id, parent?.id ?? null, promptDigest(messages), JSON.stringify(messages.slice(parent?.messages)));
      return Number(id);
    });
  }

  settle(id: number, { state, nanos, seconds, usage, reply, truncated }: Settlement): void {
    const tokens = [usage?.input, usage?.cached, usage?.output, usage?.reasoning].map((count) => count ?? 0);
    durably(this.db, () => {
      this.db
        .prepare(
          `UPDATE calls SET state = ?, cost_nanos = ?, seconds = ?, truncated = ?,
             input_tokens = ?, cached_tokens = ?, output_tokens = ?, reasoning_tokens = ? WHERE id = ?`,
        )
        .run(state, nanos, seconds, truncated ? 1 : 0, ...tokens, id);
      if (reply) this.db.prepare("UPDATE transcripts SET reply = ? WHERE call_id = ?").run(JSON.stringify(reply), id);
      if (state === "refused") this.db.prepare("DELETE FROM transcripts WHERE call_id = ?").run(id);
    });
  }

  setWait(wait: Wait | null): void {
    this.db
      .prepare("UPDATE runs SET waiting_for = ?, waiting_since = ? WHERE id = ?")
      .run(wait?.what ?? null, wait?.since.toISOString() ?? null, this.runId);
  }

  setProviderError(message: string | null): void {
    const update = "UPDATE runs SET provider_error = @message WHERE id = @runId AND provider_error IS NOT @message";
    this.db.prepare(update).run({ message, runId: this.runId });
  }

  /** The answered call whose prompt was all that stands before the last reply. */
  private parentOf(messages: Message[]): (PrefixUsage & { model: string }) | null {
    const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
    if (lastReply <= 0) return null;
    const parent = this.db
      .prepare<[string], Omit<PrefixUsage, "messages"> & { model: string }>(
        `SELECT id, model, created_at AS sentAt, input_tokens AS input, output_tokens AS output
         FROM transcripts JOIN calls ON id = call_id
         WHERE digest = ? AND reply IS NOT NULL ORDER BY call_id DESC LIMIT 1`,
      )
      .get(promptDigest(messages.slice(0, lastReply)));
    return parent ? { ...parent, messages: lastReply } : null;
  }
}
