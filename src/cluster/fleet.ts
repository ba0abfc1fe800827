import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { Member } from "./member.ts";
import {
  cancelChannel,
  decode,
  envelopeSchema,
  HEARTBEAT_MS,
  type Order,
  presenceKey,
  presenceSchema,
  type Report,
  ROSTER,
  SILENCE_MS,
} from "./messages.ts";
import { connect, ignore, queueOf, subscribe } from "./redis.ts";

interface Pending {
  member: Member;
  sentAt: number;
  /** The server did not know the job at the last look. Its report may just have been under way. */
  missing: boolean;
  end: (report: Report) => void;
}

/** Allows for cold imports of Mathlib, on a worker that lives but never answers. */
const LONGEST_WAIT_MS = 30 * 60_000;

/** The workers that are alive, and the orders out with them. Every order ends in exactly one report. */
export class Fleet {
  members: Member[] = [];
  readonly #known = new Map<string, Member>();
  readonly #pending = new Map<string, Pending>();
  readonly #id = randomUUID();
  #listener: Redis | undefined;
  #timer: NodeJS.Timeout | undefined;
  #orders = 0;

  private constructor(readonly redis: Redis) {}

  static async open(url: string): Promise<Fleet> {
    const fleet = new Fleet(await connect(url, { enableOfflineQueue: false, commandTimeout: SILENCE_MS }));
    fleet.#listener = await subscribe(url, `prove-reports:${fleet.#id}`, (text) => {
      const envelope = decode(envelopeSchema, text);
      if (envelope) fleet.#pending.get(envelope.job)?.end(envelope.report);
    });
    await fleet.#callRoll();
    fleet.#timer = setInterval(() => void fleet.#callRoll(), HEARTBEAT_MS);
    return fleet;
  }

  /** Each order has a new id, so a late report on one that was given up is ignored. */
  send(member: Member, order: Omit<Order, "replyTo">, signal: AbortSignal): Promise<Report> {
    const jobId = `${this.#id}-${++this.#orders}`;
    return new Promise((resolve) => {
      const end = (report: Report): void => {
        if (!this.#pending.delete(jobId)) return;
        signal.removeEventListener("abort", cancel);
        member.load--;
        resolve(report);
      };
      const cancel = (): void => {
        this.redis.publish(cancelChannel(member.id), jobId).catch(ignore);
        end({ kind: "lost" });
      };
      signal.addEventListener("abort", cancel);
      member.load++;
      this.#pending.set(jobId, { member, sentAt: performance.now(), missing: false, end });
      // If this fails, a later roll call finds the job missing.
      member.queue.add(order.method, { ...order, replyTo: `prove-reports:${this.#id}` }, { jobId }).catch(ignore);
    });
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#listener?.disconnect();
    await Promise.all([...this.#known.values()].map(({ queue }) => queue.close().catch(ignore)));
    await this.redis.quit().catch(() => this.redis.disconnect());
  }

  async #callRoll(): Promise<void> {
    this.members = await this.#livingMembers().catch(() => []);
    const living = new Set(this.members);
    for (const [job, pending] of this.#pending) {
      const age = performance.now() - pending.sentAt;
      if (!living.has(pending.member)) pending.end({ kind: "lost" });
      else if (age > LONGEST_WAIT_MS) pending.end({ kind: "unable", reason: "it does not answer" });
      else if (age > HEARTBEAT_MS) this.#lookFor(job, pending).catch(ignore);
    }
  }

  /** A restart of the server loses jobs, and a broken connection their reports. */
  async #lookFor(job: string, pending: Pending): Promise<void> {
    const missing = (await this.redis.exists(pending.member.queue.toKey(job))) === 0;
    if (missing && pending.missing) pending.end({ kind: "lost" });
    pending.missing = missing;
  }

  async #livingMembers(): Promise<Member[]> {
    const ids = await this.redis.smembers(ROSTER);
    const texts = ids.length > 0 ? await this.redis.mget(ids.map(presenceKey)) : [];
    return ids.flatMap((id, index) => {
      if (!texts[index]) this.#bury(id).catch(ignore);
      const presence = decode(presenceSchema, texts[index] ?? null);
      if (!presence) return [];
      if (!this.#known.has(id)) this.#known.set(id, new Member(id, presence, queueOf(id, this.redis)));
      return this.#known.get(id)!;
    });
  }

  /** Clears away what a killed worker left on the server. */
  async #bury(id: string): Promise<void> {
    const queue = queueOf(id, this.redis);
    await queue.obliterate({ force: true }).finally(() => queue.close());
    await this.redis.srem(ROSTER, id);
  }
}
