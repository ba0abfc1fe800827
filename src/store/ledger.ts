import type { Call, Message } from "../model/model.ts";
import type { Usage } from "../model/prices.ts";
import { promptDigest } from "./calls.ts";
import { type Database, durably } from "./database.ts";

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
    const sum = this.db.prepare<[number], number>("SELECT total(cost_nanos) FROM call_totals WHERE run_id = ?");
    return sum.pluck().get(this.runId)!;
  }

  /** With the calls in flight. An outage does not count among a target's calls. */
  load(targetId: number): Load {
    const target = this.db
      .prepare<[number], Omit<Load, "run">>(
        `SELECT total(cost_nanos) AS target, total(state NOT IN ('refused', 'dropped')) AS calls
         FROM calls WHERE target_id = ?`,
      )
      .get(targetId)!;
    return { run: this.nanos(), ...target };
  }

  open({ targetId, goal, role, step, messages }: Call, model: string, nanos: number): number {
    const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
    return durably(this.db, () => {
      const { lastInsertRowid: id } = this.db
        .prepare(
          `INSERT INTO calls (run_id, target_id, goal_key, role, step, model, state, cost_nanos, created_at)
           VALUES (?, ?, ?, ?, ?, ?, 'sent', ?, ?)`,
        )
        .run(this.runId, targetId, goal.key, role, step, model, nanos, new Date().toISOString());
      const parent = lastReply > 0 ? this.answeredCall(messages.slice(0, lastReply)) : null;
      this.db
        .prepare("INSERT INTO transcripts (call_id, parent_id, digest, prompt) VALUES (?, ?, ?, ?)")
        .run(id, parent, promptDigest(messages), JSON.stringify(parent ? messages.slice(lastReply) : messages));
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

  private answeredCall(prompt: Message[]): number | null {
    const find = this.db.prepare<[string], number>(
      "SELECT call_id FROM transcripts WHERE digest = ? AND reply IS NOT NULL ORDER BY call_id DESC LIMIT 1",
    );
    return find.pluck().get(promptDigest(prompt)) ?? null;
  }
}
