import { setMaxListeners } from "node:events";
import PQueue from "p-queue";
import { FileError } from "../errors.ts";
import type { Checker, Environment } from "../lean/checker.ts";
import type { LocalLean } from "../lean/local.ts";
import type { Layout, Target } from "../lean/protocol.ts";
import type { FileFault } from "../results.ts";
import { realPath } from "../real-path.ts";
import { type Input, readInput } from "../files/input.ts";

const MAX_HOLES = 10_000;
/** For finding the targets. Elaborating the file comes first, under the worker's own limit on loading. */
const LOAD_SECONDS = 1800;

export type Loader = Checker & Pick<LocalLean, "survey">;

export interface LoadedFile extends Input {
  /** As the user named it. */
  name: string;
  /** Its real path, by which later runs know it. */
  location: string;
  /** Stands for its text, Lean, its imports and its options, as they were loaded. */
  digest: string;
  /** The paths of the editable files among those. */
  restsOn: string[];
  /** When its text was read, by `Date.now`. */
  readAt: number;
  environment: Environment;
  targets: Target[];
  tactics: string[];
  layout: Layout;
}

export interface Loaded {
  files: LoadedFile[];
  errors: FileFault[];
}

/** A file that cannot be loaded does not stop the others. After an abort, the files loaded so far come back. */
export async function loadFiles(
  names: string[],
  checker: Loader,
  signal: AbortSignal,
  onLoaded: (done: number) => void = () => {},
): Promise<Loaded> {
  setMaxListeners(0, signal);
  const queue = new PQueue({ concurrency: 8 });
  let done = 0;
  const load = async (name: string): Promise<LoadedFile | FileFault | null> => {
    try {
      return await queue.add(() => loadFile(name, checker, signal), { signal });
    } catch (error) {
      if (signal.aborted) return null;
      if (error instanceof FileError) return { file: name, message: error.message };
      throw error;
    } finally {
      onLoaded(++done);
    }
  };
  const outcomes = (await Promise.all(names.map(load))).filter((outcome) => outcome !== null);
  return {
    files: outcomes.filter((outcome) => "targets" in outcome),
    errors: outcomes.filter((outcome) => "message" in outcome),
  };
}

export async function loadFile(name: string, checker: Loader, signal: AbortSignal, input?: Input): Promise<LoadedFile> {
  const readAt = Date.now();
  const { bytes, source } = input ?? readLoadable(name);
  const environment = await checker.environment(source);
  const { digest, restsOn } = await checker.survey(source);
  const outcome = await checker.request("load", { source }, { seconds: LOAD_SECONDS, signal });
  if (!outcome.ok) throw new FileError(`Lean could not load it: ${outcome.message}`);
  return { name, location: realPath(name), bytes, source, digest, restsOn, readAt, environment, ...outcome.result };
}

/** Throws for a file that is not worth starting Lean on. */
export function readLoadable(name: string): Input {
  const input = readInput(name);
  // Counted in the text, since Lean would take minutes to find that many.
  const holes = input.source.text.match(/\b(?:sorry|admit)\b/g)?.length ?? 0;
  if (holes > MAX_HOLES) throw new FileError(`has ${holes} sorrys, and the limit is ${MAX_HOLES} a file: split it`);
  return input;
}

/** The least that any of the files is checked with. */
export function checkerOf(files: LoadedFile[]): Environment["checker"] {
  const used = new Set(files.map(({ environment }) => environment.checker));
  return (["core", "partial"] as const).find((checker) => used.has(checker)) ?? "full";
}

/** A file that was solved in place holds its disproofs, beside targets that keep their `sorry`. */
export function holdsDisproofs({ source }: Input): boolean {
  return source.text.includes(".disproof");
}
