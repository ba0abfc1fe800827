import { messageOf } from "../../errors.ts";
import type { Outcome, RequestOptions } from "../checker.ts";
import { freeMemory, GIGABYTE } from "./memory.ts";
import { Pool } from "./pool.ts";
import { TRIES } from "../process.ts";
import { ServerDied } from "./server.ts";
import { type Spot, Stopped, type Worker } from "./worker.ts";

const DEFAULT_SECONDS = 60;
/** A request shorter than this cannot have bloated its worker much, and is spared a look. */
const LONG_SECONDS = 0.1;

/** Runs requests on a pool of workers. A fault costs the one request that caused it. */
export class Requests {
  readonly #pool: Pool;
  /** What one request may take. */
  readonly #bytes: number;

  constructor(jobs: number, bytes = Math.min(Math.max(freeMemory() / jobs / 2, GIGABYTE), 4 * GIGABYTE)) {
    this.#pool = new Pool(jobs);
    this.#bytes = bytes;
  }

  /** Loads the imports on some worker, and returns the optional methods. */
  boot(spot: Spot): Promise<string[]> {
    return this.#withWorker(spot, { priority: Infinity }, (worker) => worker.boot());
  }

  async send<Result>(spot: Spot, method: string, params: object, options: RequestOptions): Promise<Outcome<Result>> {
    const { signal } = options;
    const limits = { seconds: options.seconds ?? DEFAULT_SECONDS, bytes: this.#bytes, signal };
    let started: number | undefined;
    const seconds = (): number => (started === undefined ? 0 : (performance.now() - started) / 1000);
    try {
      const result = await this.#withWorker(spot, options, async (worker) => {
        started = undefined;
        await worker.reach(spot, signal);
        signal?.throwIfAborted();
        started = performance.now();
        try {
          return await worker.request<Result>(method, { ...params, source: spot.file.id }, limits);
        } finally {
          if (seconds() > LONG_SECONDS && worker.bloat > this.#bytes / 2) void worker.kill();
        }
      });
      return { ok: true, result, seconds: seconds(), remote: false };
    } catch (error) {
      const cause = error instanceof Stopped ? error.cause : "crash";
      return { ok: false, cause, message: messageOf(error), seconds: seconds(), remote: false };
    }
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  /** Starts over if the worker is killed from outside. On an abort, a loading worker goes on, for the next request. */
  async #withWorker<Result>(
    spot: Spot,
    options: RequestOptions,
    work: (worker: Worker) => Promise<Result>,
  ): Promise<Result> {
    for (let tries = 1; ; tries++) {
      const worker = await this.#pool.acquire(spot, options.priority ?? 0, options.signal);
      const working = work(worker);
      const release = (): Promise<void> => worker.quiet.then(() => this.#pool.release(worker));
      void working.then(release, release);
      try {
        return await unlessAborted(working, options.signal);
      } catch (error) {
        if (!(error instanceof ServerDied && error.exit.killed) || tries === TRIES) throw error;
      }
    }
  }
}

function unlessAborted<Result>(work: Promise<Result>, signal?: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new Stopped("cancelled"));
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
