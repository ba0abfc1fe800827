import PQueue from "p-queue";
import { withoutRepeats } from "../notices.ts";
import { anyOf } from "../signals.ts";
import { latestCallId, promptDigest, repliesTo } from "../store/calls.ts";
import type { Database } from "../store/database.ts";
import { Ledger, PROBE_STEP } from "../store/ledger.ts";
import type { Client } from "./client/client.ts";
import { type Failure, refusesTools } from "./client/failure.ts";
import { openClient } from "./client/open.ts";
import { type PrefixUsage, wasCut } from "./client/prompt.ts";
import { buildRequest, type PricedRequest, TINY_CALL } from "./client/request-builder.ts";
import { distinctEndpoints, type ModelPlan, reservationUsd } from "./config.ts";
import type { Endpoint } from "./endpoint.ts";
import { Budget } from "./metering/budget.ts";
import { meteredCall, type Outcome } from "./metering/metered-call.ts";
import { inTurn, RateLimiter } from "./metering/rate-limiter.ts";
import { ServerStatus } from "./metering/waiting.ts";
import type { Call, Message, Model, Reply, Role } from "./model.ts";
import { toNanos } from "./prices/price.ts";

export interface ModelOptions {
  plan: ModelPlan;
  database: Database;
  runId: number;
  /** Cuts off the calls in flight, which stay charged. */
  signal?: AbortSignal;
  notify: (line: string) => void;
}

/** One model at one address. Roles with other settings share it. */
interface Server {
  name: string;
  limiter: RateLimiter;
  status: ServerStatus;
  refusesTools: boolean;
  /** By target, how often it has declined or crashed since it last answered, and which it did last. */
  setbacks: Map<number, { kind: "declined" | "crashed"; times: number }>;
}

interface Route {
  client: Client;
  server: Server;
  /** Set by the first call. */
  opened?: Promise<void>;
}

/** `later` waits for a call in flight to be settled, and `again` only for its turn. */
type Step = Reply | "later" | "again";

/** A request that fails this often while others are answered is itself the cause. */
const MOST_LONE_FAILURES = 5;
/** So many rejections in a row are not about any one request. */
const MOST_REJECTIONS = 20;
/** After so many failures that may have been billed, an outage is probed whatever the budget. */
const MOST_COSTLY_FAILURES = 3;
/** A filter may trip or an agent crash by chance, but a target on which that happens this often is left alone. */
const MOST_SETBACKS = 3;
/** The short cache lasts five minutes from the start of a call. After an hour, the long one would not have helped. */
const SLOW_TURN_MS = { least: 4 * 60_000, most: 60 * 60_000 };
/** How often an agent may fail before its first answer. At work, it gets to try several targets. */
const MOST_FIRST_CRASHES = { starting: 2, working: 3 * MOST_SETBACKS };
const PROBE_SECONDS = 45;
const PING_MS = 3000;
const CLOSING_MS = 10_000;
const NO_ANSWER: Failure = { kind: "outage", message: `no reply in ${PROBE_SECONDS} s`, free: false };

/** The models of one run, within its caps and through its providers' faults. */
export class MeteredModel implements Model {
  /** Why no provider is called any more. */
  failure: string | null = null;
  private readonly ledger: Ledger;
  private readonly budget: Budget;
  private readonly queue: PQueue;
  private readonly servers: Server[] = [];
  private readonly routes = new Map<Endpoint, Route>();
  private readonly stopSending = new AbortController();
  private readonly cutOff = new AbortController();
  private readonly sayOnce: (line: string) => void;
  /** Calls up to this one were made before the run was resumed. */
  private readonly resumedAt: number;
  private readonly replayed = new Set<number>();
  /** The calls of whose prompt the server left out a part. */
  private readonly cutCalls = new Set<number>();

