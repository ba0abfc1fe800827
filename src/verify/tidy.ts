/** Tidying a finding on its way to the judge. */
import type { Checker } from "../lean/checker.ts";
import type { AtGoal, Finding, Source } from "../lean/protocol.ts";

declare module "../lean/protocol.ts" {
  interface Methods {
    /** A finished proof, tidied within `seconds` of its first check. Null if that check fails. */
    tidy: {
      params: AtGoal & { code: string; seen: string[]; keepsLemmas: boolean; allowNative: boolean; seconds: number };
      result: Required<Pick<Finding, "text" | "renamed">> | null;
    };
  }
}

const MOST_SECONDS = 120;

export interface TidyOptions {
  /** A person wrote the plan, so its lemmas keep their names and statements. */
  isPlanned: boolean;
  /** The declarations that have been sent for this file. A team's proofs each carry the same lemmas. */
  seen?: Set<string>;
  allowNative: boolean;
  signal: AbortSignal;
}

/** The finding with its text tidied. Null after any failure. */
export async function tidied(
  lean: Pick<Checker, "request">,
  source: Source,
  finding: Finding,
  { isPlanned, seen = new Set(), allowNative, signal }: TidyOptions,
): Promise<Finding | null> {
  const declarations = finding.text.split(/\n\n(?=\S)/);
  const repeated = declarations.filter((code) => seen.has(code));
  for (const code of declarations) seen.add(code);
  const place = { source, target: finding.target, answers: finding.answers };
  const limits = { seconds: 2 * MOST_SECONDS, priority: 1, signal };
  const opened = await lean.request("open", place, limits);
  const goal = opened.ok && (finding.kind === "proof" ? opened.result.goal : opened.result.negation);
  if (!goal) return null;
  const keepsLemmas = isPlanned || finding.assumed.length > 0;
  const params = {
    ...place,
    goal,
    code: finding.text,
    seen: repeated,
    keepsLemmas,
    allowNative,
    seconds: MOST_SECONDS,
  };
  const outcome = await lean.request("tidy", params, limits);
  return outcome.ok && outcome.result !== null ? { ...finding, ...outcome.result } : null;
}
