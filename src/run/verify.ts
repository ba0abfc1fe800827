import { FileError, UsageError } from "../errors.ts";
import { LocalLean } from "../lean/local.ts";
import type { FileFault, Progress, TargetResult } from "../results.ts";
import { required } from "../files/disk.ts";
import { realPath } from "../real-path.ts";
import { readInput } from "../files/input.ts";
import { readLoadable } from "./load.ts";
import type { Flags } from "../config/flags.ts";
import { matchTargets } from "./select.ts";
import { resolveSettings } from "../config/settings.ts";

export interface VerifyOptions extends Pick<Flags, "allowNative" | "checker" | "theorem"> {
  /** Makes the call reject. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Verification {
  /** Whether the solution proves every target, and nothing else is wrong with it. */
  verified: boolean;
  targets: Pick<
    TargetResult,
    "file" | "name" | "line" | "status" | "reason" | "answer" | "statement" | "axioms" | "warnings"
  >[];
  /** What is wrong with either file as a whole. With any of these, no target counts as settled. */
  errors: FileFault[];
  /** The Lean that judged, and the commit of each dependency. */
  lean: { version: string; dependencies: Record<string, string> } | null;
}

/** Gates all that the file `solution` changes in the file `original`, and judges it. Nothing is stored. */
export async function verify(original: string, solution: string, options: VerifyOptions = {}): Promise<Verification> {
  const { signal = new AbortController().signal, onProgress, ...flags } = options;
  const { allowNative, checker, theorem } = resolveSettings(flags);
  required(original, readInput);
  const { text } = required(solution, readInput).source;
  const lean = new LocalLean({ jobs: 1, checker, notify: (message) => onProgress?.({ kind: "notice", message }) });
  const close = (): void => void lean.close();
  signal.addEventListener("abort", close);
  try {
    signal.throwIfAborted();
    const input = readLoadable(original);
    const { environment, outline, judgement } = await lean.loadAndJudge(input.source, text, { allowNative, signal });
    const file = { ...input, ...outline, name: original, location: realPath(original), environment };
    // Most likely the arguments are swapped, and "every target is proved" would be true of anything.
    if (file.targets.length === 0) throw new FileError("has no sorry, so there is nothing to verify");
    const chosen = theorem.flatMap((query) => {
      const fitting = matchTargets([file], query);
      if (fitting.length === 0) throw new UsageError(`--theorem ${query} fits no target of ${original}.`);
      return fitting;
    });

    const { verdicts } = judgement;
    const isChosen = (name: string): boolean => theorem.length === 0 || chosen.some((target) => target.name === name);
    // A target that was not chosen need not be proved, but it has to stay what it was.
    const altered = verdicts.filter(({ target, isAltered }) => isAltered && !isChosen(target));
    const faults = [...judgement.faults, ...altered.map(({ target }) => `\`${target}\` is left out or changed`)];
    const counted = new Map(faults.length > 0 ? [] : verdicts.map((verdict) => [verdict.target, verdict]));
    const targets = file.targets
      .filter(({ name }) => isChosen(name))
      .map(({ name, line, statement, findings }) => {
        const warnings = findings.map(({ message }) => message);
        const {
          status = "open",
          reason = "the solution is refused",
          answer = null,
          axioms = [],
        } = counted.get(name) ?? {};
        return { file: original, name, line, status, reason, answer, statement, axioms, warnings };
      });
    const { version, dependencies } = file.environment;
    const errors = faults.map((message) => ({ file: solution, message }));
    const verified = targets.every(({ status }) => status === "proved");
    return { verified, targets, errors, lean: { version, dependencies } };
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof FileError)) throw error;
    return { verified: false, targets: [], errors: [{ file: original, message: error.message }], lean: null };
  } finally {
    signal.removeEventListener("abort", close);
    await lean.close();
  }
}
