import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { hashOf } from "../lean/cache.ts";
import type { Checker, Environment, Outcome, RequestOptions } from "../lean/checker.ts";
import { readHeader } from "../lean/project/header.ts";
import { memo } from "../lean/host.ts";
import type { Methods, Source } from "../lean/protocol.ts";
import { withoutRepeats } from "../notices.ts";
import { anyOf } from "../signals.ts";
import type { Registry } from "./registry.ts";
import type { RemoteWorker } from "./remote-worker.ts";
import type { Task, FileSnapshot } from "./messages.ts";
import { pack } from "./file-snapshot.ts";
import { ignore, shownAddress } from "./redis.ts";

export interface ClusterOptions {
  url: string;
  /** Does what must be trusted, and all else while no worker matches. Its owner closes it. */
  local: Checker;
  notify: (line: string) => void;
  /** How long a file waits for a matching worker before it is checked here. */
  workerWaitMs?: number;
}

/** A file that is ready to be sent to workers. */
interface PreparedFile {
  id: string;
  snapshot: FileSnapshot;
  environment: Environment;
  /** Equal for files that the same workers can check. */
  needs: string;
}

export interface LeanRequest {
  method: keyof Methods;
  params: Methods[keyof Methods]["params"];
  options: RequestOptions;
}

export interface WorkerResult {
  worker: RemoteWorker;
  outcome: Outcome<unknown>;
}

/** A second task waits at each Lean, so that none idles while a reply travels. */
const TASKS_PER_JOB = 2;
const RETRY_MS = 200;
/** A request that is lost this often is run here, so that no worker can keep it going round. */
const MAX_TRIES = 5;

/** Finds each request a matching worker, and another if that one is lost. */
export class Dispatcher {
  readonly notifyOnce: (line: string) => void;
  readonly #queue = new PQueue();
  readonly #closing = new AbortController();
  readonly #files = memo<ReturnType<typeof memo<Promise<PreparedFile>>>>();
  /** Since when no worker has matched, by what the files need. */
  readonly #unmatched = new Map<string, number>();

  constructor(
    readonly registry: Registry,
    readonly options: ClusterOptions,
  ) {
    this.notifyOnce = withoutRepeats(options.notify);
  }

  /** How many requests the workers can run at once. */
  get jobs(): number {
    return this.registry.workers.reduce((sum, { info, isFaulty }) => sum + (isFaulty ? 0 : info.jobs), 0);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.registry.close();
  }

  /** Null if the request was cancelled, or no worker can take it. */
  async ask({ method, params: { source, ...params }, options }: LeanRequest): Promise<WorkerResult | null> {
    const file = await this.#prepare(source);
    const { seconds, priority } = options;
    const task = { method, params, snapshotId: file.id, seconds, priority };
    const signal = anyOf(this.#closing.signal, options.signal);
    const choose = (): RemoteWorker | undefined => this.#choose(file);
    for (let tries = 0; tries < MAX_TRIES && !signal.aborted;) {
      if (choose()) {
        this.#unmatched.delete(file.needs);
        this.#queue.concurrency = TASKS_PER_JOB * this.jobs;
        const answer = await this.#queue
          .add(() => this.#dispatch(choose(), task, file, signal), { priority, signal })
          .catch((error: unknown) => {
            if (!signal.aborted) throw error;
          });
        if (answer) return answer;
        tries++;
      } else if (this.#keepsWaiting(file)) await sleep(RETRY_MS, null, { signal }).catch(ignore);
      else break;
    }
    return null;
  }

  async #dispatch(
    worker: RemoteWorker | undefined,
    task: Omit<Task, "replyTo">,
    { id, snapshot }: PreparedFile,
    signal: AbortSignal,
  ): Promise<WorkerResult | null> {
    if (!worker) return null;
    const whole = worker.snapshots.has(id) ? task : { ...task, snapshot };
    worker.snapshots.add(id);
    const reply = await this.registry.send(worker, whole, signal);
    if (reply.kind === "done") return { worker, outcome: { ...reply.outcome, remote: true } };
    if (reply.kind === "unable") worker.refusals.set(id, reply.reason);
    if (!signal.aborted) worker.snapshots.delete(id);
    return null;
  }

  #prepare(source: Source): Promise<PreparedFile> {
    return this.#files(source.path, memo)(source.text, async () => {
      const environment = await this.options.local.environment(source);
      const snapshot = pack(source, environment.fingerprint);
      const needs = hashOf(snapshot.fingerprint, snapshot.modules, readHeader(source.text));
      return { id: hashOf(snapshot), snapshot, environment, needs };
    });
  }

  #choose({ id, environment }: PreparedFile): RemoteWorker | undefined {
    const matching = this.registry.workers.filter((worker) => worker.mismatch(environment, id) === null);
    return matching.reduce<RemoteWorker | undefined>(
      (best, worker) => (best && best.score(id) >= worker.score(id) ? best : worker),
      undefined,
    );
  }

  /** Workers may be starting, or the server restarting. Says why none matches. */
  #keepsWaiting({ id, environment, needs }: PreparedFile): boolean {
    const { url, workerWaitMs = 15_000 } = this.options;
    const { workers, redis } = this.registry;
    const mismatches = workers.map((worker) => worker.mismatch(environment, id));
    const absent =
      redis.status === "ready"
        ? "none is running; start `prove worker --redis URL` in a copy of the project"
        : "the server is away";
    const why = [...new Set(mismatches)].slice(0, 3).join("; ") || absent;
    this.notifyOnce(
      `No matching worker at ${shownAddress(url)}: ${why}. Unless one joins within ${workerWaitMs / 1000} s, Lean runs here.`,
    );
    const since = this.#unmatched.get(needs) ?? performance.now();
    this.#unmatched.set(needs, since);
    return performance.now() - since < workerWaitMs;
  }
}
