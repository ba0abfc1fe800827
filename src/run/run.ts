/** One start of a run, from its first file to its result. */
import { setMaxListeners } from "node:events";
import { searchTable } from "../config/search.ts";
import { type Settings, timeoutOf } from "../config/settings.ts";
import type { Checker, Judge } from "../lean/checker.ts";
import type { ModelPlan } from "../model/config.ts";
import { cachePath } from "../lean/cache.ts";
import { INDEX_FILE, Library } from "../library/library.ts";
import type { MeteredModel } from "../model/metered-model.ts";
import { checkerRelease } from "../release.ts";
import { withoutRepeats } from "../notices.ts";
import type { Progress, Result, Stopped } from "../results.ts";
import { search } from "../search/scheduler.ts";
import { graceAfter } from "../search/target/clock.ts";
import { controllerBelow, onAbort, unlessAborted } from "../signals.ts";
import { type Database, keepSaved } from "../store/database.ts";
import { claimCommands, type Command, commandsAfter, saveOutcome } from "../store/commands.ts";
import { dollars } from "../format.ts";
import type { Services } from "../search/target/state.ts";
import { activities } from "../store/results.ts";
import { type HeldRun, markRun, reservedUsd, runTotals, setBudget, setChecker, spentBeside } from "../store/runs.ts";
import { searchStore } from "../store/search-store.ts";
import { leaveUnexplainedOpen } from "../store/targets.ts";
import { Batch } from "./batch.ts";
import type { RunContext } from "./context.ts";
import type { Files } from "./files.ts";
import { HEAD_START_SECONDS, type HeadStart, isNews, offTheClock } from "./head-start.ts";
import { checkerOf, type Loader } from "./load.ts";
import { type Home, moveLemmas } from "./theory.ts";

const TICK_MS = 500;
const TICKS_PER_HEARTBEAT = 4;
/** Targets for each local worker, so that one is ready when another is between two requests. */
const TARGETS_PER_WORKER = 2;
const CLUSTER_TARGETS = 256;
const LAST_JUDGEMENT_MS = 3000;

export interface RunParts {
  db: Database;
  held: HeldRun;
  settings: Settings;
  models: ModelPlan | null;
  /** `--budget`, if it was given. A cap that was steered while no run was live cannot raise it. */
  budgetFlag?: number;
  files: Files;
  lean: Loader & Judge & { jobs: number };
  headStart?: HeadStart;
  /** The module that `--lemmas` names. */
  home?: Home;
  /** What the search checks with: `lean`, or the workers of a cluster. */
  checker: Checker;
  /** The user's wish to stop. */
  signal: AbortSignal;
  emit: (progress: Progress) => void;
  /** An outside agent that works on the targets itself, until it leaves. */
  agent?: { onTarget: Services["onTarget"]; leaves: AbortSignal };
  /** By `performance.now`. */
  startedAt: number;
}

export class Run {
  readonly #failure = new AbortController();
  readonly #deadline = new AbortController();
  readonly #stop = new AbortController();
  /** The commands for goals and the caps so far. A run may have several searches, and each hears them all. */
  readonly #commands: Command[] = [];
  #obey: (command: Command) => void = () => {};
  #lastCommand = 0;
  readonly #context: RunContext;
  #batch: Batch;

