import { dirname } from "node:path";
import { digestOf } from "../digest.ts";
import type { Checker, Environment, Outcome, RequestOptions } from "../lean/checker.ts";
import { readHeader } from "../lean/project/header.ts";
import { memo } from "../lean/host.ts";
import type { Methods, Source } from "../lean/protocol.ts";
import { type Canary, makeCanary } from "./canary.ts";
import { type ClusterOptions, Dispatcher, type LeanRequest, URGENT, type WorkerResult } from "./dispatcher.ts";
import { Registry } from "./registry.ts";
import type { RemoteWorker } from "./remote-worker.ts";
import { agree } from "./trust.ts";

/** These say what the targets and their goals are, or write what the judge will read. */
const LOCAL_METHODS = ["load", "open", "choose", "state", "negate", "answers", "splice"];

/** Throws a `UsageError` if the server cannot be used. */
export async function openCluster(options: ClusterOptions): Promise<ClusterChecker> {
  return new ClusterChecker(new Dispatcher(await Registry.open(options.url), options), options.local);
}

/** Lean on other machines, behind the same interface as the local pool. A success is returned once a second Lean agrees. */
export class ClusterChecker implements Checker {
  /** By folder and imports. */
  readonly #canaries = memo<Promise<Canary | null>>();
  readonly #runningCanaries = new Map<RemoteWorker, Promise<void>>();

  constructor(
    readonly dispatcher: Dispatcher,
    readonly local: Checker,
  ) {}

  environment(source: Source): Promise<Environment> {
    return this.local.environment(source);
  }

  request<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]["params"],
    options: RequestOptions = {},
  ): Promise<Outcome<Methods[Method]["result"]>> {
    return this.#ask({ method, params, options }) as Promise<Outcome<Methods[Method]["result"]>>;
  }

  close(): Promise<void> {
    return this.dispatcher.close();
  }

  async #ask(request: LeanRequest): Promise<Outcome<unknown>> {
    const result = LOCAL_METHODS.includes(request.method) ? null : await this.dispatcher.ask(request);
    if (!result) return this.local.request(request.method, request.params, request.options);
    const { worker, outcome } = result;
    if (!worker.trust.passedCanary) await this.#test(worker, request.params.source);
    switch (worker.trust.classify(request.method, outcome)) {
      case "believe":
        return outcome;
      case "confirm":
        return this.#confirm(request, result);
      case "redo":
        return this.#redo(request, [result]);
    }
  }

  /** A worker that does not finish the canary gets it again after its next answer. */
  #test(worker: RemoteWorker, source: Source): Promise<void> {
    const running =
      this.#runningCanaries.get(worker) ??
      this.#runCanary(worker, source).finally(() => this.#runningCanaries.delete(worker));
    this.#runningCanaries.set(worker, running);
    return running;
  }

  async #runCanary(worker: RemoteWorker, source: Source): Promise<void> {
    const key = digestOf([dirname(source.path), readHeader(source.text)]);
    const canary = await this.#canaries(key, () => makeCanary(this.local, source));
    for (const { request, expected } of canary ?? []) {
      const result = await this.dispatcher.ask(request, (other) => other === worker);
      if (result) this.#compare(request, result, expected);
      if (!result || !agree(result.outcome, expected)) return;
    }
    worker.trust.passedCanary = canary !== null;
  }

  /** Another worker gives the second opinion if one can, so that the coordinator's Lean is no bottleneck. */
  async #confirm(original: LeanRequest, first: WorkerResult): Promise<Outcome<unknown>> {
    const request = { ...original, options: { ...original.options, priority: URGENT } };
    const second = await this.dispatcher.ask(request, (other) => other !== first.worker && other.trust.trusted);
    if (second?.worker.trust.trusted && agree(first.outcome, second.outcome)) return first.outcome;
    return this.#redo(request, second ? [first, second] : [first]);
  }

  /** Runs the request here, and compares the workers' results with ours. */
  async #redo(request: LeanRequest, results: WorkerResult[]): Promise<Outcome<unknown>> {
    const expected = await this.local.request(request.method, request.params, request.options);
    for (const result of results) this.#compare(request, result, expected);
    return { ...expected, remote: results.some(({ worker }) => !worker.trust.faulty) };
  }

  #compare({ method }: LeanRequest, { worker, outcome }: WorkerResult, expected: Outcome<unknown>): void {
    worker.trust.compare(method, outcome, expected);
    if (worker.trust.faulty) {
      this.dispatcher.notifyOnce(`Worker ${worker.id} gave a wrong answer, and gets no more work.`);
    }
  }
}
