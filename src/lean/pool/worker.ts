import { CancellationTokenSource } from "vscode-jsonrpc/node";
import type { Imports, LeanFile } from "../project/context.ts";
import { headerText } from "../project/header.ts";
import type { Driver } from "../toolchain/build.ts";
import { GIGABYTE } from "./memory.ts";
import { Meter } from "./meter.ts";
import { WATCH_MS } from "../process.ts";
import type { Answers } from "../protocol.ts";
import { Server } from "./server.ts";

/** A place in a file: just above a target, or at its end. */
export interface Spot {
  file: LeanFile;
  target?: string;
  answers?: Answers;
  /** Only its targets are wanted, so long computations in its finished proofs are left out. */
  isSkimmed?: boolean;
}

export interface Limits {
  seconds: number;
  /** On top of what the worker held before. */
  bytes: number;
  signal?: AbortSignal;
}

/** A request was stopped by us. */
export class Stopped extends Error {
  constructor(
    override readonly cause: "time" | "memory" | "cancelled",
    message = "The check was cancelled.",
  ) {
    super(message);
  }
}

/** For one spell of loading, be it a request of ours or a part of a check. */
const LOADING = { importSeconds: 3600, seconds: 1200, bytes: 16 * GIGABYTE };
const UNLIMITED: Limits = { seconds: Infinity, bytes: Infinity };
const GRACE_MS = { least: 1000, most: 20_000 };

/** A warm process for one set of imports. It keeps files elaborated, and holds every request to its limits. */
export class Worker {
  /** Settles when the last request is over in Lean too, which for a stopped one is later than for its caller. */
  quiet: Promise<unknown> = Promise.resolve();
  readonly #server: Server;
  /** The places reached in each file, with the file used longest ago first. */
  readonly #files = new Map<string, Set<string>>();
  readonly meter: Meter;
  /** What it has gained in elaborating files. Most of that stays when they are dropped. */
  fileBytes = 0;
  #methods: string[] | undefined;

  constructor(
    driver: Driver,
    readonly imports: Imports,
    private readonly filesKept: number,
  ) {
    this.#server = new Server(driver, imports);
    this.meter = new Meter(this.#server.process.pid);
    this.#server.onNotification("loading", () => this.meter.beginLoading());
    this.#server.onNotification("loaded", () => this.meter.endLoading());
  }

  get alive(): boolean {
    return this.#server.alive;
  }

  get scratch(): string | undefined {
    return this.#server.scratch;
  }

  /** How little is left to load before a request at `spot`: 0 for other imports, up to 3 for nothing. */
  warmth(spot: Spot): number {
    if (spot.file.imports !== this.imports) return 0;
    const places = this.#files.get(spot.file.id);
    return !places ? 1 : places.has(placeKey(spot)) ? 3 : 2;
  }

  /** Loads the imports, and returns the optional methods. */
  async boot(): Promise<string[]> {
    const { header, setup, lake } = this.imports;
    const params = { header: headerText(header), setup, root: lake?.root ?? null };
    this.#methods ??= await this.#load<{ methods?: string[] }>("boot", params).then(
      ({ methods = [] }) => methods,
      async (error: unknown) => {
        await this.kill();
        throw error;
      },
    );
    return this.#methods;
  }

  /**
   * Elaborates the file up to `spot`, so that this time stays out of a request's limit. The next request will want the
   * file too, so `signal` stops only the work on the target.
   */
  async reach(spot: Spot, signal?: AbortSignal): Promise<void> {
    const { id, path, text, setup } = spot.file;
    await this.boot();
    const places = this.#files.get(id) ?? new Set();
    // Before any file is dropped, so that what Lean gives back is counted too.
    const before = places.size === 0 ? this.meter.bytes : 0;
    if (!this.#files.delete(id)) await this.#load("put", { id, path, text, setup, isSkimmed: spot.isSkimmed });
    this.#files.set(id, places);
    for (const oldest of this.#files.keys()) {
      if (this.#files.size <= this.filesKept) break;
      this.#files.delete(oldest);
      await this.#load("drop", { id: oldest });
    }
    if (places.size === 0) {
      await this.#load("reach", { source: id });
      this.fileBytes += this.meter.bytes - before;
    }
    places.add(placeKey({ file: spot.file }));
    if (places.has(placeKey(spot))) return;
    signal?.throwIfAborted();
    await this.#load("reach", { source: id, target: spot.target, answers: spot.answers }, signal);
    places.add(placeKey(spot));
  }

  /** Throws `Stopped` the moment a limit is passed, whatever Lean answers later. */
  request<Result>(method: string, params: object, { seconds, bytes, signal }: Limits): Promise<Result> {
    return new Promise((resolve, reject) => {
      const { meter } = this;
      const cancellation = new CancellationTokenSource();
      const deadline = meter.workingMs + seconds * 1000;
      const loadingSeconds = this.#methods ? LOADING.seconds : LOADING.importSeconds;
      // The elaborator obeys a cancellation at once. The kernel may not, and then it is cheaper to start again.
      const grace = Math.min(Math.max(meter.loadingMs, GRACE_MS.least), GRACE_MS.most);
      // What Lean loads of its own accord is worth waiting for, so that time is no part of the grace.
      const clock = meter.isLoading ? () => performance.now() : () => meter.workingMs;
      let killAt = Infinity;
      const stop = (cause: Stopped["cause"], message?: string): void => {
        reject(new Stopped(cause, message));
        cancellation.cancel();
        killAt = Math.min(killAt, clock() + grace);
      };
      const abort = (): void => stop("cancelled");
      const outOfTime = (limit: number): void => stop("time", `Lean did not finish within ${+limit.toFixed(1)} s.`);
      const watch = setInterval(() => {
        if (meter.workingMs > deadline) outOfTime(seconds);
        if (meter.currentLoadMs > loadingSeconds * 1000) {
          outOfTime(loadingSeconds);
          void this.kill();
        }
        const [used, limit] = meter.isLoading ? [meter.bytes, LOADING.bytes] : [meter.bloat, bytes];
        if (used >= limit) stop("memory", `Lean needed more than ${+(limit / GIGABYTE).toFixed(1)} GB of memory.`);
        if (used >= limit || clock() > killAt) void this.kill();
      }, WATCH_MS);
      signal?.addEventListener("abort", abort);
      this.quiet = this.#server
        .send<Result>(method, params, cancellation.token)
        .then(resolve, reject)
        .finally(() => {
          clearInterval(watch);
          signal?.removeEventListener("abort", abort);
        });
    });
  }

  kill(): Promise<void> {
    return this.#server.kill();
  }

  async #load<Result>(method: string, params: object, signal?: AbortSignal): Promise<Result> {
    this.meter.beginLoading();
    return this.request<Result>(method, params, { ...UNLIMITED, signal }).finally(() => this.meter.endLoading());
  }
}

function placeKey({ target, answers = {} }: Spot): string {
  return JSON.stringify([target, answers]);
}
