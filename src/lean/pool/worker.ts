import { CancellationTokenSource } from "vscode-jsonrpc/node";
import type { Imports, LeanFile } from "../project/context.ts";
import { headerText } from "../project/header.ts";
import { GIGABYTE, memoryOf } from "./memory.ts";
import { WATCH_MS } from "../process.ts";
import type { Answers } from "../protocol.ts";
import { Server } from "./server.ts";

/** A place in a file: just above a target, or at its end. */
export interface Spot {
  file: LeanFile;
  target?: string;
  answers?: Answers;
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

const IMPORTING: Limits = { seconds: 3600, bytes: Infinity };
const LOADING: Limits = { seconds: 1200, bytes: 16 * GIGABYTE };
const FILES_KEPT = 128;
const GRACE_MS = { least: 1000, most: 20_000 };

/** A warm server for one import header. It keeps files elaborated, and holds every request to its limits. */
export class Worker {
  /** Settles when the last request is over in Lean too, which for a stopped one is later than for its caller. */
  quiet: Promise<unknown> = Promise.resolve();
  readonly #server: Server;
  /** The places reached in each file, with the file used longest ago first. */
  readonly #files = new Map<string, Set<string>>();
  #methods: string[] | undefined;
  #restingBytes = 0;
  #warmUpMs = 0;

  constructor(readonly imports: Imports) {
    this.#server = new Server(imports);
  }

  get alive(): boolean {
    return this.#server.alive;
  }

  /** What it has gained since it last loaded something. Lean seldom gives memory back. */
  get bloat(): number {
    return memoryOf(this.#server.process.pid) - this.#restingBytes;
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
    const params = { source: { path: "", text: headerText(header) }, setup, root: lake?.root ?? null };
    this.#methods ??= await this.#load<{ methods: string[] }>("boot", params, IMPORTING).then(
      ({ methods }) => methods,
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
    if (!this.#files.delete(id)) await this.request("put", { id, path, text, setup }, LOADING);
    this.#files.set(id, places);
    for (const oldest of this.#files.keys()) {
      if (this.#files.size <= FILES_KEPT) break;
      this.#files.delete(oldest);
      await this.request("drop", { id: oldest }, LOADING);
    }
    if (places.size === 0) await this.#load("reach", { source: id }, LOADING);
    places.add(placeKey({ file: spot.file }));
    if (places.has(placeKey(spot))) return;
    signal?.throwIfAborted();
    await this.#load("reach", { source: id, target: spot.target, answers: spot.answers }, { ...LOADING, signal });
    places.add(placeKey(spot));
  }

  /** Throws `Stopped` the moment a limit is passed, whatever Lean answers later. */
  request<Result>(method: string, params: object, { seconds, bytes, signal }: Limits): Promise<Result> {
    return new Promise((resolve, reject) => {
      const cancellation = new CancellationTokenSource();
      const deadline = performance.now() + seconds * 1000;
      let lastChance: NodeJS.Timeout | undefined;
      // The elaborator obeys a cancellation at once. The kernel may not, and then it is cheaper to start again.
      const stop = (cause: Stopped["cause"], message?: string): void => {
        reject(new Stopped(cause, message));
        cancellation.cancel();
        const grace = Math.min(Math.max(this.#warmUpMs, GRACE_MS.least), GRACE_MS.most);
        lastChance ??= setTimeout(() => void this.kill(), grace);
      };
      const abort = (): void => stop("cancelled");
      const watch = setInterval(() => {
        if (performance.now() > deadline) stop("time", `Lean did not finish within ${+seconds.toFixed(1)} s.`);
        if (this.bloat < bytes) return;
        stop("memory", `Lean needed more than ${+(bytes / GIGABYTE).toFixed(1)} GB of memory.`);
        void this.kill();
      }, WATCH_MS);
      signal?.addEventListener("abort", abort);
      this.quiet = this.#server
        .send<Result>(method, params, cancellation.token)
        .then(resolve, reject)
        .finally(() => {
          clearInterval(watch);
          clearTimeout(lastChance);
          signal?.removeEventListener("abort", abort);
        });
    });
  }

  kill(): Promise<void> {
    return this.#server.kill();
  }

  async #load<Result>(method: string, params: object, limits: Limits): Promise<Result> {
    const [started, bloat] = [performance.now(), this.#methods ? this.bloat : 0];
    const result = await this.request<Result>(method, params, limits);
    this.#warmUpMs += performance.now() - started;
    this.#restingBytes += this.bloat - bloat;
    return result;
  }
}

function placeKey({ target, answers = {} }: Spot): string {
  return JSON.stringify([target, answers]);
}
