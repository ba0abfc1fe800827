import PQueue from "p-queue";

/** A request that has taken this long may be waiting for the worker that the background holds. */
const PATIENCE_MS = 1000;

/** After so many interruptions, work is left until somebody waits for it. */
const STARTS = 3;

/** Work that uses Lean while the model thinks. It takes one worker at most, and gives way to all other work. */
export class Background {
  private readonly queue = new PQueue({ concurrency: 1 });
  private current = new AbortController();

  constructor(private readonly detach: (work: Promise<unknown>) => unknown) {}

  /** Queues `work`. The function that it returns sees it done, in the foreground if need be. */
  add(work: (signal?: AbortSignal) => Promise<void>): () => Promise<void> {
    let running = Promise.resolve();
    let done = false;
    let awaited = false;
    const start = async (left: number): Promise<void> => {
      if (awaited) return;
      const { signal } = (this.current = new AbortController());
      running = work(signal).then(() => void (done = !signal.aborted));
      await running;
      if (!done && left > 1) this.detach(this.queue.add(() => start(left - 1)));
    };
    this.detach(this.queue.add(() => start(STARTS)));
    return async () => {
      awaited = true;
      await running;
      if (!done) await (running = work().then(() => void (done = true)));
    };
  }

  async giveWayTo<T>(request: Promise<T>): Promise<T> {
    const timer = setTimeout(() => this.current.abort(), PATIENCE_MS);
    return request.finally(() => clearTimeout(timer));
  }
}
