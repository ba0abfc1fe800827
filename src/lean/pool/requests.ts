import { setMaxListeners } from "node:events";
import { messageOf } from "../../errors.ts";
import { unlessAborted } from "../../signals.ts";
import type { Outcome, RequestOptions } from "../checker.ts";
import type { Driver } from "../toolchain/build.ts";
import type { Allowance } from "./memory.ts";
import { Pool } from "./pool.ts";
import { TRIES } from "../process.ts";
import { ServerDied } from "./server.ts";
import { type Spot, Stopped, type Worker } from "./worker.ts";

const DEFAULT_SECONDS = 60;
/** A request shorter than this cannot have bloated its worker much, and is spared a look. */
const LONG_MS = 100;

/** Runs requests on a pool of workers. A fault costs the one request that caused it. */
export class Requests {
  readonly #pool: Pool;

  constructor(
    readonly allowance: Allowance,
    driver: Driver = "Server",
  ) {
    this.#pool = new Pool(driver, allowance);
  }

  /** Loads the imports on some worker, and returns the optional methods. `outdated` ends that worker, also later. */
  boot(spot: Spot, outdated?: AbortSignal): Promise<string[]> {
    return this.withWorker(spot, { priority: Infinity, signal: outdated }, (worker) => {
      outdated?.addEventListener("abort", () => void worker.kill());
      return worker.boot();
    });
  }

  async send<Result>(spot: Spot, method: string, params: object, options: RequestOptions): Promise<Outcome<Result>> {
    let seconds: (() => number) | undefined;
    try {
      const result = await this.withWorker(spot, options, async (worker) => {
        seconds = undefined;
        await worker.reach(spot, options.signal);
        const started = worker.meter.workingMs;
        seconds = () => (worker.meter.workingMs - started) / 1000;
        return this.request<Result>(worker, method, { ...params, source: spot.file.id }, options);
      });
      return { ok: true, result, seconds: seconds?.() ?? 0, remote: false };
    } catch (error) {
      const cause = error instanceof Stopped ? error.cause : "crash";
      return { ok: false, cause, message: messageOf(error), seconds: seconds?.() ?? 0, remote: false };
    }
  }

  /** Holds a request to the allowance, and ends a worker that it leaves bloated. */
  async request<Result>(worker: Worker, method: string, params: object, options: RequestOptions): Promise<Result> {
    const { seconds = DEFAULT_SECONDS, signal } = options;
    const { bytes } = this.allowance;
    signal?.throwIfAborted();
    const started = performance.now();
    try {
      return await worker.request<Result>(method, params, { seconds, bytes, signal });
    } finally {
      if (performance.now() - started > LONG_MS && worker.meter.bloat > bytes / 2) void worker.kill();
    }
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  /** Starts over if the worker is killed from outside. On an abort, a loading worker goes on, for the next request. */
  async withWorker<Result>(
    spot: Spot,
    options: RequestOptions,
    work: (worker: Worker) => Promise<Result>,
  ): Promise<Result> {
    // Any number of requests may share one signal.
    if (options.signal) setMaxListeners(0, options.signal);
    for (let tries = 1; ; tries++) {
      const worker = await this.#pool.acquire(spot, options.priority ?? 0, options.signal);
      const working = work(worker);
      const release = (): Promise<void> => worker.quiet.then(() => this.#pool.release(worker));
      void working.then(release, release);
      try {
        return await unlessAborted(working, options.signal, () => new Stopped("cancelled"));
      } catch (error) {
        if (!(error instanceof ServerDied && error.exit.killed) || tries === TRIES) throw error;
      }
    }
  }
}
