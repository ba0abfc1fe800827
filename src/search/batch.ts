import { EventEmitter } from "node:events";
import { digestOf } from "../digest.ts";
import type { Source } from "../lean/protocol.ts";
import { controllerBelow, latch, onAbort } from "../signals.ts";
import { latestCallId } from "../store/calls.ts";
import { Background } from "./background.ts";
import { Scheduler } from "./scheduler.ts";
import type { SearchOptions } from "../config/search.ts";
import type { Services } from "./task.ts";

/** What the targets of one search share. */
export class Batch {
  readonly scheduler: Scheduler;
  /** Emits a goal's key when it is proved, with the node that proved it. */
  readonly proofs = new EventEmitter().setMaxListeners(0);
  readonly background = new Background((work) => this.detach(work));
  /** Calls up to this one were made by an earlier process. */
  readonly lastOldCall: number;
  /** The calls whose replies somebody has taken up. */
  readonly taken = new Set<number>();
  readonly spent = { calls: 0, dollars: 0 };
  /** The model's calls in flight. */
  readonly calls = new Set<Promise<unknown>>();
  /** It has built on a proof that did not hold. */
  misled = false;
  stopped: "budget" | "provider" | null = null;
  failure: { error: unknown } | null = null;
  private readonly controller: AbortController;
  private readonly digests = new Map<Source, string>();
  private readonly locks = new Map<string, { owner: object; holders: number } & ReturnType<typeof latch>>();

  constructor(
    readonly options: SearchOptions,
    readonly services: Services,
    targets: number,
    /** Whether a target may go on from a remote worker's proof while that is being confirmed. */
    readonly trusting: boolean,
  ) {
    const { db, model, signal } = services;
    this.controller = controllerBelow(signal);
    this.scheduler = new Scheduler(model?.concurrency ?? 0, () => model?.remainingUsd() ?? 0, targets);
    this.lastOldCall = latestCallId(db);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  close(): void {
    this.controller.abort();
  }

  callOff(): void {
    this.misled = true;
    this.close();
  }

  /** For work that nobody awaits. A failure in it, such as a full disk, still ends the search. */
  detach(work: Promise<unknown>): Promise<unknown> {
    return work.catch((error: unknown) => {
      if (!this.signal.aborted) this.failure = { error };
      this.close();
    });
  }

  /** Waits for `work`, but no longer than `signal` lasts: a call in flight must not hold up what no longer needs it. */
  async race(work: Promise<unknown>, signal: AbortSignal): Promise<void> {
    const { opened, open } = latch();
    onAbort(signal, open);
    await Promise.race([this.detach(work), opened]);
    signal.removeEventListener("abort", open);
  }

  /** Keeps two nodes from paying for one goal at the same time. One owner may hold a key many times over. */
  async exclusively(key: string, owner: object, work: () => Promise<void>): Promise<void> {
    let lock = this.locks.get(key);
    for (; lock && lock.owner !== owner; lock = this.locks.get(key)) await lock.opened;
    lock ??= { owner, holders: 0, ...latch() };
    this.locks.set(key, lock);
    lock.holders++;
    try {
      await work();
    } finally {
      if (--lock.holders === 0) {
        this.locks.delete(key);
        lock.open();
      }
    }
  }

  digestOf(source: Source): string {
    const digest = this.digests.get(source) ?? digestOf([source.path, source.text]);
    this.digests.set(source, digest);
    return digest;
  }
}
