import type { Checker, Environment, Outcome, RequestOptions } from "../lean/checker.ts";
import type { Checked, Methods, Source } from "../lean/protocol.ts";
import { type ClusterOptions, Dispatcher } from "./dispatcher.ts";
import { Fleet } from "./fleet.ts";
import type { Claim } from "./trust.ts";

/** These say what the targets are, or write what the judge will read. */
const LOCAL_METHODS = ["load", "open", "assemble", "splice"];

/** Throws a `UsageError` if the server cannot be used. */
export async function openCluster(options: ClusterOptions): Promise<ClusterChecker> {
  return new ClusterChecker(new Dispatcher(await Fleet.open(options.url), options), options.local);
}

/** Lean on other machines, behind the same interface as the local pool. What is in doubt is done again here. */
export class ClusterChecker implements Checker {
  constructor(
    readonly dispatcher: Dispatcher,
    readonly local: Checker,
  ) {}

  environment(source: Source): Promise<Environment> {
    return this.local.environment(source);
  }

  async request<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]["params"],
    options: RequestOptions = {},
  ): Promise<Outcome<Methods[Method]["result"]>> {
    const { local } = this;
    const answer = LOCAL_METHODS.includes(method) ? null : await this.dispatcher.ask(method, params, options);
    if (!answer) return local.request(method, params, options);
    const { member, outcome } = answer;
    if (!member.trust.doubts(method, outcome)) return outcome as Outcome<Methods[Method]["result"]>;

    const truth = await local.request(method, params, options);
    if (method === "check" && outcome.ok && truth.ok)
      member.trust.compare(outcome.result as Claim, truth.result as Checked);
    if (member.trust.broken) this.dispatcher.sayOnce(`Worker ${member.id} gave a wrong answer, and gets no more work.`);
    return { ...truth, remote: !member.trust.broken };
  }

  close(): Promise<void> {
    return this.dispatcher.close();
  }
}
