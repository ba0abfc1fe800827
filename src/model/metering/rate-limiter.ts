import PQueue from "p-queue";
import type { Failure } from "../client/failure.ts";

const FIRST_DELAY_MS = 250;
/** A try that may be billed is repeated far more rarely, so that an outage cannot drain the budget. */
const LONGEST_DELAY_MS = { free: 30_000, charged: 30 * 60_000, asked: 6 * 3600_000 };

/** A wrong address looks like an outage, which is waited out however long it lasts. */
const NEVER_ANSWERED = " It has not answered yet, so check --base-url. Ctrl-C or --deadline ends the wait.";

/** How fast one server is called. A failure pauses and narrows its whole queue, and each sign of health widens it. */
export class RateLimiter {
  readonly queue: PQueue;
  private streak = 0;
  private everAnswered = false;
  private pausedUntil = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly concurrency: number,
    private readonly notify: (news: string) => void,
  ) {
    this.queue = new PQueue({ concurrency });
  }

  slowDown({ kind, message, retryMs = 0, free }: Failure): void {
    // Calls that were in flight together fail together, and count once.
    if (!this.queue.isPaused) {
      this.streak++;
      const trouble = kind === "busy" ? "limits the rate" : "is failing";
      const advice = kind === "busy" || this.everAnswered ? "" : NEVER_ANSWERED;
      if (this.streak === 3 || retryMs >= 10_000)
        this.notify(`${trouble} (${message}). Model calls wait, and go on by themselves.${advice}`);
      this.queue.pause();
      this.queue.concurrency = Math.ceil(this.queue.concurrency / 2);
    }
    const backoff = Math.min(FIRST_DELAY_MS * 2 ** (this.streak - 1), LONGEST_DELAY_MS[free ? "free" : "charged"]);
    const delay = Math.max(Math.min(retryMs, LONGEST_DELAY_MS.asked), backoff * (0.75 + Math.random() / 4));
    this.pausedUntil = Math.max(this.pausedUntil, performance.now() + delay);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.queue.start(), Math.ceil(this.pausedUntil - performance.now()) + 1);
  }

  widen(): void {
    this.queue.concurrency = Math.min(this.queue.concurrency + 1, this.concurrency);
  }

  recovered(): void {
    if (this.streak >= 3) this.notify("answers again.");
    this.everAnswered = true;
    this.streak = Number(this.queue.isPaused);
    this.widen();
  }

  close(): void {
    clearTimeout(this.timer);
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
