/** From findings to a judged solved copy. */
import { messageOf, UsageError } from "../errors.ts";
import { applyEdits, decode, type Input } from "../files/input.ts";
import type { Checker, Judge, JudgeOptions } from "../lean/checker.ts";
import type { Edit, Finding, Judgement } from "../lean/protocol.ts";
import { codeOf } from "../store/faults.ts";
import type { Copy } from "./admit.ts";
import { silenced } from "./silence.ts";

const SPLICE_SECONDS = 600;
/** A judge may be killed from outside. One that dies this often, or after so long, is being killed by what it reads. */
const MOST_CRASHES = 3;
const RETRY_WITHIN_MS = 600_000;

export interface CopyOptions extends Pick<JudgeOptions, "allowNative" | "solvedImports" | "inline"> {
  signal: AbortSignal;
  /** Whether a linter is switched off for a warning in our text too, and not only for an error. */
  silencesWarnings?: boolean;
}

/** The input as it is, about which the judge has said nothing. */
export function unsolved({ bytes }: Input): Copy {
  return { findings: [], edits: [], bytes, faults: [], verdicts: new Map() };
}

/** Splices the findings into the user's bytes, and has the judge read those bytes as Lean will. */
export async function judgeCopy(
  lean: Pick<Checker, "request"> & Pick<Judge, "judge">,
  input: Input,
  findings: Finding[],
  options: CopyOptions,
): Promise<Copy> {
  const clash = clashingAnswers(findings);
  if (clash) return { ...unsolved(input), faults: [clash] };
  const { source } = input;
  for (let crashes = 1; ; crashes++) {
    const start = performance.now();
    try {
      const spliced = await lean.request(
        "splice",
        { source, findings },
        { seconds: SPLICE_SECONDS, signal: options.signal, priority: 1 },
      );
      if (!spliced.ok) throw new Error(spliced.message);
      return await judgeEdits(lean, input, findings, spliced.result, options);
    } catch (error) {
      if (options.signal.aborted || error instanceof UsageError) throw error;
      // A fault of the disk is not the finding's, and no other proof would fare better.
      if (/^E[A-Z]+$/.test(codeOf(error)))
        throw new UsageError(`The judge cannot work: ${messageOf(error)}`, { cause: error });
      const isLast = crashes === MOST_CRASHES || performance.now() - start > RETRY_WITHIN_MS;
      if (isLast) return { ...unsolved(input), faults: [messageOf(error)], unjudged: true };
    }
  }
}

/** Judges the input with these edits. If a linter objects, it is switched off there and the judge is asked again. */
export async function judgeEdits(
  lean: Pick<Judge, "judge">,
  input: Input,
  findings: Finding[],
  given: Edit[],
  { silencesWarnings = false, ...options }: CopyOptions,
): Promise<Copy> {
  const assumed = findings.flatMap((finding) => finding.assumed);
  const textWith = (edits: Edit[]): string => decode(applyEdits(input.bytes, edits));
  const judge = (edits: Edit[]): Promise<Judgement> =>
    lean.judge(input.source, textWith(edits), { ...options, assumed });
  const first = await judge(given);
  const edits = silenced(textWith(given), given, first.complaints, silencesWarnings);
  const { faults, verdicts } = edits === given ? first : await judge(edits);
  const byTarget = new Map(verdicts.map((verdict) => [verdict.target, verdict]));
  return { findings, edits, bytes: applyEdits(input.bytes, edits), faults, verdicts: byTarget };
}

function clashingAnswers(findings: Finding[]): string | null {
  const chosen = new Map<string, { value: string; target: string }>();
  for (const { target, answers } of findings) {
    for (const [slot, value] of Object.entries(answers)) {
      const first = chosen.get(slot) ?? { value, target };
      if (first.value !== value) return `it needs the answer ${value}, where ${first.target} has ${first.value}`;
      chosen.set(slot, first);
    }
  }
  return null;
}
