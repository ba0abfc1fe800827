import type { Driver } from "../toolchain/build.ts";
import { type Allowance, freeMemory, WORKER_BYTES } from "./memory.ts";
import { type Spot, Stopped, Worker } from "./worker.ts";

interface Ticket {
  spot: Spot;
  priority: number;
  /** How often a later ticket went first, because the free worker had its file loaded. */
  overtaken: number;
  grant: (worker: Worker) => void;
  refuse: () => void;
}

/** Bounds both the look-ahead in the queue and the unfairness that it causes. */
const MOST_OVERTAKEN = 32;

/** Lends out as many workers at a time as it is allowed, each where it has the least to load. */
export class Pool {
  readonly #busy = new Set<Worker>();
  /** The one that has rested longest comes first. */
  #idle: Worker[] = [];
  /** By priority, and then by age. */
  readonly #waiting: Ticket[] = [];
  readonly #dying = new Set<Promise<void>>();
  #closed = false;

  constructor(
    readonly driver: Driver,
    readonly allowance: Allowance,
  ) {}

  /** The worker must be given back. Throws `Stopped` if the wait is aborted or the pool closes. */
  acquire(spot: Spot, priority: number, signal?: AbortSignal): Promise<Worker> {
    return new Promise((resolve, reject) => {
      const refuse = (): void => {
        signal?.removeEventListener("abort", refuse);
        this.#leaveQueue(ticket);
        reject(new Stopped("cancelled"));
      };
      const grant = (worker: Worker): void => {
        signal?.removeEventListener("abort", refuse);
        resolve(worker);
      };
      const ticket: Ticket = { spot, priority, overtaken: 0, grant, refuse };
      if (this.#closed || signal?.aborted) return refuse();
      signal?.addEventListener("abort", refuse);
      this.#waiting.splice(this.#waiting.findLastIndex((other) => other.priority >= priority) + 1, 0, ticket);
      this.#dispatch();
    });
  }

  release(worker: Worker): void {
    this.#busy.delete(worker);
    this.#idle.push(worker);
    this.#dispatch();
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const ticket of this.#waiting.splice(0)) ticket.refuse();
    await Promise.all([...[...this.#busy, ...this.#idle].map((worker) => worker.kill()), ...this.#dying]);
  }

  #dispatch(): void {
    this.#idle = this.#idle.filter((worker) => worker.alive);
    while (this.#busy.size < this.allowance.busy) {
      const ticket = this.#nextTicket();
      if (!ticket) return;
      this.#evictLarge(ticket.spot);
      const worker = this.#warmest(ticket.spot) ?? this.#startWorker(ticket.spot);
      this.#leaveQueue(ticket);
      this.#idle = this.#idle.filter((other) => other !== worker);
      this.#busy.add(worker);
      ticket.grant(worker);
    }
  }

  #nextTicket(): Ticket | undefined {
    const [first] = this.#waiting;
    if (!first || first.overtaken >= MOST_OVERTAKEN) return first;
    const peers = this.#waiting.slice(0, MOST_OVERTAKEN).filter(({ priority }) => priority === first.priority);
    const chosen = best(peers, ({ spot }) => this.#warmest(spot)?.warmth(spot) ?? 0) ?? first;
    for (const ticket of peers.slice(0, peers.indexOf(chosen))) ticket.overtaken++;
    return chosen;
  }

  #warmest(spot: Spot): Worker | undefined {
    return best(this.#idle.toReversed(), (worker) => worker.warmth(spot));
  }

  #startWorker(spot: Spot): Worker {
    const { busy, parked } = this.allowance;
    const room = busy + (freeMemory() > 3 * WORKER_BYTES ? parked : 0) - this.#busy.size - 1;
    this.#evict(this.#idle.slice(0, Math.max(0, this.#idle.length - room)));
    return new Worker(this.driver, spot.file.imports, this.allowance.files);
  }

  /** A heavy file leaves its worker large. Loading that file again is slow, so the worker goes only if memory is short. */
  #evictLarge(spot: Spot): void {
    this.#evict(this.#idle.filter((worker) => worker.fileBytes > this.allowance.growth));
    const large = this.#idle.filter((worker) => worker.fileBytes > this.allowance.bytes && worker.warmth(spot) < 2);
    if (large.length > 0 && freeMemory() < WORKER_BYTES) this.#evict(large);
  }

  #evict(workers: Worker[]): void {
    this.#idle = this.#idle.filter((worker) => !workers.includes(worker));
    for (const worker of workers) {
      const death = worker.kill().finally(() => this.#dying.delete(death));
      this.#dying.add(death);
    }
  }

  #leaveQueue(ticket: Ticket): void {
    const index = this.#waiting.indexOf(ticket);
    if (index >= 0) this.#waiting.splice(index, 1);
  }
}

/** The first item with the highest score, if that is above zero. */
function best<Item>(items: Item[], score: (item: Item) => number): Item | undefined {
  const scores = items.map(score);
  const highest = Math.max(0, ...scores);
  return highest > 0 ? items[scores.indexOf(highest)] : undefined;
}
