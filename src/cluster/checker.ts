import type { Checker, Environment, Outcome, RequestOptions } from "../lean/checker.ts";
import type { Methods, Source } from "../lean/protocol.ts";
import { type ClusterOptions, Dispatcher, type LeanRequest } from "./dispatcher.ts";
import { isWrong, needsRecheck } from "./recheck.ts";
import { Registry } from "./registry.ts";

/** These say what the targets, their goals and their definitions are, or write what the judge will read. */
const LOCAL_METHODS = ["load", "open", "choose", "state", "negate", "answers", "sources", "splice", "audit"];

/** Throws a `UsageError` if the server cannot be used. */
export async function openCluster(options: ClusterOptions): Promise<ClusterChecker> {
  return new ClusterChecker(new Dispatcher(await Registry.open(options.url), options), options.local);
}

/** Lean on other machines, behind the same interface as the local pool. */
export class ClusterChecker implements Checker {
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
    if (result && !needsRecheck(request, result)) return result.outcome;
    const own = await this.local.request(request.method, request.params, request.options);
    if (!result) return own;
    const { worker, outcome } = result;
    if (isWrong(request, outcome, own)) {
      worker.isFaulty = true;
      this.dispatcher.notifyOnce(`Worker ${worker.id} gave a wrong answer, and gets no more work.`);
    }
    return { ...own, remote: !worker.isFaulty };
  }
}
