import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { hashOf } from "../lean/cache.ts";
import type { Checker, Environment, Outcome, RequestOptions } from "../lean/checker.ts";
import { readHeader } from "../lean/project/header.ts";
import { memo } from "../lean/host.ts";
import type { Methods, Source } from "../lean/protocol.ts";
import { withoutRepeats } from "../notices.ts";
import { anyOf } from "../signals.ts";
import type { Fleet } from "./fleet.ts";
import type { Member } from "./member.ts";
import type { Order, Parcel } from "./messages.ts";
import { pack } from "./parcel.ts";
import { ignore, shownAddress } from "./redis.ts";

export interface ClusterOptions {
  url: string;
  /** Does what must be trusted, and all else while no worker matches. Its owner closes it. */
  local: Checker;
  notify: (line: string) => void;
  /** How long a file waits for a matching worker before it is checked here. */
  patienceMs?: number;
}

/** A file on its way to workers. */
interface Shipment {
  id: string;
  parcel: Parcel;
  environment: Environment;
  /** Equal for files that the same workers can check. */
  needs: string;
}

export interface Question {
  method: keyof Methods;
  params: Methods[keyof Methods]["params"];
  options: RequestOptions;
}

export interface Answer {
  member: Member;
  outcome: Outcome<unknown>;
}

type Filter = (member: Member) => boolean;

/** The priority of a request that other work is waiting for. */
export const URGENT = 2;

/** A second order waits at each Lean, so that none idles while a report travels. */
const ORDERS_PER_JOB = 2;
const LOOK_AGAIN_MS = 200;
/** A request that is lost this often is run here, so that no worker can keep it going round. */
const MOST_TRIES = 5;

/** Finds each request a matching worker, and another if that one is lost. */
export class Dispatcher {
  /** Tells the user, once. */
  readonly say: (line: string) => void;
  readonly #queue = new PQueue();
  readonly #closing = new AbortController();
  readonly #shipments = memo<ReturnType<typeof memo<Promise<Shipment>>>>();
  /** Since when no worker has matched, by what the files need. */
  readonly #unmatched = new Map<string, number>();

  constructor(
    readonly fleet: Fleet,
    readonly options: ClusterOptions,
  ) {
    this.say = withoutRepeats(options.notify);
  }

  /** How many requests the workers can run at once. */
  get jobs(): number {
    return this.fleet.members.reduce((sum, { presence, trust }) => sum + (trust.broken ? 0 : presence.jobs), 0);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.fleet.close();
  }

  /** Null if the request was cancelled, or no worker can take it. One that is `only` for some waits for none to join. */
  async ask({ method, params: { source, ...params }, options }: Question, only?: Filter): Promise<Answer | null> {
    const shipment = await this.#ship(source);
    const { seconds, priority } = options;
    const order = { method, params, parcelId: shipment.id, seconds, priority };
    const signal = anyOf(this.#closing.signal, options.signal);
    const choose = (): Member | undefined => this.#choose(shipment, only);
    for (let tries = 0; tries < MOST_TRIES && !signal.aborted;) {
      if (choose()) {
        this.#unmatched.delete(shipment.needs);
        this.#queue.concurrency = ORDERS_PER_JOB * this.jobs;
        const answer = await this.#queue
          .add(() => this.#dispatch(choose(), order, shipment, signal), { priority, signal })
          .catch((error: unknown) => {
            if (!signal.aborted) throw error;
          });
        if (answer) return answer;
        tries++;
      } else if (!only && this.#keepsWaiting(shipment)) await sleep(LOOK_AGAIN_MS, null, { signal }).catch(ignore);
      else break;
    }
    return null;
  }

  async #dispatch(
    member: Member | undefined,
    order: Omit<Order, "replyTo">,
    { id, parcel }: Shipment,
    signal: AbortSignal,
  ): Promise<Answer | null> {
    if (!member) return null;
    const whole = member.parcels.has(id) ? order : { ...order, parcel };
    member.parcels.add(id);
    const report = await this.fleet.send(member, whole, signal);
    if (report.kind === "done") return { member, outcome: { ...report.outcome, remote: true } };
    if (report.kind === "unable") member.refusals.set(id, report.reason);
    if (!signal.aborted) member.parcels.delete(id);
    return null;
  }

  #ship(source: Source): Promise<Shipment> {
    return this.#shipments(source.path, memo)(source.text, async () => {
      const environment = await this.options.local.environment(source);
      const parcel = pack(source, environment.fingerprint);
      const needs = hashOf(parcel.fingerprint, parcel.modules, readHeader(source.text));
      return { id: hashOf(parcel), parcel, environment, needs };
    });
  }

  #choose({ id, environment }: Shipment, only: Filter = () => true): Member | undefined {
    const matching = this.fleet.members.filter((member) => only(member) && member.objection(environment, id) === null);
    return matching.reduce<Member | undefined>(
      (best, member) => (best && best.appeal(id) >= member.appeal(id) ? best : member),
      undefined,
    );
  }

  /** Workers may be starting, or the server restarting. Says why none matches. */
  #keepsWaiting({ id, environment, needs }: Shipment): boolean {
    const { url, patienceMs = 15_000 } = this.options;
    const { members, redis } = this.fleet;
    const objections = members.map((member) => member.objection(environment, id));
    const absent =
      redis.status === "ready"
        ? "none is running; start `prove worker --redis URL` in a copy of the project"
        : "the server is away";
    const why = [...new Set(objections)].slice(0, 3).join("; ") || absent;
    this.say(
      `No matching worker at ${shownAddress(url)}: ${why}. Unless one joins within ${patienceMs / 1000} s, Lean runs here.`,
    );
    const since = this.#unmatched.get(needs) ?? performance.now();
    this.#unmatched.set(needs, since);
    return performance.now() - since < patienceMs;
  }
}
