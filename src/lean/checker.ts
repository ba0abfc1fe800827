import type { Judgement, Methods, Source } from "./protocol.ts";

/** The Lean that a file is checked with. */
export interface Environment {
  version: string;
  /** A hash of the toolchain and the dependencies. */
  fingerprint: string;
  /** The commit of each Lake dependency. */
  dependencies: Record<string, string>;
  /** A hash of all that the file imports, directly or not, from its project and from dependencies required by path. */
  imports: string;
  /** The real paths of the project's own files among those, each after the files that it imports. */
  importedFiles: string[];
  /** Whether the imports or the project's settings have changed on disk, but for the files that were `solved` in place. */
  isOutdated: (solved?: string[]) => boolean;
  /** The optional methods that this toolchain's server has. */
  methods: string[];
  checker: "full" | "partial" | "core";
}

export interface RequestOptions {
  /** The limit on working time. Queueing, imports and loading the file do not count. */
  seconds?: number;
  signal?: AbortSignal;
  /** Higher goes first. */
  priority?: number;
}

export type Outcome<Result> = { seconds: number; remote: boolean } & (
  { ok: true; result: Result } | { ok: false; cause: "time" | "memory" | "crash" | "cancelled"; message: string }
);

/** Lean as the rest of the program sees it, on this machine or on others. */
export interface Checker {
  /** Later requests about the source get the imports as they are now. Throws if the file's toolchain or imports cannot be had. */
  environment(source: Source): Promise<Environment>;
  request<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]["params"],
    options?: RequestOptions,
  ): Promise<Outcome<Methods[Method]["result"]>>;
  close(): Promise<void>;
}

export interface JudgeOptions {
  allowNative?: boolean;
  /** Lemmas of the solution that may keep their `sorry`. */
  assumed?: string[];
  /** Files among `importedFiles`, each with the text of its judged solved copy. The solution is compiled against these. */
  solvedImports?: Source[];
  /**
   * For a solution that also imports a module of lemmas, which is among `solvedImports` and has been judged as a solution of
   * its own earlier text: the same solution with those lemmas inside it, from which the statements are taken.
   */
  inline?: string;
  signal?: AbortSignal;
}

/** The only part that may say "proved". It always runs on this machine. */
export interface Judge {
  /** Throws when it reaches no verdict: on a crash, a time-out or an abort. */
  judge(original: Source, solution: string, options?: JudgeOptions): Promise<Judgement>;
  /** The error in a module of the project that would no longer compile once `copies` are written. `file` is any of its files. */
  brokenImporter(file: Source, copies: Source[]): Promise<string | null>;
}
