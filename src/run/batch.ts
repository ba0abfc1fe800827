/** The files of a run as the search sees them: a supply of targets, and the verdicts on them. */
import { resolve } from "node:path";
import { realPath } from "../real-path.ts";
import type { Finding, Source } from "../lean/protocol.ts";
import type { FileFault } from "../results.ts";
import type { Submission, Task, Tasks, Verifier } from "../search/task.ts";
import { leaveOpen, saveFile } from "../store/targets.ts";
import { stands } from "../verify/admit.ts";
import type { RunContext } from "./context.ts";
import { FileSession } from "./file-session.ts";
import type { ChosenFile, Files } from "./files.ts";
import { writePlan } from "./plans.ts";

export class Batch implements Tasks, Verifier {
  readonly errors: FileFault[] = [];
  readonly #sessions = new Map<Source, FileSession>();
  /** The real paths of the files that have yet to be loaded. */
  readonly #unloaded: Set<string>;
  /** The tasks whose search is over. */
  readonly #finished = new Set<Task>();
  readonly #listeners: (() => void)[] = [];
  readonly #tasks = this.#allTasks();

  constructor(
    private readonly files: Files,
    private readonly run: RunContext,
  ) {
    this.#unloaded = new Set(files.names.map(realPath));
  }

  get sessions(): FileSession[] {
    return [...this.#sessions.values()];
  }

  get expectsNew(): boolean {
    return this.files.expectsNew || this.#handingOver;
  }

  #handingOver = false;

  next(): Promise<IteratorResult<Task>> {
    return this.#tasks.next();
  }

  /** What an earlier run has found goes to the judge meanwhile, and is searched last if it no longer holds. */
  async *#allTasks(): AsyncGenerator<Task> {
    for await (const loaded of this.files.load()) {
      this.#handingOver = true;
      const session = "message" in loaded ? this.#addFault(loaded) : this.#add(loaded);
      this.#changed();
      const tasks = session?.unsettled().filter((task) => !session.wasFound(task)) ?? [];
      for (const { target } of tasks) session!.queue.searching.add(target.name);
      yield* tasks;
      this.#handingOver = false;
    }
    for (const session of this.sessions) {
      await session.recalled;
      const tasks = session.unsettled().filter((task) => session.wasFound(task));
      for (const { target } of tasks) session.queue.searching.add(target.name);
      yield* tasks;
    }
  }

  #addFault(fault: FileFault): null {
    const { db, runId } = this.run;
    saveFile(db, { runId, path: fault.file, location: resolve(fault.file), error: fault.message });
    this.errors.push(fault);
    this.#unloaded.delete(realPath(fault.file));
    return null;
  }

  #add({ file, selection, steering }: ChosenFile): FileSession {
    const session = this.run.db.transaction(
      () => new FileSession(file, selection, steering, this.run, () => this.#changed()),
    )();
    for (const other of this.#sessions.values()) {
      for (const [importer, imported] of [
        [session, other],
        [other, session],
      ] as const) {
        if (!importer.file.environment.importedFiles.includes(imported.file.location)) continue;
        importer.imports.push(imported);
        imported.importers.push(importer);
      }
    }
    for (const imported of session.imports) imported.avoidClashes();
    this.#sessions.set(file.source, session);
    this.#unloaded.delete(file.location);
    return session;
  }

  async submit(task: Task, finding: Finding): Promise<Submission> {
    return (await this.#sessions.get(task.source)!.submit(finding)) ?? { kind: "accepted" };
  }

  statusOf(task: Task, name: string): "proved" | "pending" | "unproved" {
    const own = this.#sessions.get(task.source)!;
    const holder = [own, ...own.imports].find(({ file }) => file.targets.some((target) => target.name === name));
    if (!holder)
      return task.environment.importedFiles.some((file) => this.#unloaded.has(file)) ? "pending" : "unproved";
    if (holder.verdictOn(name)?.status === "proved") return "proved";
    // Only a target above is waited for, so that no two wait for each other.
    const other = holder.unsettled().find(({ target }) => target.name === name);
    return other && !this.#finished.has(other) && (holder !== own || other.target.line < task.target.line)
      ? "pending"
      : "unproved";
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }

  finish(task: Task, reason: string | null): void {
    const { db, settings, emit } = this.run;
    const session = this.#sessions.get(task.source)!;
    this.#finished.add(task);
    session.queue.leave(task.target.name);
    this.#changed();
    if (stands(session.verdictOn(task.target.name))) {
      if (reason) emit({ kind: "notice", message: `${task.target.name}: ${reason}` });
      return;
    }
    const plan = settings.planOnly ? writePlan(task, session.file, this.run) : null;
    leaveOpen(db, task.id, [reason, plan && `The plan is in ${plan}`].filter(Boolean).join(" "));
    session.announce([task]);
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
    await Promise.all(this.sessions.map(close));
  }
}
