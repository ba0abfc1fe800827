/** Which findings can stand together in one solved copy. */
import type { Edit, Finding, Verdict } from "../lean/protocol.ts";
import { isAccepted } from "../results.ts";

/** A solved copy, with the judge's word on exactly these bytes. */
export interface Copy {
  findings: Finding[];
  edits: Edit[];
  bytes: Buffer;
  faults: string[];
  verdicts: Map<string, Verdict>;
  /** The judge did not finish, and `faults` says why. */
  unjudged?: true;
}

/** Why a finding was left out. With `no-verdict` it may still be right. */
export interface Refusal {
  kind: "rejected" | "no-verdict";
  reason: string;
}

export function isSettled(verdict: Verdict | undefined): boolean {
  return verdict?.status === "proved" || verdict?.status === "disproved";
}

export function stands(verdict: Verdict | undefined): verdict is Verdict {
  return isAccepted(verdict?.status);
}

/**
 * Adds to `standing` all the candidates that it can take, each for a target of its own, and puts the others into
 * `refusals`. One judgement is enough when all are good. One that spoils the file or another finding is found by halving.
 */
export async function admit(
  standing: Copy,
  candidates: Finding[],
  judge: (findings: Finding[]) => Promise<Copy>,
  refusals: Map<Finding, Refusal>,
): Promise<Copy> {
  if (candidates.length === 0) return standing;
  const targets = new Set(candidates.map(({ target }) => target));
  const kept = standing.findings.filter(({ target }) => !targets.has(target));
  const copy = await judge([...kept, ...candidates]);
  const fails = ({ target }: Finding): boolean => {
    const verdict = copy.verdicts.get(target);
    return isSettled(standing.verdicts.get(target)) ? !isSettled(verdict) : !stands(verdict);
  };

  if (copy.faults.length === 0 && candidates.some(fails)) {
    for (const finding of candidates.filter(fails)) {
      const reason = copy.verdicts.get(finding.target)?.reason ?? "the file has no such target";
      refusals.set(finding, { kind: "rejected", reason });
    }
    return admit(
      standing,
      candidates.filter((finding) => !fails(finding)),
      judge,
      refusals,
    );
  }

  const broken = kept.find(fails);
  const harm = copy.faults[0] ?? (broken && `it breaks the proof of ${broken.target}`);
  if (harm === undefined) return copy;
  if (candidates.length === 1) {
    refusals.set(candidates[0]!, { kind: copy.unjudged ? "no-verdict" : "rejected", reason: harm });
    return standing;
  }
  const half = Math.ceil(candidates.length / 2);
  const first = await admit(standing, candidates.slice(0, half), judge, refusals);
  return admit(first, candidates.slice(half), judge, refusals);
}