  constructor(private readonly parts: RunParts) {
    const { db, held, settings, lean, emit, files } = parts;
    claimCommands(db, held.id, parts.models && (parts.budgetFlag ?? Infinity));
    const signal = AbortSignal.any([parts.signal, this.#stop.signal, this.#failure.signal]);
    setMaxListeners(0, signal, this.#deadline.signal);
    // After an interrupt, what throws is only the work being called off.
    const fail = (error: unknown): void => {
      if (!this.#isInterrupted()) this.#failure.abort(error);
    };
    const judging = controllerBelow(this.#failure.signal);
    onAbort(signal, () => void setTimeout(() => judging.abort(), LAST_JUDGEMENT_MS).unref());
    const signals = {
      signal,
      judgeSignal: judging.signal,
      tidySignal: AbortSignal.any([signal, this.#deadline.signal]),
    };
    this.#context = { db, runId: held.id, settings, lean, ...signals, emit, fail };
    if (parts.agent) onAbort(parts.agent.leaves, () => this.#deadline.abort());
    this.#batch = new Batch(files, this.#context);
  }

  /** A fault such as a full disk rejects, and leaves the run to be resumed. */
  async carryOut(): Promise<Result> {
    const { db, held, files, settings } = this.parts;
    const limit = await this.#work();
    this.#failure.signal.throwIfAborted();
    const { sessions, errors } = this.#batch;
    if (settings.tagged.length > 0 && this.#targets() === 0)
      this.#notice(`No target's attributes hold "${settings.tagged.join('" or "')}".`);
    const stopped = this.#isInterrupted() ? "interrupted" : limit;
    const seconds = Number(this.#seconds().toFixed(2));
    const checker = checkerOf(sessions.map(({ file }) => file));
    setChecker(db, held.id, checker);
    leaveUnexplainedOpen(db, held.id, "The run was stopped.");
    markRun(db, held.id, seconds, stopped);
    this.#restore();
    const inOrder = <Item>(items: Item[], nameOf: (item: Item) => string): Item[] =>
      items.toSorted((a, b) => files.names.indexOf(nameOf(a)) - files.names.indexOf(nameOf(b)));
    const totals = runTotals(db, held.id);
    const allRunsUsd = totals.costUsd + spentBeside(db, held.id);
    return {
      run: { id: held.id, stopped, ...totals, allRunsUsd, checker, seconds },
      targets: inOrder(sessions, ({ file }) => file.name).flatMap((session) => session.results()),
      errors: inOrder(errors, ({ file }) => file),
    };
  }

  async #work(): Promise<Stopped> {
    const model = await this.#openModel();
    const library = new Library(cachePath(INDEX_FILE), this.parts.lean, (line) => this.#notice(line));
    let ticks = 0;
    // Automation may go on for hours after the provider has stopped, so the cause is told at once.
    const sayOnce = withoutRepeats((line) => this.#notice(line));
    const tellFailure = (): void => {
      if (model?.failure) sayOnce(model.failure);
    };
    const ticker = setInterval(() => {
      tellFailure();
      this.#tick(ticks++ % TICKS_PER_HEARTBEAT === 0);
    }, TICK_MS);
    const { deadline } = this.parts.settings;
    const timer = deadline && setTimeout(() => this.#deadline.abort(), Math.max(0, deadline - this.#seconds()) * 1000);
    try {
      const searching = this.#searchUntilCurrent(model, library).catch((error: unknown) => {
        this.#context.fail(error);
        return null;
      });
      this.#readCommands();
      const limit = await searching;
      await this.#batch.close();
      if (this.parts.home && !this.#isInterrupted())
        await moveLemmas(this.parts.home, this.#batch.sessions, this.#context);
      if (limit !== "provider" && this.#batch.sessions.every((session) => session.unsettled().length === 0))
        return "finished";
      return limit ?? (this.#deadline.signal.aborted && !this.parts.agent ? "deadline" : "finished");
    } catch (error) {
      this.#context.fail(error);
      return "interrupted";
    } finally {
      library.close();
      await model?.close();
      clearInterval(ticker);
      clearTimeout(timer);
      tellFailure();
    }
  }

  /** The files that changed during a search get another. An agent's session is replaced as a whole instead. */
  async #searchUntilCurrent(model: MeteredModel | null, library: Library): ReturnType<typeof search> {
    if (this.parts.headStart) await this.#takeHeadStart(this.parts.headStart, library);
    let limit: Awaited<ReturnType<typeof search>> = null;
    for (;;) {
      limit = (await this.#search(model, library)) ?? limit;
      if (this.parts.agent || this.#context.signal.aborted) return limit;
      const hasMore = await this.#batch.refresh();
      if (!hasMore || this.#deadline.signal.aborted) return limit;
    }
  }

  /** Ends when the whole checker is built. What it has proved is then judged again, as in a resumed run. */
  async #takeHeadStart({ core, files, build }: HeadStart, library: Library): Promise<void> {
    const { db, emit } = this.parts;
    const { signal } = this.#context;
    const over = controllerBelow(signal);
    const building = unlessAborted(build(), signal)
      .catch(this.#context.fail)
      .finally(() => over.abort());
    const later = this.#batch;
    this.#batch = new Batch(files, {
      ...this.#context,
      lean: core,
      signal: over.signal,
      emit: (progress) => isNews(progress) && emit(progress),
    });
    const services = {
      store: offTheClock(searchStore(db)),
      checker: core,
      leanSlots: TARGETS_PER_WORKER,
      signal: over.signal,
    };
    await this.#search(null, library, services, HEAD_START_SECONDS);
    await this.#batch.close();
    await core.close();
    await building;
    if (!signal.aborted) this.#batch = later;
  }

  #search(
    model: MeteredModel | null,
    library: Library,
    instead: Partial<Services> = {},
    timeoutSeconds = timeoutOf(this.parts.settings, model !== null),
  ): ReturnType<typeof search> {
    const { db, held, settings, models, lean, checker } = this.parts;
    const { strategy, auto, allowNative, planOnly, search: table = searchTable.parse({}) } = settings;
    const options = { ...table, strategy, auto, allowNative, planOnly, timeoutSeconds };
    return search(this.#batch, options, {
      store: searchStore(db),
      checker: this.#batch.watching(checker),
      library,
      model,
      runId: held.id,
      verifier: this.#batch,
      leanSlots: checker === lean ? lean.jobs * TARGETS_PER_WORKER : CLUSTER_TARGETS,
      leanWorkers: lean.jobs,
      caps: { dollars: models?.targetBudget ?? Infinity, calls: models?.maxCalls ?? Infinity },
      release: checkerRelease(),
      now: Date.now,
      random: Math.random,
      signal: this.#context.signal,
      deadline: this.#deadline.signal,
      onCommand: (listener) => {
        this.#obey = listener;
        for (const command of this.#commands) listener(command);
      },
      notify: (line) => this.#notice(line),
      onTarget: this.parts.agent?.onTarget,
      ...instead,
    });
  }

  async #openModel(): Promise<MeteredModel | null> {
    const { db: database, models: plan, held } = this.parts;
    if (!plan) return null;
    // The providers' clients are slow to load, and a run with no model has no use for them.
    const { MeteredModel } = await import("../model/metered-model.ts");
    // The search sends no call after the deadline. Those in flight are paid for, and get time to finish.
    const overdue = new AbortController();
    const grace = graceAfter(this.parts.settings.deadline ?? 0);
    onAbort(this.#deadline.signal, () => void setTimeout(() => overdue.abort(), grace * 1000).unref());
    const signal = AbortSignal.any([this.#context.signal, overdue.signal]);
    setMaxListeners(0, signal);
    return new MeteredModel({ plan, database, runId: held.id, signal, notify: (line) => this.#notice(line) });
  }

  #tick(heartbeat: boolean): void {
    const { db, held, emit } = this.parts;
    try {
      const seconds = this.#seconds();
      this.#readCommands();
      if (heartbeat) this.#restore();
      if (heartbeat) markRun(db, held.id, seconds, null);
      const { costUsd, modelCalls, unpricedCalls } = runTotals(db, held.id);
      emit({
        kind: "working",
        targets: this.#targets(),
        active: activities(db, held.id),
        costUsd,
        reservedUsd: reservedUsd(db, held.id),
        modelCalls,
        unpricedCalls,
        seconds,
      });
    } catch (error) {
      this.#context.fail(error);
    }
  }

  #readCommands(): void {
    const { db, held, models } = this.parts;
    for (const command of commandsAfter(db, this.#lastCommand)) {
      const { id, kind, runId, text, outcome } = command;
      this.#lastCommand = id;
      if ((kind === "stop" || kind === "budget") && (runId !== held.id || outcome !== null)) continue;
      if (kind === "stop") {
        saveOutcome(db, id, "obeyed");
        this.#stop.abort();
      } else if (kind === "budget" && models) {
        setBudget(db, held.id, (models.budget = Number(text)));
        this.#notice(`The cap is now ${dollars(models.budget)}, as it was steered.`);
      }
      this.#commands.push(command);
      this.#obey(command);
    }
  }

  #isInterrupted(): boolean {
    return this.parts.signal.aborted || this.#stop.signal.aborted;
  }

  /** Writes the store and the solved copies again if they have been deleted. */
  #restore(): void {
    if (keepSaved(this.parts.db, (line) => this.#notice(line))) this.parts.held.relock();
    for (const { output } of this.#batch.sessions) output.copy.restore();
  }

  #targets(): number {
    return this.#batch.sessions.reduce((sum, { tasks }) => sum + tasks.length, 0);
  }

  #notice(message: string): void {
    this.parts.emit({ kind: "notice", message });
  }

  #seconds(): number {
    return this.parts.held.seconds + (performance.now() - this.parts.startedAt) / 1000;
  }
}
