import { confirmed, type Hearsay } from "../hearsay.ts";
import type { Outcome, RequestOptions } from "../lean/checker.ts";
import type { Goal, Methods } from "../lean/protocol.ts";
import type { Reply } from "../model/model.ts";
import type { Database } from "../store/database.ts";
import { type Progress, progressOf, saveProgress } from "../store/graph/progress.ts";
import type { Batch } from "./batch.ts";
import { Clock } from "./clock.ts";
import type { SearchOptions } from "../config/search.ts";
import { controllerBelow, latch } from "../signals.ts";
import type { Task } from "./task.ts";

/** Why nothing more is paid for. */
export type Limit =
  Exclude<Extract<Reply, { kind: "denied" }>["limit"], "cancelled"> | "plan-only" | { refusedPlan: string };

/** How far a target has come: through its free pass, through its cheap pass, or to its end. */
export type Stage = "free" | "cheap" | "done";

/** Requests that only look something up, and are not counted as checks. */
const LOOKUPS: string[] = ["open", "negate", "answers", "restates", "ask"];

/** The search of one target: its limits, its figures, and what it has learned. */
export class Job {
  readonly db: Database;
  readonly options: SearchOptions;
  readonly progress: Progress;
  readonly spent = { calls: 0, negationCalls: 0, dollars: 0 };
  /** Stated lemmas that were verified on the way, by key. */
  readonly verified = new Map<string, Goal>();
  /** The keys of the lemmas that a person's plan marks as assumed. */
  readonly assumed = new Set<string>();
  /** The user's unproved lemmas that some proof has rested on. */
  readonly avoid = new Set<string>();
  /** Proofs that the server accepted and the judge did not, with its reasons. */
  readonly overruled = new Map<string, string>();
  /** Resolves when the proofs that it has built on have been confirmed, or else the search has been called off. */
  sure: Promise<unknown> = Promise.resolve();
  private denied: Limit | null = null;
  private readonly clock: Clock;
  private readonly controller: AbortController;
  private readonly stages = { free: latch(), cheap: latch(), done: latch() };
  private cheap = true;
  private holdsOthers = true;

  constructor(
    readonly batch: Batch,
    readonly task: Task,
    /** The jobs of the same file, by target. */
    readonly neighbours: Map<string, Job>,
    /** Earlier targets go first in Lean, which keeps a worker on one file. */
    private readonly priority: number,
  ) {
    this.db = batch.services.db;
    this.options = batch.options;
    this.progress = progressOf(this.db, task.id);
    this.clock = new Clock(this.progress.seconds);
    this.controller = controllerBelow(batch.signal);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get secondsLeft(): number {
    return this.options.timeoutSeconds - this.clock.seconds;
  }

  get limit(): Limit | null {
    return this.denied ?? (this.secondsLeft > 0 ? null : "timeout");
  }

  get inCheapPass(): boolean {
    return this.cheap;
  }

  get time(): string {
    return new Date(this.batch.services.now()).toISOString();
  }

  stop(limit: Limit): void {
    this.denied ??= limit;
    if (limit === "budget" || limit === "provider") this.batch.stopped ??= limit;
  }

  /** The expensive turns of other targets no longer wait for its cheap pass. */
  letOthersOn(): void {
    if (this.holdsOthers) this.batch.scheduler.endCheapPass();
    this.holdsOthers = false;
  }

  reach(stage: Stage): void {
    this.stages.free.open();
    if (stage === "free") return;
    this.stages.cheap.open();
    this.cheap = false;
    this.letOthersOn();
    if (stage === "cheap") return;
    this.stages.done.open();
    this.controller.abort();
  }

  /** Waits until the targets of these names, where they stand above this one in the run, have reached `stage`. */
  async awaitNeighbours(names: string[], stage: Stage): Promise<void> {
    const above = names
      .flatMap((name) => this.neighbours.get(name) ?? [])
      .filter(({ task }) => task.target.line < this.task.target.line);
    await Promise.all(above.map(({ stages }) => stages[stage].opened));
  }

  /** Those of the user's `sorry`s and axioms that the judge has not proved. */
  unproved(names: string[]): string[] {
    return names.filter((name) => !this.batch.services.referee.isProved(this.task, name));
  }

  /** Work that outlives the job, such as a call in flight, reports nothing. */
  report(changes: Partial<Progress> = {}): void {
    if (!this.signal.aborted) this.save(changes);
  }

  save(changes: Partial<Progress>): void {
    saveProgress(this.db, this.task.id, Object.assign(this.progress, changes, { seconds: this.clock.seconds }));
  }

  countTime(seconds: number): void {
    this.clock.count(seconds, this.batch.services.now() / 1000);
  }

  /** `options.priority` is a tier: replies are above 0, and deep automation is below. */
  async request<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]["params"],
    options: RequestOptions = {},
  ): Promise<Outcome<Methods[Method]["result"]>> {
    return confirmed(await this.hear(method, params, options), options.signal ?? this.signal);
  }

  /** The same, as soon as one Lean has answered. */
  async hear<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]["params"],
    options: RequestOptions,
  ): Promise<Hearsay<Methods[Method]["result"]>> {
    const { seconds = this.options.checkSeconds, signal = this.signal, priority = 0 } = options;
    const cancelled = { ok: false, cause: "cancelled", message: "Cancelled.", seconds: 0, remote: false } as const;
    if (signal.aborted) return cancelled;
    const limits = { seconds, signal, priority: priority + this.priority };
    const { services, background } = this.batch;
    const request = services.checker.request(method, params, limits);
    const outcome = await (priority < 0 ? request : background.giveWayTo(request));
    if (this.signal.aborted) return cancelled;
    this.countTime(outcome.seconds);
    if (!LOOKUPS.includes(method)) {
      this.progress.leanChecks++;
      this.progress.remoteChecks += Number(outcome.remote);
    }
    return outcome;
  }

  /** Notes that the search has gone ahead on one worker's word, which `holds` is to confirm. */
  rely(holds: Promise<boolean>): void {
    const verdict = holds.then((held) => {
      if (!held && !this.signal.aborted) this.batch.callOff();
    });
    this.sure = Promise.all([this.sure, this.batch.detach(verdict)]).then(() => {});
  }

  /** Null if the request fails. */
  async lookUp<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]["params"],
  ): Promise<Methods[Method]["result"] | null> {
    const outcome = await this.request(method, params);
    return outcome.ok ? outcome.result : null;
  }
}
