import { setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import { FileError, messageOf } from "../errors.ts";
import { hashOf } from "./cache.ts";
import type { Checker, Environment, Judge, JudgeOptions, Outcome, RequestOptions } from "./checker.ts";
import type { Imports, LeanFile } from "./project/context.ts";
import type { Host } from "./host.ts";
import { Judges, type Outline } from "./judge/judges.ts";
import { defaultJobs, planMemory, READING_ONCE } from "./pool/memory.ts";
import { SOURCES } from "./toolchain/modules.ts";
import type { Lake } from "./project/lake.ts";
import { commitsOf } from "./project/project.ts";
import type { Judgement, Methods, Place, Source } from "./protocol.ts";
import { Requests } from "./pool/requests.ts";
import type { Survey } from "./project/survey.ts";
import { Workspace } from "./project/workspace.ts";

export interface LocalOptions {
  /** Lean workers. By default as many as cores and free memory allow. */
  jobs?: number;
  /** `core` leaves out every optional module. */
  checker?: "auto" | "core";
  notify?: Host["notify"];
  /** The memory that one request may take, in bytes. */
  memory?: number;
  /** Files are only asked for their targets, and once, so the workers skim them and keep nothing. */
  onlyLists?: boolean;
  /** The folder of our Lean code. */
  sources?: string;
}

const PROGRESS_SECONDS = 15;

/** Lean on this machine. Nothing is looked for, installed or started until a source needs it. */
export class LocalLean implements Checker, Judge {
  readonly jobs: number;
  readonly #closing = new AbortController();
  readonly #onlyLists?: boolean;
  readonly #host: Host;
  readonly #workspace: Workspace;
  readonly #requests: Requests;
  readonly #judges: Judges;
  readonly #methods = new Map<Imports, Promise<string[]>>();
  readonly #environments = new Map<Imports, Omit<Environment, "methods">>();

  constructor(options: LocalOptions = {}) {
    const { jobs = defaultJobs(), checker, notify = () => {}, memory, onlyLists, sources = SOURCES } = options;
    setMaxListeners(0, this.#closing.signal);
    this.jobs = jobs;
    this.#onlyLists = onlyLists;
    this.#host = { notify, signal: this.#closing.signal };
    this.#workspace = new Workspace(sources, checker === "core", this.#host);
    const { workers, judges } = planMemory(jobs);
    this.#requests = new Requests({ ...workers, ...(onlyLists && READING_ONCE), bytes: memory ?? workers.bytes });
    this.#judges = new Judges(judges, this.#closing.signal);
  }

  /** Starts no Lean, and builds nothing. */
  survey(source: Source): Promise<Survey> {
    return this.#workspace.survey(source);
  }

  async environment(source: Source): Promise<Environment> {
    const file = await this.#workspace.load(
      source,
      (likely, outdated) => void this.#boot(likely, outdated).catch(() => {}),
    );
    const [methods, environment] = await Promise.all([this.#boot(file), this.#describe(file.imports)]);
    return { ...environment, methods };
  }

  async request<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]["params"],
    options: RequestOptions = {},
  ): Promise<Outcome<Methods[Method]["result"]>> {
    const { source, target, answers } = params as Partial<Place> & { source: Source };
    const spot = { file: await this.#workspace.open(source), target, answers, isSkimmed: this.#onlyLists };
    return this.#requests.send(spot, method, params, options);
  }

  async judge(original: Source, solution: string, options: JudgeOptions = {}): Promise<Judgement> {
    const file = await this.#workspace.open(original);
    return this.#judges.judge(file, solution, options);
  }

  async brokenImporter(file: Source, copies: Source[]): Promise<string | null> {
    return this.#judges.brokenImporter(await this.#workspace.open(file), copies);
  }

  /** Why one of the `inlined` texts does not state these theorems as `original` and its project do. */
  async inlinedFault(original: Source, inlined: Source[], theorems: string[]): Promise<string | null> {
    const files = await Promise.all(inlined.map((source) => this.#workspace.open(source)));
    return this.#judges.inlinedFault(await this.#workspace.open(original), files, theorems);
  }

  /** The Lake project of the file at `path`. */
  projectOf(path: string): Promise<Lake | null> {
    return this.#workspace.lakeOf(path);
  }

  /** Whether our Lean code is built with the toolchain of the file at `path`. */
  isBuilt(path: string): Promise<boolean> {
    return this.#workspace.isBuilt(path);
  }

  async buildFor(path: string): Promise<void> {
    await this.#workspace.buildFor(path);
  }

  /** Loads and judges one file with the judge's processes alone. With no server, there are no optional methods. */
  async loadAndJudge(
    original: Source,
    solution: string,
    options: JudgeOptions = {},
  ): Promise<{ environment: Environment; outline: Outline; judgement: Judgement }> {
    let preloading: Promise<void> | undefined;
    const file = await this.#workspace.load(original, (likely, outdated) => {
      preloading = this.#judges.preload(likely, outdated);
    });
    const environment = { ...(await this.#describe(file.imports)), methods: [] };
    let outline!: Outline;
    await preloading;
    const judgement = await this.#judges.judge(file, solution, { ...options, onOutline: (found) => (outline = found) });
    return { environment, outline, judgement };
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error("Lean was shut down."));
    await Promise.all([this.#requests.close(), this.#judges.close()]);
  }

  /** Yields first, so that a worker that has just been granted starts before the sources are read. */
  async #describe(imports: Imports): Promise<Omit<Environment, "methods">> {
    await setImmediate();
    const { build, lake, snapshot } = imports;
    const { version, commit } = build.toolchain;
    const dependencies = commitsOf(lake?.dependencies ?? []);
    const known = this.#environments.get(imports) ?? {
      version,
      fingerprint: hashOf(version, commit, dependencies),
      dependencies,
      imports: hashOf(snapshot.modules.map(({ hash }) => hash)),
      importedFiles: snapshot.modules.filter(({ dependency }) => !dependency).map(({ path }) => path),
      isOutdated: (solved) => snapshot.isOutdated(solved),
      checker: build.checker,
    };
    this.#environments.set(imports, known);
    return known;
  }

  #boot(file: LeanFile, outdated?: AbortSignal): Promise<string[]> {
    const methods = this.#methods.get(file.imports) ?? this.#bootAloud(file, outdated);
    this.#methods.set(file.imports, methods);
    return methods;
  }

  /** Cold imports of Mathlib take minutes, so the user hears of them. */
  async #bootAloud(file: LeanFile, outdated?: AbortSignal): Promise<string[]> {
    const names = file.imports.header.imports.map(({ module }) => module);
    let seconds = 0;
    const progress = setInterval(() => {
      seconds += PROGRESS_SECONDS;
      this.#host.notify(`Loading the imports (${names.join(", ") || "Init"}): ${seconds} s so far.`);
    }, PROGRESS_SECONDS * 1000);
    try {
      return await this.#requests.boot({ file }, outdated);
    } catch (error) {
      throw new FileError(`The imports cannot be loaded. ${messageOf(error)}`, { cause: error });
    } finally {
      clearInterval(progress);
    }
  }
}
