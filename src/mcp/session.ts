/** One file as an outside agent works on it: a run with no model, whose targets stay open for the agent's checks. */
import { commandLine } from "../config/command.ts";
import type { Settings } from "../config/settings.ts";
import { UsageError } from "../errors.ts";
import type { LocalLean } from "../lean/local.ts";
import type { Progress, TargetResult } from "../results.ts";
import { Files } from "../run/files.ts";
import type { LoadedFile } from "../run/load.ts";
import { Run } from "../run/run.ts";
import { matchTargets } from "../run/select.ts";
import type { TargetSearch } from "../search/target/state.ts";
import { hasUnjudgedProof } from "../search/target/judge.ts";
import { teammatesOf } from "../search/team/teams.ts";
import { latch } from "../signals.ts";
import type { Database } from "../store/database.ts";
import { holdRun } from "../store/runs.ts";

export interface Shared {
  db: Database;
  settings: Settings;
  lean: LocalLean;
  notify: (line: string) => void;
}

export class Session {
  /** The judge's word on each target that has one. */
  readonly results = new Map<string, TargetResult>();
  readonly #targets = new Map<string, TargetSearch>();
  readonly #closing = new AbortController();
  readonly #ended: Promise<unknown>;
  #news = latch();

  static async open(name: string, shared: Shared): Promise<Session> {
    // The agent decides what is tried, and for how long.
    const settings = { ...shared.settings, auto: false, timeout: Infinity, deadline: undefined, tagged: [] };
    const parts = { ...shared, settings, advice: { hints: [], plan: null }, signal: new AbortController().signal };
    const files = new Files([name], { ...parts, onLoaded: () => {} });
    const [chosen] = await files.prepare();
    if (chosen) return new Session(chosen.file, files, parts);
    const { value: fault } = await files.load().next();
    throw new UsageError(`${name} ${fault.message}`);
  }

  private constructor(
    readonly file: LoadedFile,
    files: Files,
    parts: Shared & { signal: AbortSignal },
  ) {
    const { db, lean, notify } = parts;
    const command = commandLine([file.name], {});
    const held = holdRun(db, {
      command,
      signature: `mcp ${file.location}`,
      model: null,
      budgetUsd: 0,
      checker: file.environment.checker,
    });
    const emit = (progress: Progress): void => {
      if (progress.kind === "notice") notify(progress.message);
      if (progress.kind === "target") this.#tell(() => this.results.set(progress.target.name, progress.target));
    };
    const onTarget = (target: TargetSearch): void =>
      this.#tell(() => this.#targets.set(target.task.target.name, target));
    const agent = { onTarget, leaves: this.#closing.signal };
    const run = new Run({
      ...parts,
      held,
      files,
      emit,
      agent,
      checker: lean,
      models: null,
      startedAt: performance.now(),
    });
    this.#ended = run.carryOut().finally(() => (held.release(), this.#closing.abort()));
    this.#ended.catch((error: unknown) => notify(String(error)));
  }

  get isClosed(): boolean {
    return this.#closing.signal.aborted;
  }

  /** The target's search once its free work is done, or its result if it needs no more work. */
  async find(query: string): Promise<TargetSearch | TargetResult> {
    const fitting = matchTargets([this.file], query).filter(({ kind }) => kind !== "answer");
    const [target, ...others] = fitting;
    if (!target || others.length > 0) {
      const names = (target ? fitting : this.file.targets).map(({ name }) => name).join(", ") || "none";
      throw new UsageError(`${query} must name one theorem with a sorry in ${this.file.name}. There are: ${names}.`);
    }
    // A conditional result is followed by a search for a better one.
    const final = (): TargetResult | undefined =>
      [this.results.get(target.name)].find((result) => result?.status !== "conditional");
    while (!final() && !this.#targets.has(target.name) && !this.isClosed)
      await Promise.race([this.#news.opened, this.#ended]);
    const search = this.#targets.get(target.name);
    await search?.search.until(
      search,
      () => search.root !== null && !search.checking.has(search.root) && !hasUnjudgedProof(search.root),
    );
    const found =
      final() ?? (search?.root && !search.controller.signal.aborted ? search : this.results.get(target.name));
    if (!found) throw new UsageError(`The work on ${this.file.name} was stopped. Call again to start it anew.`);
    return found;
  }

  /** The lowest theorem that is still open, which sees most of the file. */
  async lastOpen(): Promise<TargetSearch | TargetResult> {
    const theorems = this.file.targets.filter(({ kind }) => kind !== "answer");
    if (theorems.length === 0) throw new UsageError(`${this.file.name} has no theorem with a sorry in it.`);
    for (const { name } of theorems.toReversed()) {
      const found = await this.find(name);
      if (!("status" in found)) return found;
    }
    return this.find(theorems.at(-1)!.name);
  }

  /** The open targets that code for this one may prove too, once their free work is done. */
  async teammatesOf(target: TargetSearch): Promise<TargetSearch[]> {
    const { subjects } = target.task.target;
    const related = this.file.targets.filter((other) => subjects.length > 0 && other.subjects.length > 0);
    await Promise.allSettled(related.map(({ name }) => this.find(name)));
    return teammatesOf(target);
  }

  /** Proofs that are waiting are still judged and written. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#ended.catch(() => {});
  }

  #tell(change: () => void): void {
    change();
    this.#news.open();
    this.#news = latch();
  }
}
