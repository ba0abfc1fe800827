/** The files of a run as the search sees them: a supply of targets, and the verdicts on them. */
import { resolve } from "node:path";
import { FileError } from "../errors.ts";
import { realPath } from "../real-path.ts";
import type { Checker } from "../lean/checker.ts";
import type { Finding, Source } from "../lean/protocol.ts";
import type { FileFault } from "../results.ts";
import type { Submission, Task, Tasks, Verifier } from "../search/task.ts";
import { leaveOpen, saveFile } from "../store/targets.ts";
import { stands } from "../verify/admit.ts";
import type { RunContext } from "./context.ts";
import { FileSession, OUTDATED } from "./file-session.ts";
import type { ChosenFile, Files } from "./files.ts";
import { writePlan } from "./plans.ts";
import { reload } from "./reload.ts";

export class Batch implements Tasks, Verifier {
  /** Both by the file's real path. */
  readonly #faults = new Map<string, FileFault>();
  readonly #sessions = new Map<string, FileSession>();
  /** The outdated sessions that are being replaced. */
  readonly #reloading = new Map<FileSession, Promise<void>>();
  /** The reasons that are still being written for targets that were left open. */
  readonly #explaining: Promise<void>[] = [];
  /** The real paths of the files that have yet to be loaded. */
  readonly #unloaded: Set<string>;
  /** The tasks whose search is over. */
  readonly #finished = new Set<Task>();
  readonly #listeners: (() => void)[] = [];
  #tasks: AsyncIterator<Task> | Iterator<Task> = this.#allTasks();

  constructor(
    private readonly files: Files,
    private readonly run: RunContext,
  ) {
    this.#unloaded = new Set(files.names.map(realPath));
  }

  get sessions(): FileSession[] {
    return [...this.#sessions.values()];
  }

  get errors(): FileFault[] {
    return [...this.#faults.values()];
  }

  /** A file that is not loaded is taken to have as many as the others. */
  get toCome(): number {
    return this.#handingOver + Math.ceil(this.files.toCome * Math.max(1, this.#handed / (this.#sessions.size || 1)));
  }

  /** The tasks of the latest file that the search has yet to take, and those of all files so far. */
  #handingOver = 0;
  #handed = 0;

  async next(): Promise<IteratorResult<Task>> {
    return this.#tasks.next();
  }

  /** What an earlier run has found goes to the judge meanwhile, and is searched last if it no longer holds. */
  async *#allTasks(): AsyncGenerator<Task> {
    for await (const loaded of this.files.load()) {
      const session = "message" in loaded ? this.#addFault(loaded) : this.#add(loaded);
      this.#changed();
      const tasks = session?.unsettled().filter((task) => !session.wasFound(task)) ?? [];
      for (const { target } of tasks) session!.queue.searching.add(target.name);
      this.#handingOver = tasks.length;
      this.#handed += tasks.length;
      for (const task of tasks) {
        yield task;
        this.#handingOver--;
      }
    }
    for (const session of this.sessions.filter(({ isReloaded }) => !isReloaded)) {
      await session.recalled;
      const tasks = session.unsettled().filter((task) => session.wasFound(task));
      for (const { target } of tasks) session.queue.searching.add(target.name);
      yield* tasks;
    }
  }

  #addFault(fault: FileFault): null {
    const { db, runId } = this.run;
    saveFile(db, { runId, path: fault.file, location: resolve(fault.file), error: fault.message });
    this.#faults.set(realPath(fault.file), fault);
    this.#unloaded.delete(realPath(fault.file));
    return null;
  }

  #add(chosen: ChosenFile, earlier?: FileSession): FileSession {
    const { location } = chosen.file;
    const session = this.run.db.transaction(() => new FileSession(chosen, this.run, () => this.#changed(), earlier))();
    this.#sessions.delete(location);
    for (const other of this.#sessions.values()) {
      other.imports = other.imports.filter((one) => one !== earlier);
      other.importers = other.importers.filter((one) => one !== earlier);
      for (const [importer, imported] of [
        [session, other],
        [other, session],
      ] as const) {
        if (!importer.file.environment.importedFiles.includes(imported.file.location)) continue;
        importer.imports.push(imported);
        imported.importers.push(importer);
      }
    }
    this.#sessions.set(location, session);
    this.#faults.delete(location);
    this.#unloaded.delete(location);
    return session;
  }

  /** A file's session for what is on disk now. Null if the file no longer loads. */
  async #current(location: string): Promise<FileSession | null> {
    const session = this.#sessions.get(location)!;
    if (!session.isOutdated()) return session;
    const reloading = this.#reloading.get(session) ?? this.#reload(session);
    this.#reloading.set(session, reloading);
    await reloading.finally(() => this.#reloading.delete(session));
    const next = this.#sessions.get(location)!;
    return next === session ? null : next;
  }

  async #reload(old: FileSession): Promise<void> {
    const { name, location } = old.file;
    old.retire();
    try {
      const session = this.#add(await reload(old, this.run), old);
      this.run.emit({ kind: "notice", message: `${name}, or what it imports, has changed. It is loaded again.` });
      await session.recalled;
    } catch (error) {
      if (this.run.signal.aborted) return;
      if (!(error instanceof FileError)) throw error;
      this.#faults.set(location, { file: name, message: error.message });
    }
    this.#changed();
  }

