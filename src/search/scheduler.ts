/** The one loop of the search. It reads each target's agenda, cancels what is no longer wanted, and starts what is due. */
import { setImmediate } from "node:timers/promises";
import type { SearchOptions } from "../config/search.ts";
import { controllerBelow, latch, onAbort } from "../signals.ts";
import type { Command } from "../store/commands.ts";
import { agendaOf } from "./agenda.ts";
import { closeEpisode } from "./episodes/episode.ts";
import { Funding } from "./funding.ts";
import { LongPasses } from "./long-passes.ts";
import { waitingInVain } from "./neighbours.ts";
import { StoredGraph } from "../graph/stored-graph.ts";
import { storedGroups } from "./groups.ts";
import { recordConsequences, saveFigures } from "./target/consequences.ts";
import { waitsForNeighbours } from "./target/effort.ts";
import { isSelected, isSettled } from "./target/goals.ts";
import { reasonOf } from "./target/reason.ts";
import type { LocalGoal, Search, Services, TargetSearch } from "./target/state.ts";
import { newTarget } from "./target/target.ts";
import type { Tasks } from "./task.ts";
import { givesWay, type Work } from "./work.ts";
import { isReady, join } from "./team/teams.ts";

const PAUSE_MS = 60_000;
const LOOK_MS = 60_000;

/** Works until each target is settled or has reached a limit. Resolves to the limit that ended the whole run, if one did. */
export function search(tasks: Tasks, options: SearchOptions, services: Services): Promise<Search["stopped"]> {
  return new Scheduler(tasks, options, services).run();
}

class Scheduler {
  readonly #search: Search;
  readonly #funding: Funding;
  readonly #running = new Map<Work, AbortController>();
  readonly #longPasses = new LongPasses();
  /** The targets whose agenda may have changed. */
  readonly #changed = new Set<TargetSearch>();
  readonly #waiters = new Set<{ target: TargetSearch; condition: () => boolean; resolve: () => void }>();
  /** The targets that wait for a person to resume a goal, and those that wait while another pays for one of theirs. */
  readonly #paused = new Map<TargetSearch, LocalGoal>();
  readonly #blocked = new Set<TargetSearch>();
  #pauseTimer: NodeJS.Timeout | undefined;
  #woken = latch();
  #tasks: "available" | "loading" | "ended" = "available";
  #taken = 0;
  /** The file of the target that was taken last. */
  #taking = "";
  readonly #teams: TargetSearch["team"][] = [];
  #failure: { error: unknown } | null = null;

