/** The one loop of the search. It reads each target's agenda, cancels what is no longer wanted, and starts what is due. */
import { setImmediate } from "node:timers/promises";
import type { SearchOptions } from "../config/search.ts";
import { controllerBelow, latch, onAbort } from "../signals.ts";
import type { Command } from "../store/commands.ts";
import { agendaOf } from "./agenda.ts";
import { StoredGraph } from "./graph/stored-graph.ts";
import { bidOf, CHEAP_CALLS, winningBid } from "./spending.ts";
import { recordConsequences, saveFigures } from "./target/consequences.ts";
import { waitsForNeighbours } from "./target/effort.ts";
import { isSelected, status } from "./target/goals.ts";
import { whyOpen } from "./target/reason.ts";
import type { LocalGoal, Search, Services, TargetSearch } from "./target/state.ts";
import { newTarget } from "./target/target.ts";
import type { Tasks } from "./task.ts";
import type { Work } from "./work.ts";

const PAUSE_MS = 60_000;
const STOPPED = "The run was stopped.";
/** After so many interruptions, a goal's background work is left until somebody waits for it. */
const MOST_INTERRUPTIONS = 3;

/** Works until each target is settled or has reached a limit. Resolves to the limit that ended the whole run, if one did. */
export function search(tasks: Tasks, options: SearchOptions, services: Services): Promise<Search["stopped"]> {
  return new Scheduler(tasks, options, services).run();
}

class Scheduler {
  readonly #search: Search;
  readonly #running = new Map<Work, AbortController>();
  /** Paid and background work that is due, by target. */
  readonly #queued = new Map<TargetSearch, Work[]>();
  /** The targets whose agenda may have changed. */
  readonly #changed = new Set<TargetSearch>();
  readonly #waiters = new Set<{ target: TargetSearch; condition: () => boolean; resolve: () => void }>();
  readonly #interruptions = new WeakMap<object, number>();
  /** The targets that wait for a person to resume a goal. */
  readonly #paused = new Map<TargetSearch, LocalGoal>();
  #pauseTimer: NodeJS.Timeout | undefined;
  #woken = latch();
  #tasks: "available" | "loading" | "ended" = "available";
  #taken = 0;
  #failure: { error: unknown } | null = null;

