import { messageOf, UsageError } from "../errors.ts";
import type { Checker, Judge } from "../lean/checker.ts";
import type { Finding } from "../lean/protocol.ts";
import { codeOf } from "../store/faults.ts";
import type { Trial } from "./admit.ts";
import { applyEdits, decode, type Input } from "../files/input.ts";

const SPLICE_SECONDS = 600;
/** A judge may be killed from outside. One that dies this often is being killed by what it reads. */
const MOST_CRASHES = 3;

export interface Bench {
  lean: Checker & Judge;
  allowNative: boolean;
  signal: AbortSignal;
}

/** The input as it is, about which the judge has said nothing. */
export function untried({ bytes }: Input): Trial {
  return { findings: [], edits: [], bytes, faults: [], verdicts: new Map() };
}

/** Splices the findings into the user's bytes, and has the judge read those bytes as Lean will. */
export async function tryOut(input: Input, findings: Finding[], bench: Bench): Promise<Trial> {
  const clash = clashingAnswers(findings);
  if (clash) return { ...untried(input), faults: [clash] };
  for (let crashes = 1; ; crashes++) {
    try {
      return await spliceAndJudge(input, findings, bench);
    } catch (error) {
      if (bench.signal.aborted || error instanceof UsageError) throw error;
      // A fault of the disk is not the finding's, and no other proof would fare better.
      if (/^E[A-Z]+$/.test(codeOf(error)))
        throw new UsageError(`The judge cannot work: ${messageOf(error)}`, { cause: error });
      if (crashes === MOST_CRASHES) return { ...untried(input), faults: [messageOf(error)] };
    }
  }
}

async function spliceAndJudge(input: Input, findings: Finding[], { lean, allowNative, signal }: Bench): Promise<Trial> {
  const { source } = input;
  const spliced = await lean.request("splice", { source, findings }, { seconds: SPLICE_SECONDS, signal });
  if (!spliced.ok) throw new Error(spliced.message);
  const bytes = applyEdits(input.bytes, spliced.result);
  const assumed = findings.flatMap((finding) => finding.assumed);
  const { faults, verdicts } = await lean.judge(source, decode(bytes), { allowNative, assumed, signal });
  const byTarget = new Map(verdicts.map((verdict) => [verdict.target, verdict]));
  return { findings, edits: spliced.result, bytes, faults, verdicts: byTarget };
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