  constructor(
    private readonly tasks: Tasks,
    options: SearchOptions,
    services: Services,
  ) {
    const graph = new StoredGraph(services.store, (event) => {
      if (event.kind === "proof")
        this.#wakeWhere(({ goals }) => goals.has(event.key) || goals.has(`${event.key} hole`));
      services.onEvent?.(event, graph);
    });
    this.#search = {
      ...services,
      options,
      graph,
      groups: storedGroups(services.store),
      targets: new Set(),
      spent: { calls: 0, dollars: 0 },
      read: new Set(),
      requests: 0,
      unaffordable: 0,
      stopped: null,
      commands: [],
      wake: (target) => this.#wake(target),
      until: (target, condition) =>
        new Promise((resolve) => {
          this.#waiters.add({ target, condition, resolve });
          this.#wake(target);
        }),
      onSlowRequest: () => this.#interruptLongPass(),
    };
    this.#funding = new Funding(this.#search, (work) => this.#await(work));
    services.onCommand((command) => this.#obey(command));
    services.verifier.onChange(() => this.#wakeWhere(({ avoid }) => avoid.size > 0));
    for (const signal of [services.signal, services.deadline]) onAbort(signal, () => this.#wakeWhere(() => true));
  }

  async run(): Promise<Search["stopped"]> {
    const { signal, targets } = this.#search;
    // The policy also goes by the time, while a slow file holds everything else up.
    const ticker = setInterval(() => this.#woken.open(), LOOK_MS);
    try {
      while (!signal.aborted && !this.#failure) {
        this.#woken = latch();
        for (const target of this.#changed) this.#review(target);
        this.#releaseWaiters();
        this.#startEpisodes();
        this.#takeTask();
        this.#startLongPasses();
        this.#endPauses();
        if (targets.size === 0 && this.#tasks === "ended" && !this.#funding.isRating) break;
        await this.#woken.opened;
        // Work that finishes together is reviewed together.
        await setImmediate();
      }
      if (this.#failure) throw this.#failure.error;
      for (const target of targets) this.#finish(target, reasonOf(target, { kind: "stopped" }));
      return this.#search.stopped;
    } finally {
      clearInterval(ticker);
      clearTimeout(this.#pauseTimer);
      for (const { controller } of targets) controller.abort();
    }
  }

  #review(target: TargetSearch): void {
    const { deadline, store, targets } = this.#search;
    this.#changed.delete(target);
    if (!targets.has(target)) return;
    if (deadline.aborted) target.halted ??= { kind: "stopped" };
    store.atomically(() => recordConsequences(target));
    const all = [...this.#running.keys()];
    const isTaken = (local: LocalGoal): boolean => this.#funding.isTaken(local, all);
    const running = all.filter((work) => work.target === target);
    const { due, unwanted, step, isDone, isBlocked, pausedAt } = agendaOf(target, running, isTaken);
    if (isDone) return this.#finish(target, reasonOf(target));
    this.#muster(target.team);

    if (pausedAt) this.#paused.set(target, pausedAt);
    else this.#paused.delete(target);
    if (isBlocked) this.#blocked.add(target);
    else this.#blocked.delete(target);
    const isIdle = !step && due.length + running.length === 0;
    if (isIdle && this.#funding.release(target)) this.#wakeBlocked();
    this.#funding.offer(target, step);

    for (const work of unwanted) this.#running.get(work)!.abort();
    const starting = this.#longPasses.sift(target, due);
    if (starting.length + running.length === 0) target.progress.step = null;
    for (const work of starting) this.#start(work);
    saveFigures(target);
  }

  /** Has a team's members looked at again when it has become ready, or is so no longer. */
  #muster(team: TargetSearch["team"]): void {
    const now = isReady(team, this.#search, this.#tasks === "ended" ? null : this.#taking);
    if (now === team.isReady) return;
    team.isReady = now;
    if (team.subjects.size > 0) for (const member of team.members) this.#wake(member);
  }

  #start(work: Work): void {
    const { target, local, step, kind } = work;
    const controller = controllerBelow(target.controller.signal);
    this.#running.set(work, controller);
    const isShown = kind === "paid" || ((kind === "free" || work.isAwaited) && (!local || isSelected(local)));
    if (step && isShown) target.progress.step = step;
    void work
      .run(controller.signal)
      // A failure such as a full disk ends the search. What throws after a target has ended was only cancelled.
      .catch((error: unknown) => target.controller.signal.aborted || (this.#failure ??= { error }))
      .finally(() => {
        controller.abort();
        this.#running.delete(work);
        this.#wake(target);
        if (kind === "paid") this.#wakeBlocked();
        if (kind === "paid" && !this.#search.signal.aborted) this.#endVainWaits();
        if (target.limit === "budget" || target.limit === "provider") this.#wakeWhere(() => true);
      });
  }

  #startEpisodes(): void {
    for (;;) {
      const work = this.#funding.nextEpisode(
        [...this.#running.keys()],
        this.#tasks === "ended" ? 0 : this.tasks.toCome,
      );
      if (!work) return;
      this.#start(work);
      // Its next step has changed, and so have those of the targets that share its goal.
      this.#wakeWhere(({ goals, team }) => goals.has(work.local!.goal.key) || team === work.target.team);
      this.#changed.add(work.target);
      for (const target of this.#changed) this.#review(target);
    }
  }

  /** Those that give way leave a worker to the model's checks, unless there is only one. */
  #startLongPasses(): void {
    while (this.#tasks === "ended" && this.#hasRoom()) {
      const spare = Math.max(1, this.#search.leanWorkers - 1) - [...this.#running.keys()].filter(givesWay).length;
      const work = this.#longPasses.take(spare > 0);
      if (!work) return;
      this.#start(work);
      this.#review(work.target);
    }
  }

  /** The one that has had the least time frees its worker, if a request may be waiting for one. */
  #interruptLongPass(): void {
    const { requests, leanWorkers } = this.#search;
    const [work, controller] =
      [...this.#running].findLast(([one, { signal }]) => givesWay(one) && !signal.aborted) ?? [];
    if (!work || requests <= leanWorkers) return;
    this.#longPasses.countInterruption(work);
    controller!.abort();
  }

  /** Whether Lean can take on another target. */
  #hasRoom(): boolean {
    const usesLean = [...this.#running.keys()].filter(({ kind, isAwaited }) => kind === "free" || isAwaited);
    return new Set(usesLean.map(({ target }) => target)).size < this.#search.leanSlots;
  }

  #takeTask(): void {
    if (this.#tasks !== "available" || !this.#hasRoom()) return;
    this.#tasks = "loading";
    this.#await(
      this.tasks.next().then(({ done, value }) => {
        this.#tasks = done ? "ended" : "available";
        const isFileOver = done || value.location !== this.#taking;
        if (!done) this.#taking = value.location;
        if (isFileOver) for (const team of this.#teams) if (!team.isReady) this.#muster(team);
        if (done || this.#search.signal.aborted) return;
        const target = newTarget(this.#search, value, this.#taken++);
        join(target, this.#teams);
        this.#search.targets.add(target);
        this.#changed.add(target);
        this.#search.onTarget?.(target);
      }),
    );
  }

  /** Looks again when work that belongs to no target has ended. */
  #await(work: Promise<void>): void {
    void work.catch((error: unknown) => (this.#failure ??= { error })).finally(() => this.#woken.open());
  }

  #obey(command: Command): void {
    const { commands, targets } = this.#search;
    commands.push(command);
    if (command.kind === "budget") {
      this.#search.unaffordable = 0;
      for (const target of targets) if (target.limit === "budget") target.limit = null;
    } else if (this.#taken > 0) {
      clearTimeout(this.#pauseTimer);
      this.#pauseTimer = setTimeout(() => {
        this.#pauseTimer = undefined;
        this.#woken.open();
      }, PAUSE_MS);
    }
    this.#wakeWhere(() => true);
  }

  /** A run with nothing but paused work ends, unless somebody has just steered it and may resume. */
  #endPauses(): void {
    if (this.#pauseTimer || this.#tasks !== "ended" || this.#paused.size === 0) return;
    const waitsForPaused = (target: TargetSearch): boolean => !!target.root && waitsForNeighbours(target.root);
    if (![...this.#search.targets].every((target) => this.#paused.has(target) || waitsForPaused(target))) return;
    for (const [target, { goal }] of this.#paused) {
      this.#finish(target, reasonOf(target, { kind: "paused", name: goal.name }));
    }
  }

  #endVainWaits(): void {
    for (const target of waitingInVain(this.#search)) {
      target.waitsInVain = true;
      this.#wake(target);
    }
  }

  #releaseWaiters(): void {
    for (const waiter of this.#waiters) {
      if (this.#search.targets.has(waiter.target) && !waiter.target.halted && !waiter.condition()) continue;
      this.#waiters.delete(waiter);
      waiter.resolve();
    }
  }

  #finish(target: TargetSearch, reason: string | null): void {
    for (const { episode, local, target: owner } of this.#running.keys()) {
      if (owner === target && episode?.outcome === null)
        closeEpisode(target, episode, isSettled(local!) ? "settled" : "cut");
    }
    for (const held of [this.#search.targets, this.#paused, this.#blocked]) held.delete(target);
    this.#longPasses.forget(target);
    this.#funding.forget(target);
    this.#muster(target.team);
    this.#wakeBlocked();
    target.controller.abort();
    target.progress.step = null;
    saveFigures(target);
    this.#search.verifier.finish(target.task, reason);
  }

  #wake(target: TargetSearch): void {
    this.#changed.add(target);
    this.#woken.open();
  }

  #wakeBlocked(): void {
    for (const target of this.#blocked) this.#wake(target);
  }

  #wakeWhere(isAffected: (target: TargetSearch) => boolean): void {
    for (const target of this.#search.targets) if (isAffected(target)) this.#changed.add(target);
    this.#woken.open();
  }
}
