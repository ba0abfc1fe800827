import PQueue from "p-queue";
import type { Failure } from "../client/failure.ts";
import type { ServerStatus } from "./waiting.ts";

const FIRST_DELAY_MS = 250;
/** A try that may be billed is repeated far more rarely, so that an outage cannot drain the budget. */
const LONGEST_DELAY_MS = { free: 30_000, charged: 30 * 60_000, asked: 6 * 3600_000 };
/** The delay between probes is a share of the outage so far. */
const PROBE_DELAY = { share: 1 / 8, leastMs: 2000, mostMs: 5 * 60_000 };
/** How long a call runs alone. If it has not failed by then, the others follow. */
const ALONE_MS = { untried: 2000, down: 60_000 };

/**
 * How fast one server is called. A failure pauses its whole queue, and a rate limit also halves its concurrency.
 * Until the server is known to be up, it gets one call at a time, so that little is in doubt if it drops them.
 */
export class RateLimiter {
  /** How many failures in a row may have been billed. 0 once the server has answered a call or a probe. */
  costlyFailures = 0;
  private readonly queue: PQueue;
  private state: "untried" | "up" | "down" = "untried";
  private streak = { free: 0, charged: 0 };
  private failingSince: number | null = null;
  private pause: { until: number; timer: NodeJS.Timeout } | null = null;
  /** Set while one call runs alone. */
  private alone: NodeJS.Timeout | null = null;

  constructor(
    private readonly concurrency: number,
    private readonly status: ServerStatus,
  ) {
    this.queue = new PQueue({ concurrency });
  }

  /** Null if the signal comes while the task waits. */
  run<T>(signal: AbortSignal, task: () => Promise<T>): Promise<T | null> {
    return inTurn(this.queue, signal, () => (this.state === "up" ? task() : this.runAlone(ALONE_MS[this.state], task)));
  }

  failed(failure: Failure): void {
    const kind = failure.free ? "free" : "charged";
    // Calls that were in flight together fail together, and count once.
    if (!this.pause) {
      this.streak[kind]++;
      if (failure.kind === "busy") this.queue.concurrency = Math.ceil(this.queue.concurrency / 2);
    }
    this.backOff(failure, Math.min(FIRST_DELAY_MS * 2 ** (this.streak[kind] - 1), LONGEST_DELAY_MS[kind]));
  }

  probeFailed(failure: Failure): void {
    const { share, leastMs, mostMs } = PROBE_DELAY;
    const outageMs = Date.now() - (this.failingSince ?? Date.now());
    this.backOff(failure, Math.min(Math.max(share * outageMs, leastMs), mostMs));
  }

  probePassed(): void {
    this.costlyFailures = 0;
  }

  widen(): void {
    this.queue.concurrency = Math.min(this.queue.concurrency + 1, this.concurrency);
  }

  answered(): void {
    this.streak = { free: 0, charged: 0 };
    this.failingSince = null;
    this.status.answered();
    this.markUp();
    this.widen();
  }

  close(): void {
    clearTimeout(this.pause?.timer);
  }

  private async runAlone<T>(ms: number, task: () => Promise<T>): Promise<T> {
    const timer = setTimeout(() => this.markUp(), ms);
    this.alone = timer;
    this.updateQueue();
    try {
      return await task();
    } finally {
      if (this.alone === timer) this.release();
    }
  }

  private markUp(): void {
    this.state = "up";
    this.costlyFailures = 0;
    this.release();
  }

  private release(): void {
    clearTimeout(this.alone ?? undefined);
    this.alone = null;
    this.updateQueue();
  }

  private backOff(failure: Failure, backoffMs: number): void {
    const { kind, retryMs = 0, free } = failure;
    this.failingSince ??= Date.now();
    if (kind === "outage") this.state = "down";
    if (!free) this.costlyFailures++;

    const delay = Math.max(Math.min(retryMs, LONGEST_DELAY_MS.asked), backoffMs * (0.75 + Math.random() / 4));
    const until = Math.max(this.pause?.until ?? 0, performance.now() + delay);
    const resume = (): void => {
      this.pause = null;
      this.updateQueue();
    };
    clearTimeout(this.pause?.timer);
    this.pause = { until, timer: setTimeout(resume, Math.ceil(until - performance.now()) + 1) };
    this.updateQueue();
    this.status.failing(failure, this.failingSince, delay);
  }

  private updateQueue(): void {
    if (this.pause || this.alone) this.queue.pause();
    else this.queue.start();
  }
}

/** Null if the signal comes while the task waits. Once begun, a task keeps its slot until it ends. */
export async function inTurn<T>(queue: PQueue, signal: AbortSignal, task: () => Promise<T>): Promise<T | null> {
  if (signal.aborted) return null;
  const waiting = new AbortController();
  const withdraw = (): void => waiting.abort();
  signal.addEventListener("abort", withdraw);
  const begin = (): Promise<T> => {
    signal.removeEventListener("abort", withdraw);
    return task();
  };
  try {
    return await queue.add(begin, { signal: waiting.signal });
  } catch (error) {
    if (waiting.signal.aborted) return null;
    throw error;
  }
}
