import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { RemoteWorker } from "./remote-worker.ts";
import {
  cancelChannel,
  decode,
  envelopeSchema,
  HEARTBEAT_MS,
  type Task,
  infoKey,
  infoSchema,
  type Reply,
  WORKER_IDS,
  SILENCE_MS,
} from "./messages.ts";
import { connect, ignore, queueOf, subscribe } from "./redis.ts";

interface Pending {
  worker: RemoteWorker;
  sentAt: number;
  /** The server did not know the job at the last look. Its reply may just have been under way. */
  missing: boolean;
  end: (reply: Reply) => void;
}

/** Allows for cold imports of Mathlib, on a worker that lives but never answers. */
const LONGEST_WAIT_MS = 30 * 60_000;

/** The workers that are alive, and the tasks out with them. Every task ends in exactly one reply. */
export class Registry {
  workers: RemoteWorker[] = [];
  readonly #known = new Map<string, RemoteWorker>();
  readonly #pending = new Map<string, Pending>();
  readonly #id = randomUUID();
  #listener: Redis | undefined;
  #timer: NodeJS.Timeout | undefined;
  #tasks = 0;

  private constructor(readonly redis: Redis) {}

  static async open(url: string): Promise<Registry> {
    const registry = new Registry(await connect(url, { enableOfflineQueue: false, commandTimeout: SILENCE_MS }));
    registry.#listener = await subscribe(url, `prove-replies:${registry.#id}`, (text) => {
      const envelope = decode(envelopeSchema, text);
      if (envelope) registry.#pending.get(envelope.job)?.end(envelope.reply);
    });
    await registry.#poll();
    registry.#timer = setInterval(() => void registry.#poll(), HEARTBEAT_MS);
    return registry;
  }

  /** Each task has a new id, so a late reply on one that was given up is ignored. */
  send(worker: RemoteWorker, task: Omit<Task, "replyTo">, signal: AbortSignal): Promise<Reply> {
    const jobId = `${this.#id}-${++this.#tasks}`;
    return new Promise((resolve) => {
      const end = (reply: Reply): void => {
        if (!this.#pending.delete(jobId)) return;
        signal.removeEventListener("abort", cancel);
        worker.load--;
        resolve(reply);
      };
      const cancel = (): void => {
        this.redis.publish(cancelChannel(worker.id), jobId).catch(ignore);
        end({ kind: "lost" });
      };
      signal.addEventListener("abort", cancel);
      worker.load++;
      this.#pending.set(jobId, { worker, sentAt: performance.now(), missing: false, end });
      // If this fails, a later poll finds the job missing.
      worker.queue.add(task.method, { ...task, replyTo: `prove-replies:${this.#id}` }, { jobId }).catch(ignore);
    });
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#listener?.disconnect();
    await this.#poll();
    await Promise.all([...this.#known.values()].map(({ queue }) => queue.close().catch(ignore)));
    await this.redis.quit().catch(() => this.redis.disconnect());
  }

  async #poll(): Promise<void> {
    await this.#findWorkers().catch(() => (this.workers = []));
    const live = new Set(this.workers);
    for (const [job, pending] of this.#pending) {
      const age = performance.now() - pending.sentAt;
      if (!live.has(pending.worker)) pending.end({ kind: "lost" });
      else if (age > LONGEST_WAIT_MS) pending.end({ kind: "unable", reason: "it does not answer" });
      else if (age > HEARTBEAT_MS) this.#checkExists(job, pending).catch(ignore);
    }
  }

  /** A restart of the server loses jobs, and a dropped connection their replies. */
  async #checkExists(job: string, pending: Pending): Promise<void> {
    const missing = (await this.redis.exists(pending.worker.queue.toKey(job))) === 0;
    if (missing && pending.missing) pending.end({ kind: "lost" });
    pending.missing = missing;
  }

  async #findWorkers(): Promise<void> {
    // A task that was sent to a worker as it left has made its queue anew, so those are looked at too.
    const ids = [...new Set([...(await this.redis.smembers(WORKER_IDS)), ...this.workers.map(({ id }) => id)])];
    const texts = ids.length > 0 ? await this.redis.mget(ids.map(infoKey)) : [];
    this.workers = ids.flatMap((id, index) => {
      const info = decode(infoSchema, texts[index] ?? null);
      if (!info) return [];
      if (!this.#known.has(id)) this.#known.set(id, new RemoteWorker(id, info, queueOf(id, this.redis)));
      return this.#known.get(id)!;
    });
    await Promise.all(ids.filter((_, index) => !texts[index]).map((id) => this.#removeDead(id).catch(ignore)));
  }

  /** Clears away what is left of a worker on the server. */
  async #removeDead(id: string): Promise<void> {
    const queue = queueOf(id, this.redis);
    await queue.obliterate({ force: true }).finally(() => queue.close());
    await this.redis.srem(WORKER_IDS, id);
  }
}