  constructor(private readonly options: ModelOptions) {
    const { plan, database, runId, notify } = options;
    this.resumedAt = latestCallId(database);
    this.ledger = new Ledger(database, runId);
    this.budget = new Budget(this.ledger, plan);
    this.sayOnce = withoutRepeats(notify);
    this.queue = new PQueue({ concurrency: plan.concurrency });
    for (const endpoint of distinctEndpoints(plan)) {
      this.routes.set(endpoint, {
        client: openClient(endpoint, plan.stall, plan.concurrency),
        server: this.serverOf(endpoint),
      });
    }
    this.recordWait();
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

  unspentUsd(): number {
    return this.budget.unspentUsd();
  }

  reservationUsd(role: Role): number {
    return reservationUsd(this.options.plan.endpoints[role]);
  }

  async ask(call: Call): Promise<Reply> {
    const stored = this.paidBefore(call);
    if (stored) return stored;

    const route = this.routes.get(this.options.plan.endpoints[call.role])!;
    const withdrawn = anyOf(this.stopSending.signal, this.options.signal, call.signal);
    const answersAtFailure = new Set<number>();
    // The outcome is acted on before the slot is freed, so that no call slips out after a fatal error or a 429.
    const attempt = (): Promise<Step> => this.attempt(call, route, answersAtFailure);

    await (route.opened ??= this.open(route));
    while (!withdrawn.aborted) {
      const step = await route.server.limiter.run(withdrawn, () => inTurn(this.queue, withdrawn, attempt));
      if (step === "later") await this.budget.change(withdrawn);
      else if (step && step !== "again") return step;
    }
    return { kind: "denied", limit: this.failure ? "provider" : "cancelled" };
  }

  leave(messages: Message[]): void {
    for (const { client } of this.routes.values()) client.leave(messages);
  }

  /** Gives the calls in flight a moment to finish, since they are paid for, and then cuts them off. */
  async close(): Promise<void> {
    this.stopSending.abort();
    const timer = setTimeout(() => this.cutOff.abort(), CLOSING_MS);
    await this.queue.onIdle();
    clearTimeout(timer);
    await Promise.all([...this.routes.values()].map(({ client }) => client.close()));
    for (const { limiter } of this.servers.splice(0)) limiter.close();
    this.recordWait();
  }

  private serverOf({ agent, model, address }: Endpoint): Server {
    const name = agent ? `The agent \`${address}\`` : `${model} at ${address}`;
    const known = this.servers.find((server) => server.name === name);
    if (known) return known;
    const { plan, notify } = this.options;
    const status = new ServerStatus(name, plan.stall, { notify, onChange: () => this.recordWait() });
    const server = {
      name,
      status,
      limiter: new RateLimiter(plan.concurrency, status),
      refusesTools: false,
      setbacks: new Map(),
    };
    this.servers.push(server);
    return server;
  }

  /** Where even one lost call would be dear, first sees for free whether the server drops its connections. */
  private async open({ client, server }: Route): Promise<void> {
    if (client.endpoint.agent) return;
    await client.api.loadSdk();
    if (this.budget.mayLose(toNanos(reservationUsd(client.endpoint)))) return;
    const failure = await client.ping(
      anyOf(this.stopSending.signal, this.options.signal, AbortSignal.timeout(PING_MS)),
    );
    if (failure) server.limiter.failed(failure);
  }

  /** `answersAtFailure` holds how many replies the endpoint had given each time that this call met an outage. */
  private async attempt(call: Call, route: Route, answersAtFailure: Set<number>): Promise<Step> {
    const { client, server } = route;
    if (call.tools?.length && server.refusesTools) return { kind: "no-tools" };
    const setback = server.setbacks.get(call.targetId);
    if (setback && setback.times >= MOST_SETBACKS) return { kind: "denied", limit: setback.kind };
    const prefix = this.ledger.prefixUsage(call.messages, client.endpoint.model);
    if (prefix && this.cutCalls.has(prefix.id)) return { kind: "overflow" };
    client.capabilities.hasSlowTurns ||= isSlow(prefix);
    const request = buildRequest(client, call, { prefix, available: this.budget.available(call.targetId) });
    const { costlyFailures } = server.limiter;
    const isTooDear =
      costlyFailures >= MOST_COSTLY_FAILURES || (costlyFailures > 0 && !this.budget.mayLose(request.nanos));
    if (isTooDear && !this.budget.obstacle(call.targetId, request.nanos)) return this.probe(call, route);

    const outcome = await this.send(call, request, route);
    switch (outcome.kind) {
      case "unsent":
        return outcome.obstacle === "later" ? "later" : { kind: "denied", limit: outcome.obstacle };
      case "timeout":
        return { kind: "denied", limit: "timeout" };
      case "answered":
        if (outcome.overcharge) this.halt(outcome.overcharge);
        this.ledger.setProviderError(this.failure);
        server.limiter.answered();
        server.setbacks.delete(call.targetId);
        this.examine(outcome, call, prefix, route);
        return outcome.reply;
      case "failed":
        if (this.cutOffFor(call, route).aborted) return "again";
        if (outcome.failure.kind === "crashed") return this.crashed(outcome.failure, call, route, outcome.begun);
        if (outcome.failure.kind === "declined") return this.declined(outcome.failure, call, route);
        if (outcome.failure.kind === "outage") answersAtFailure.add(client.answers);
        if (answersAtFailure.size >= MOST_LONE_FAILURES) return { kind: "overflow" };
        return this.actOn(outcome.failure, request, route);
    }
  }

  /** Notes what a reply shows to be wrong with its server. The reply is used, since it may hold a proof. */
  private examine(
    { reply, draft, hadCallsInText }: Extract<Outcome, { kind: "answered" }>,
    { messages }: Call,
    prefix: PrefixUsage | null,
    { client, server }: Route,
  ): void {
    if (hadCallsInText) {
      this.sayOnce(
        `${server.name} left a tool call in its text, where it was read. Its tool parser seems to be off: see --tool-call-parser for vLLM, and --jinja for llama.cpp.`,
      );
    }
    const mayCut = draft.dropsMessages || client.endpoint.provider.dropsMessages;
    if (!mayCut || !draft.usage || !wasCut(messages, prefix, draft.usage.input)) return;
    this.cutCalls.add(reply.callId);
    this.sayOnce(
      `${server.name} dropped the start of a conversation, which goes on from a summary. Raise OLLAMA_CONTEXT_LENGTH.`,
    );
  }

  /** The same prompt would be declined again, so its conversation starts anew. */
  private declined(failure: Failure, { targetId, goal }: Call, { client, server }: Route): Step {
    const message = client.explain(failure);
    this.sayOnce(`${goal.name}: ${message}`);
    this.ledger.setProviderError(this.failure ?? message);
    server.limiter.answered();
    // A try whose cost is unknown is written off, and only so many of those are risked.
    const isTooDear = !failure.free && !this.budget.mayLose(1);
    const times = isTooDear ? MOST_SETBACKS : (server.setbacks.get(targetId)?.times ?? 0) + 1;
    server.setbacks.set(targetId, { kind: "declined", times });
    if (client.answers === 0 && server.setbacks.size >= MOST_REJECTIONS) this.halt(message);
    return times < MOST_SETBACKS ? { kind: "overflow" } : { kind: "denied", limit: "declined" };
  }

  /** A new process takes the conversation up. An agent that has never worked is given up, with the run. */
  private crashed(failure: Failure, { targetId }: Call, { client, server }: Route, hadStarted: boolean): Step {
    const message = client.explain(failure);
    const times = (server.setbacks.get(targetId)?.times ?? 0) + 1;
    server.setbacks.set(targetId, { kind: "crashed", times });
    this.ledger.setProviderError(this.failure ?? message);
    // One that does not start is no target's fault, and may work again in a while.
    if (!hadStarted && client.answers > 0) {
      server.setbacks.delete(targetId);
      server.limiter.failed({ ...failure, kind: "outage" });
    } else if (client.answers === 0 && ++client.rejections >= MOST_FIRST_CRASHES[hadStarted ? "working" : "starting"]) {
      this.halt(message);
    } else this.sayOnce(message);
    return "again";
  }

  /** Finds out whether an outage is over with a tiny call, so that next to nothing is lost if it is not. */
  private async probe({ role, targetId, goal }: Call, route: Route): Promise<Step> {
    const { limiter } = route.server;
    const call = { ...TINY_CALL, role, targetId, goal: { ...goal, key: "" }, step: PROBE_STEP, seconds: PROBE_SECONDS };
    const outcome = await this.send(call, buildRequest(route.client, call), route);
    if (this.cutOffFor(call, route).aborted) return "again";
    const failure = outcome.kind === "timeout" ? NO_ANSWER : outcome.kind === "failed" ? outcome.failure : null;
    if (failure && isTransient(failure)) {
      this.ledger.setProviderError(this.failure ?? route.client.explain(failure));
      limiter.probeFailed(failure);
    } else limiter.probePassed();
    return "again";
  }

  private send(call: Call, request: PricedRequest, route: Route): Promise<Outcome> {
    const { client, server } = route;
    const { status, limiter } = server;
    const signal = this.cutOffFor(call, route);
    const watch = { signal, onEvent: () => status.heard(), onBegun: () => limiter.widen() };
    return status.during(() => meteredCall(call, request, { client, budget: this.budget, watch }));
  }

  private actOn(failure: Failure, request: PricedRequest, { client, server }: Route): Step {
    if ("tools" in request.body && refusesTools(failure)) {
      if (!server.refusesTools) {
        this.options.notify(`${server.name} refuses tools (${failure.message}), so it is asked in plain text.`);
      }
      server.refusesTools = true;
      return { kind: "no-tools" };
    }

    const change = client.capabilities.adapt(request, failure);
    if (change) {
      this.sayOnce(`${client.endpoint.model} ${change}.`);
      return "again";
    }

    this.ledger.setProviderError(this.failure ?? client.explain(failure));
    if (isTransient(failure)) server.limiter.failed(failure);
    else if (failure.kind === "overflow") {
      // Before any reply, the model's context may be too small for every prompt.
      if (client.answers === 0 && client.rejections++ === 0) this.options.notify(client.explain(failure));
      return { kind: "overflow" };
    } else if (failure.kind === "rejected" && client.answers > 0 && ++client.rejections < MOST_REJECTIONS) {
      this.sayOnce(client.explain(failure));
      return { kind: "overflow" };
    } else this.halt(client.explain(failure));
    return "again";
  }

  /** The reply that this very prompt had before the run was resumed. Each is handed out once. */
  private paidBefore({ goal, role, messages }: Call): Reply | null {
    const { database, runId } = this.options;
    const stored = repliesTo(database, { runId, goalKey: goal.key, role, digest: promptDigest(messages) }).find(
      ({ callId }) => callId <= this.resumedAt && !this.replayed.has(callId),
    );
    if (!stored) return null;
    const { callId, message, truncated } = stored;
    this.replayed.add(callId);
    return { kind: "reply", callId, message, truncated, costUsd: 0, seconds: 0 };
  }

  /** Stores the longest wait, for `status` and the dashboard. */
  private recordWait(): void {
    const waits = this.servers.flatMap(({ status }) => status.wait ?? []);
    try {
      this.ledger.setWait(waits.toSorted((a, b) => a.since.getTime() - b.since.getTime())[0] ?? null);
    } catch {
      // This may run from a timer. The next call's entry reports a store that cannot be written.
    }
  }

  /** A call that is paid for is left to finish. An agent's is not, so it ends as soon as it is not wanted. */
  private cutOffFor(call: Call, { client }: Route): AbortSignal {
    const unwanted = client.endpoint.agent ? [this.stopSending.signal, call.signal] : [];
    return anyOf(this.cutOff.signal, this.options.signal, ...unwanted);
  }

  private halt(message: string): void {
    this.failure ??= message;
    this.stopSending.abort();
  }
}

function isTransient({ kind }: Failure): boolean {
  return kind === "busy" || kind === "outage";
}

function isSlow(previous: PrefixUsage | null): boolean {
  const ms = previous ? Date.now() - Date.parse(previous.sentAt) : 0;
  return ms > SLOW_TURN_MS.least && ms < SLOW_TURN_MS.most;
}
