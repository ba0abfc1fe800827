import { setMaxListeners } from "node:events";
import PQueue from "p-queue";
import { FileError, messageOf } from "../errors.ts";
import { hashOf } from "./cache.ts";
import type { Checker, Environment, Judge, JudgeOptions, Outcome, RequestOptions } from "./checker.ts";
import type { Imports, LeanFile } from "./project/context.ts";
import type { Host } from "./host.ts";
import { judge } from "./judge.ts";
import { defaultJobs } from "./pool/memory.ts";
import { SOURCES } from "./toolchain/modules.ts";
import { commitsOf } from "./project/project.ts";
import type { Judgement, Methods, Place, Source } from "./protocol.ts";
import { Requests } from "./pool/requests.ts";
import { Workspace } from "./project/workspace.ts";

export interface LocalOptions {
  /** Lean workers. By default as many as cores and free memory allow. */
  jobs?: number;
  /** `core` leaves out every optional module. */
  checker?: "auto" | "core";
  notify?: Host["notify"];
  /** The memory that one request may take, in bytes. */
  memory?: number;
  /** The folder of our Lean code. */
  sources?: string;
}

const PROGRESS_SECONDS = 15;

/** Lean on this machine. Nothing is looked for, installed or started until a source needs it. */
export class LocalLean implements Checker, Judge {
  readonly jobs: number;
  readonly #closing = new AbortController();
  readonly #host: Host;
  readonly #workspace: Workspace;
  readonly #requests: Requests;
  readonly #judges: PQueue;
  readonly #methods = new Map<Imports, Promise<string[]>>();

  constructor({ jobs = defaultJobs(), checker, notify = () => {}, memory, sources = SOURCES }: LocalOptions = {}) {
    setMaxListeners(0, this.#closing.signal);
    this.jobs = jobs;
    this.#host = { notify, signal: this.#closing.signal };
    this.#workspace = new Workspace(sources, checker === "core", this.#host);
    this.#requests = new Requests(jobs, memory);
    this.#judges = new PQueue({ concurrency: jobs });
  }

  async environment(source: Source): Promise<Environment> {
    const file = await this.#workspace.open(source);
    const { build, lake } = file.imports;
    const methods = this.#methods.get(file.imports) ?? this.#boot(file);
    this.#methods.set(file.imports, methods);
    const dependencies = commitsOf(lake?.dependencies ?? []);
    const { version, commit } = build.toolchain;
    const fingerprint = hashOf(version, commit, dependencies);
    const modules = lake?.editableImports(file.imports.header) ?? [];
    const imports = hashOf(modules.map(({ hash }) => hash));
    const importedFiles = modules.filter(({ isOwn }) => isOwn).map(({ path }) => path);
    return {
      version,
      fingerprint,
      dependencies,
      imports,
      importedFiles,
      methods: await methods,
      checker: build.checker,
    };
  }

  async request<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]["params"],
    options: RequestOptions = {},
  ): Promise<Outcome<Methods[Method]["result"]>> {
    const { source, target, answers } = params as Partial<Place> & { source: Source };
    return this.#requests.send({ file: await this.#workspace.open(source), target, answers }, method, params, options);
  }

  async judge(original: Source, solution: string, options: JudgeOptions = {}): Promise<Judgement> {
    const file = await this.#workspace.open(original);
    const signal = AbortSignal.any([this.#closing.signal, ...(options.signal ? [options.signal] : [])]);
    return this.#judges.add(() => judge(file, solution, { ...options, signal }));
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error("Lean was shut down."));
    await Promise.all([this.#requests.close(), this.#judges.onIdle()]);
  }

  /** Cold imports of Mathlib take minutes, so the user hears of them. */
  async #boot(file: LeanFile): Promise<string[]> {
    const names = file.imports.header.imports.map(({ module }) => module);
    let seconds = 0;
    const progress = setInterval(() => {
      seconds += PROGRESS_SECONDS;
      this.#host.notify(`Loading the imports (${names.join(", ") || "Init"}): ${seconds} s so far.`);
    }, PROGRESS_SECONDS * 1000);
    try {
      return await this.#requests.boot({ file });
    } catch (error) {
      throw new FileError(`The imports cannot be loaded. ${messageOf(error)}`, { cause: error });
    } finally {
      clearInterval(progress);
    }
  }
}
