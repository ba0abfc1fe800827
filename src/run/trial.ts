import { messageOf, UsageError } from "../errors.ts";
import type { Checker, Judge } from "../lean/checker.ts";
import type { Finding } from "../lean/protocol.ts";
import type { Trial } from "./admit.ts";
import { applyEdits, decode, type Input } from "./input.ts";

const SPLICE_SECONDS = 600;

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
  const { lean, allowNative, signal } = bench;
  const { source } = input;
  const spoilt = (fault: string): Trial => ({ ...untried(input), faults: [fault] });
  const clash = clashingAnswers(findings);
  if (clash) return spoilt(clash);

  try {
    const spliced = await lean.request("splice", { source, findings }, { seconds: SPLICE_SECONDS, signal });
    if (!spliced.ok) throw new Error(spliced.message);
    const bytes = applyEdits(input.bytes, spliced.result);
    const assumed = findings.flatMap((finding) => finding.assumed);
    const { faults, verdicts } = await lean.judge(source, decode(bytes), { allowNative, assumed, signal });
    const byTarget = new Map(verdicts.map((verdict) => [verdict.target, verdict]));
    return { findings, edits: spliced.result, bytes, faults, verdicts: byTarget };
  } catch (error) {
    if (signal.aborted || error instanceof UsageError) throw error;
    // A finding that crashes the judge must cost only itself.
    return spoilt(messageOf(error));
  }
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