  /** `checker`, but that a proof is checked against the imports as they are on disk. */
  watching(checker: Checker): Checker {
    return {
      environment: (source) => checker.environment(source),
      close: () => checker.close(),
      request: async (method, params, options) => {
        const location = method === "check" && realPath(params.source.path);
        if (location && this.#sessions.has(location)) await this.#current(location);
        return checker.request(method, params, options);
      },
    };
  }

  /** Loads the files again that have changed. Gives whether there are targets now that no search has had. */
  async refresh(): Promise<boolean> {
    for (const { file } of this.sessions) await this.#current(file.location);
    const current = this.sessions.filter((session) => !session.isOutdated());
    const tasks = current.flatMap((session) => session.unsettled()).filter((task) => !this.#finished.has(task));
    this.#tasks = tasks.values();
    return tasks.length > 0;
  }

  /** A finding for a file that has changed is judged against the file as it is. If it fails there, it was not wrong. */
  async submit(task: Task, finding: Finding): Promise<Submission> {
    const session = await this.#current(task.location);
    if (!session?.tasks.some(({ id }) => id === task.id)) return { kind: "no-verdict", reason: OUTDATED };
    const refusal = await session.submit(finding);
    if (!refusal) return { kind: "accepted" };
    if (session.isOutdated()) return this.submit(task, finding);
    return session.tasks.includes(task) ? refusal : { kind: "no-verdict", reason: OUTDATED };
  }

  statusOf(task: Task, name: string): "proved" | "pending" | "unproved" {
    const own = this.#sessions.get(task.location)!;
    const holder = [own, ...own.imports].find(({ file }) => file.targets.some((target) => target.name === name));
    if (!holder)
      return task.environment.importedFiles.some((file) => this.#unloaded.has(file)) ? "pending" : "unproved";
    if (holder.verdictOn(name)?.status === "proved") return "proved";
    // Only a target above is waited for, so that no two wait for each other.
    const other = holder.unsettled().find(({ target }) => target.name === name);
    // The tasks of a file that was loaded again come only after this search.
    const isComing = other && !this.#finished.has(other) && !holder.isReloaded;
    return isComing && (holder !== own || other.target.line < task.target.line) ? "pending" : "unproved";
  }

  sourceOf({ id, location }: Task): Source | null {
    return this.#sessions.get(location)!.tasks.find((task) => task.id === id)?.source ?? null;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }

  finish(task: Task, reason: string | null): void {
    const { db, settings, emit, fail } = this.run;
    const session = this.#sessions.get(task.location)!;
    this.#finished.add(task);
    session.queue.leave(task.target.name);
    this.#changed();
    if (!session.tasks.includes(task)) return;
    if (stands(session.verdictOn(task.target.name))) {
      if (reason) emit({ kind: "notice", message: `${task.target.name}: ${reason}` });
      return;
    }
    const plan = settings.planOnly ? writePlan(task, session.file, this.run) : null;
    const explain = (advice: string | null): void =>
      leaveOpen(db, task.id, [advice, reason, plan && `The plan is in ${plan}`].filter(Boolean).join(" "));
    explain(null);
    const advising = session.adviceFromBelow(task).then((advice) => {
      if (advice) explain(advice);
      session.announce([task]);
    });
    this.#explaining.push(advising.catch(fail));
  }

  /** A file closes after those that it imports, whose last proofs may settle more of its targets. */
  async close(): Promise<void> {
    const closed = new Map<FileSession, Promise<void>>();
    const close = (session: FileSession): Promise<void> => {
      if (!closed.has(session))
        closed.set(
          session,
          Promise.all(session.imports.map(close)).then(() => session.close()),
        );
      return closed.get(session)!;
    };
    await Promise.all([...this.sessions.map(close), ...this.#explaining]);
    for (const session of this.sessions) if (session.isOutdated()) session.retire();
  }
}
