import { setMaxListeners } from "node:events";
import { resolve } from "node:path";
import { count, dollars, duration } from "../format.ts";
import type { Checker, Judge } from "../lean/checker.ts";
import type { MeteredModel } from "../model/metered-model.ts";
import type { ModelPlan } from "../model/config.ts";
import type { Progress, Result, Stopped, TargetResult } from "../results.ts";
import type { Database } from "../store/database.ts";
import { activities } from "../store/results.ts";
import { type HeldRun, markRun, runTotals } from "../store/runs.ts";
import { leaveUnexplainedOpen, saveFile } from "../store/targets.ts";
import { settle } from "./batch.ts";
import type { Desk } from "./desk.ts";
import { checkerOf, type Loaded } from "./load.ts";
import type { Selection } from "./select.ts";
import { type Settings, timeoutOf } from "../config/settings.ts";
import { Sheet } from "./sheet.ts";
import type { Steering } from "./steering.ts";
import type { Bench } from "./trial.ts";

const TICK_MS = 500;
const TICKS_PER_HEARTBEAT = 4;

export interface RunParts {
  db: Database;
  held: HeldRun;
  settings: Settings;
  models: ModelPlan | null;
  lean: Checker & Judge;
  /** What the search checks with: `lean`, or the workers of a cluster. */
  checker: Checker;
  /** The user's wish to stop. */
  signal: AbortSignal;
  emit: (progress: Progress) => void;
  /** By `performance.now`. */
  startedAt: number;
}

/** One start of a run, from its rows to its result. */
export class Run implements Desk {
  readonly db: Database;
  readonly runId: number;
  readonly settings: Settings;
  readonly bench: Bench;
  readonly #parts: RunParts;
  readonly #failure = new AbortController();
  readonly #deadline = new AbortController();
  /** The deadline ends the search, but what was found by then is still judged. */
  readonly #searchSignal: AbortSignal;

  constructor(parts: RunParts) {
    const { db, held, settings, lean } = parts;
    const signal = AbortSignal.any([parts.signal, this.#failure.signal]);
    this.db = db;
    this.runId = held.id;
    this.settings = settings;
    this.bench = { lean, allowNative: settings.allowNative, signal };
    this.#parts = parts;
    this.#searchSignal = AbortSignal.any([signal, this.#deadline.signal]);
    setMaxListeners(0, signal, this.#searchSignal);
  }

  notice(message: string): void {
    this.#parts.emit({ kind: "notice", message });
  }

  announce(target: TargetResult): void {
    this.#parts.emit({ kind: "target", target });
  }

  /** After an interrupt, what throws is only the work being called off. */
  fail(error: unknown): void {
    if (!this.#parts.signal.aborted) this.#failure.abort(error);
  }

  /** A fault such as a full disk rejects, and leaves the run to be resumed. */
  async carryOut({ files, errors }: Loaded, selection: Selection, steering: Steering): Promise<Result> {
    const { db, runId } = this;
    const sheets = db.transaction(() => {
      for (const { file, message } of errors)
        saveFile(db, { runId, path: file, location: resolve(file), error: message });
      return files.map((file) => new Sheet(file, selection, steering, this));
    })();
    this.#introduce(selection.size, files.length);

    const limit = await this.#work(sheets, selection.size);
    this.#failure.signal.throwIfAborted();
    const stopped = this.#parts.signal.aborted ? "interrupted" : limit;
    leaveUnexplainedOpen(db, runId, "The run was stopped.");
    const seconds = Number(this.#seconds().toFixed(2));
    markRun(db, runId, seconds, stopped);
    const run = { id: runId, stopped, ...runTotals(db, runId), checker: checkerOf(files), seconds };
    return { run, targets: sheets.flatMap((sheet) => sheet.results()), errors };
  }

  #introduce(targets: number, files: number): void {
    const { held, models } = this.#parts;
    const each = duration(timeoutOf(this.settings, models !== null));
    const spent = dollars(runTotals(this.db, held.id).costUsd);
    const name = held.resumed ? `Resuming run ${held.id}, with ${spent} spent` : `Run ${held.id}`;
    this.notice(`${name}: ${count(targets, "target")} in ${count(files, "file")}, up to ${each} each`);
  }

  async #work(sheets: Sheet[], targets: number): Promise<Stopped> {
    const model = await this.#openModel();
    let ticks = 0;
    const ticker = setInterval(() => this.#tick(targets, ticks++ % TICKS_PER_HEARTBEAT === 0), TICK_MS);
    const { deadline } = this.settings;
    const timer = deadline && setTimeout(() => this.#deadline.abort(), Math.max(0, deadline - this.#seconds()) * 1000);
    try {
      const worked = sheets.filter(({ tasks }) => tasks.length > 0);
      const limit = await settle(worked, this, { checker: this.#parts.checker, model, signal: this.#searchSignal });
      if (limit !== "provider" && worked.every((sheet) => sheet.unsettled().length === 0)) return "finished";
      return limit ?? (this.#deadline.signal.aborted ? "deadline" : "finished");
    } catch (error) {
      this.fail(error);
      return "interrupted";
    } finally {
      await model?.close();
      clearInterval(ticker);
      clearTimeout(timer);
      if (model?.failure) this.notice(model.failure);
    }
  }

  async #openModel(): Promise<MeteredModel | null> {
    const { db: database, models: plan } = this.#parts;
    if (!plan) return null;
    // The provider's client is slow to load, and a run with no model has no use for it.
    const { MeteredModel } = await import("../model/metered-model.ts");
    const notify = (line: string): void => this.notice(line);
    return new MeteredModel({ plan, database, runId: this.runId, signal: this.#searchSignal, notify });
  }

  #tick(targets: number, heartbeat: boolean): void {
    const { db, runId } = this;
    try {
      const seconds = this.#seconds();
      if (heartbeat) markRun(db, runId, seconds, null);
      const { costUsd, modelCalls } = runTotals(db, runId);
      this.#parts.emit({ kind: "working", targets, active: activities(db, runId), costUsd, modelCalls, seconds });
    } catch (error) {
      this.fail(error);
    }
  }

  #seconds(): number {
    return this.#parts.held.seconds + (performance.now() - this.#parts.startedAt) / 1000;
  }
}