  constructor(
    private readonly tasks: Tasks,
    options: SearchOptions,
    services: Services,
  ) {
    const graph = new StoredGraph(services.db, (event) => {
      if (event.kind === "proof")
        this.#wakeWhere(({ goals }) => goals.has(event.key) || goals.has(`${event.key} hole`));
      services.onEvent?.(event, graph);
    });
    this.#search = {
      ...services,
      options,
      graph,
      targets: new Set(),
      spent: { calls: 0, dollars: 0 },
      read: new Set(),
      stopped: null,
      commands: [],
      until: (target, condition) =>
        new Promise((resolve) => (this.#waiters.add({ target, condition, resolve }), this.#wake(target))),
      onSlowRequest: () => this.#interruptBackground(),
    };
    services.onCommand((command) => this.#obey(command));
    services.verifier.onChange(() => this.#wakeWhere(({ avoid }) => avoid.size > 0));
    for (const signal of [services.signal, services.deadline]) onAbort(signal, () => this.#wakeWhere(() => true));
  }

  async run(): Promise<Search["stopped"]> {
    const { signal, targets } = this.#search;
    try {
      while (!signal.aborted && !this.#failure) {
        this.#woken = latch();
        for (const target of this.#changed) this.#review(target);
        this.#releaseWaiters();
        this.#startPaid();
        this.#startBackground();
        this.#takeTask();
        this.#endPauses();
        if (targets.size === 0 && this.#tasks === "ended") break;
        await this.#woken.opened;
        // Work that finishes together is reviewed together.
        await setImmediate();
      }
      if (this.#failure) throw this.#failure.error;
      for (const target of targets) this.#finish(target, STOPPED);
      return this.#search.stopped;
    } finally {
      clearTimeout(this.#pauseTimer);
      for (const { controller } of targets) controller.abort();
    }
  }

  #review(target: TargetSearch): void {
    const { deadline, db, targets } = this.#search;
    this.#changed.delete(target);
    if (!targets.has(target)) return;
    if (deadline.aborted) target.halted ??= STOPPED;
    db.transaction(recordConsequences)(target);
    const running = [...this.#running.keys()].filter((work) => work.target === target);
    const { due, unwanted, isDone, pausedAt } = agendaOf(target, running);
    if (pausedAt) this.#paused.set(target, pausedAt);
    else this.#paused.delete(target);
    if (isDone) return this.#finish(target, reasonOf(target));
    for (const work of unwanted) this.#running.get(work)!.abort();
    const startsNow = ({ kind, isAwaited }: Work): boolean => kind === "free" || kind === "judge" || !!isAwaited;
    this.#queued.set(
      target,
      due.filter((work) => !startsNow(work)),
    );
    for (const work of due.filter(startsNow)) this.#start(work);
    saveFigures(target);
  }

  #start(work: Work): void {
    const { target, local, step, kind } = work;
    const controller = controllerBelow(target.controller.signal);
    this.#running.set(work, controller);
    this.#queued.set(
      target,
      this.#queued.get(target)!.filter((other) => other !== work),
    );
    const isShown = step && (kind !== "background" || work.isAwaited) && (!local || isSelected(local));
    if (isShown) target.progress.step = step;
    if (isShown && kind === "paid") saveFigures(target);
    void work
      .run(controller.signal)
      // A failure such as a full disk ends the search. What throws after a target has ended was only cancelled.
      .catch((error: unknown) => target.controller.signal.aborted || (this.#failure ??= { error }))
      .finally(() => {
        controller.abort();
        this.#running.delete(work);
        this.#wake(target);
      });
  }

  #startPaid(): void {
    const { model, targets } = this.#search;
    const isPaid = ({ kind }: Work): boolean => kind === "paid";
    for (;;) {
      const running = [...this.#running.keys()].filter(isPaid);
      if (running.length >= (model?.concurrency ?? 0)) return;
      // Two targets never pay for one goal at the same time.
      const isTaken = ({ target, local }: Work): boolean =>
        running.some((other) => other.target !== target && other.local!.goal.key === local!.goal.key);
      const waiting = [...this.#queued.values()].flat().filter((work) => isPaid(work) && !isTaken(work));
      if (waiting.length === 0) return;
      // A first call that is in flight holds up nobody, since the budget counts it already.
      const isStarting = (target: TargetSearch): boolean =>
        target.spent.calls < CHEAP_CALLS &&
        (!target.root || target.checking.has(target.root) || this.#isPreparing(target));
      const cheapToCome = this.tasks.expectsNew || [...targets].some(isStarting);
      const bids = (works: Work[]): ReturnType<typeof bidOf>[] => works.map((work) => bidOf(work, this.#search));
      const winner = waiting[winningBid(bids(waiting), bids(running), model!.remainingUsd(), cheapToCome)];
      if (!winner) return;
      this.#start(winner);
    }
  }

  /** Whether a free stage of the target is under way. */
  #isPreparing(target: TargetSearch): boolean {
    return [...this.#running.keys()].some((work) => work.target === target && work.kind === "free");
  }

  /** Background work takes one worker at most. */
  #startBackground(): void {
    if ([...this.#running.keys()].some(({ kind }) => kind === "background")) return;
    const mayStart = ({ kind, subject }: Work): boolean =>
      kind === "background" && (this.#interruptions.get(subject) ?? 0) < MOST_INTERRUPTIONS;
    const work = [...this.#queued.values()].flat().find(mayStart);
    if (work) this.#start(work);
  }

  #interruptBackground(): void {
    for (const [{ kind, isAwaited, subject }, controller] of this.#running) {
      if (kind !== "background" || isAwaited || controller.signal.aborted) continue;
      this.#interruptions.set(subject, (this.#interruptions.get(subject) ?? 0) + 1);
      controller.abort();
    }
  }

  #takeTask(): void {
    const usesLean = [...this.#running.keys()].filter(({ kind, isAwaited }) => kind === "free" || isAwaited);
    if (this.#tasks !== "available" || new Set(usesLean.map(({ target }) => target)).size >= this.#search.leanSlots)
      return;
    this.#tasks = "loading";
    void this.tasks
      .next()
      .then(({ done, value }) => {
        this.#tasks = done ? "ended" : "available";
        if (done || this.#search.signal.aborted) return;
        const target = newTarget(this.#search, value, this.#taken++);
        this.#search.targets.add(target);
        this.#changed.add(target);
        this.#search.onTarget?.(target);
      })
      .catch((error: unknown) => (this.#failure ??= { error }))
      .finally(() => this.#woken.open());
  }

  #obey(command: Command): void {
    const { commands, targets } = this.#search;
    commands.push(command);
    if (command.kind === "budget") {
      for (const target of targets) if (target.limit === "budget") target.limit = null;
    } else if (this.#taken > 0) {
      clearTimeout(this.#pauseTimer);
      this.#pauseTimer = setTimeout(() => ((this.#pauseTimer = undefined), this.#woken.open()), PAUSE_MS);
    }
    this.#wakeWhere(() => true);
  }

  /** A run with nothing but paused work ends, unless somebody has just steered it and may resume. */
  #endPauses(): void {
    if (this.#pauseTimer || this.#tasks !== "ended" || this.#paused.size === 0) return;
    const waitsForPaused = (target: TargetSearch): boolean => !!target.root && waitsForNeighbours(target.root);
    if (![...this.#search.targets].every((target) => this.#paused.has(target) || waitsForPaused(target))) return;
    for (const [target, { goal }] of this.#paused) this.#finish(target, `\`${goal.name}\` is paused (steer --resume).`);
  }

  #releaseWaiters(): void {
    for (const waiter of this.#waiters) {
      if (this.#search.targets.has(waiter.target) && !waiter.target.halted && !waiter.condition()) continue;
      this.#waiters.delete(waiter);
      waiter.resolve();
    }
  }

  #finish(target: TargetSearch, reason: string | null): void {
    this.#search.targets.delete(target);
    this.#queued.delete(target);
    this.#paused.delete(target);
    target.controller.abort();
    target.progress.step = null;
    saveFigures(target);
    this.#search.verifier.finish(target.task, reason);
  }

  #wake(target: TargetSearch): void {
    this.#changed.add(target);
    this.#woken.open();
  }

  #wakeWhere(isAffected: (target: TargetSearch) => boolean): void {
    for (const target of this.#search.targets) if (isAffected(target)) this.#changed.add(target);
    this.#woken.open();
  }
}

function reasonOf({ root, halted }: TargetSearch): string | null {
  if (!root || status(root) === "open") return halted ?? whyOpen(root!);
  return halted === STOPPED ? null : halted;
}
