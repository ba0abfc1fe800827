import PQueue from "p-queue";
import { withoutRepeats } from "../notices.ts";
import { anyOf } from "../signals.ts";
import { latestCallId, promptDigest, unusedReplies } from "../store/calls.ts";
import type { Database } from "../store/database.ts";
import { Ledger } from "../store/ledger.ts";
import { Budget } from "./metering/budget.ts";
import { Client } from "./client/client.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Call, Model, Reply, Role } from "./model.ts";
import { inTurn, RateLimiter } from "./metering/rate-limiter.ts";
import { distinctEndpoints, type ModelPlan, reservationUsd } from "./config.ts";
import { type Outcome, meteredCall } from "./metering/metered-call.ts";

export interface ModelOptions {
  plan: ModelPlan;
  database: Database;
  runId: number;
  /** Cuts off the calls in flight, which stay charged. */
  signal?: AbortSignal;
  notify: (line: string) => void;
}

interface Route {
  client: Client;
  limiter: RateLimiter;
}

/** A request that fails this often while others are answered is itself the cause. */
const MOST_LONE_FAILURES = 5;
/** So many rejections in a row are not about any one request. */
const MOST_REJECTIONS = 20;
const CLOSING_MS = 10_000;

/** The models of one run, within its caps and through its providers' faults. */
export class MeteredModel implements Model {
  /** Why no provider is called any more. */
  failure: string | null = null;
  private readonly budget: Budget;
  private readonly queue: PQueue;
  private readonly routes = new Map<Endpoint, Route>();
  private readonly stopSending = new AbortController();
  private readonly cutOff = new AbortController();
  private readonly sayOnce: (line: string) => void;
  /** Calls up to this one were made before the run was resumed. */
  private readonly resumedAt: number;
  private readonly replayed = new Set<number>();

  constructor(private readonly options: ModelOptions) {
    const { plan, database, runId, notify } = options;
    this.resumedAt = latestCallId(database);
    this.budget = new Budget(new Ledger(database, runId), plan);
    this.sayOnce = withoutRepeats(notify);
    this.queue = new PQueue({ concurrency: plan.concurrency });
    const limiters = new Map<string, RateLimiter>();
    for (const endpoint of distinctEndpoints(plan)) {
      const name = `${endpoint.model} at ${endpoint.address}`;
      if (!limiters.has(name))
        limiters.set(name, new RateLimiter(plan.concurrency, (news) => notify(`${name} ${news}`)));
      this.routes.set(endpoint, { client: new Client(endpoint, plan.stall), limiter: limiters.get(name)! });
    }
  }

  get concurrency(): number {
    return this.options.plan.concurrency;
  }

  nameOf(role: Role): string {
    return this.options.plan.endpoints[role].model;
  }

  remainingUsd(): number {
    return this.budget.remainingUsd();
  }

  reservationUsd(role: Role): number {
    return reservationUsd(this.options.plan.endpoints[role]);
  }

  async ask(call: Call): Promise<Reply> {
    const stored = this.paidBefore(call);
    if (stored) return stored;

    const route = this.routes.get(this.options.plan.endpoints[call.role])!;
    const { client, limiter } = route;
    const cut = anyOf(this.cutOff.signal, this.options.signal);
    const withdrawn = anyOf(this.stopSending.signal, this.options.signal, call.signal);
    const answersAtFailure = new Set<number>();
    // The outcome is acted on before the slot is freed, so that no call slips out after a fatal error or a 429.
    const attempt = async (): Promise<Reply | "later" | "again"> => {
      const outcome = await meteredCall(call, client, this.budget, { signal: cut, begun: () => limiter.widen() });
      if (outcome.kind === "failed" && cut.aborted) return "again";
      if (outcome.kind === "failed" && outcome.failure.kind === "outage") answersAtFailure.add(client.answers);
      return answersAtFailure.size >= MOST_LONE_FAILURES ? { kind: "overflow" } : this.actOn(outcome, route);
    };

    while (!withdrawn.aborted) {
      const result = await inTurn(limiter.queue, withdrawn, () => inTurn(this.queue, withdrawn, attempt));
      if (result === "later") await this.budget.change(withdrawn);
      else if (result && result !== "again") return result;
    }
    return { kind: "denied", limit: this.failure ? "provider" : "cancelled" };
  }

  /** Gives the calls in flight a moment to finish, since they are paid for, and then cuts them off. */
  async close(): Promise<void> {
    this.stopSending.abort();
    const timer = setTimeout(() => this.cutOff.abort(), CLOSING_MS);
    await this.queue.onIdle();
    clearTimeout(timer);
    for (const { limiter } of this.routes.values()) limiter.close();
  }

  private actOn(outcome: Outcome, { client, limiter }: Route): Reply | "later" | "again" {
    if (outcome.kind === "unsent") {
      return outcome.obstacle === "later" ? "later" : { kind: "denied", limit: outcome.obstacle };
    }
    if (outcome.kind === "answered") {
      if (outcome.overcharge) this.halt(outcome.overcharge);
      limiter.recovered();
      return outcome.reply;
    }

    const { failure, request } = outcome;
    const change = client.requests.adapt(request, failure);
    if (change) this.sayOnce(`${client.endpoint.model} ${change}.`);
    else if (failure.kind === "busy" || failure.kind === "outage") limiter.slowDown(failure);
    else if (failure.kind === "overflow") return { kind: "overflow" };
    else if (failure.kind === "rejected" && client.answers > 0 && ++client.rejections < MOST_REJECTIONS) {
      this.sayOnce(client.explain(failure));
      return { kind: "overflow" };
    } else this.halt(client.explain(failure));
    return "again";
  }

  /** The reply to this very prompt, if it was stored and the run was killed before using it. */
  private paidBefore({ goal, role, messages }: Call): Reply | null {
    const { database, runId } = this.options;
    const stored = unusedReplies(database, goal.key, { runId, digest: promptDigest(messages) }).find(
      (reply) => reply.role === role && reply.callId <= this.resumedAt && !this.replayed.has(reply.callId),
    );
    if (!stored) return null;
    const { callId, message, truncated } = stored;
    this.replayed.add(callId);
    return { kind: "reply", callId, message, truncated, costUsd: 0, seconds: 0 };
  }

  private halt(message: string): void {
    this.failure ??= message;
    this.stopSending.abort();
  }
}
