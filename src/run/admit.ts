/** Which findings can stand together in one solved copy. */
import type { Edit, Finding, Verdict } from "../lean/protocol.ts";
import { isAccepted } from "../results.ts";

/** A solved copy, with the judge's word on exactly these bytes. */
export interface Trial {
  findings: Finding[];
  edits: Edit[];
  bytes: Buffer;
  faults: string[];
  verdicts: Map<string, Verdict>;
}

export interface Court {
  tryOut(findings: Finding[]): Promise<Trial>;
  reject(finding: Finding, reason: string): void;
}

export function isSettled(verdict: Verdict | undefined): boolean {
  return verdict?.status === "proved" || verdict?.status === "disproved";
}

export function stands(verdict: Verdict | undefined): verdict is Verdict {
  return isAccepted(verdict?.status);
}

/**
 * Adds to `standing` all the candidates that it can take, each for a target of its own. One trial is enough when all
 * are good. One that spoils the file or another finding is found by halving.
 */
export async function admit(standing: Trial, candidates: Finding[], court: Court): Promise<Trial> {
  if (candidates.length === 0) return standing;
  const targets = new Set(candidates.map(({ target }) => target));
  const kept = standing.findings.filter(({ target }) => !targets.has(target));
  const trial = await court.tryOut([...kept, ...candidates]);
  const fails = ({ target }: Finding): boolean => {
    const verdict = trial.verdicts.get(target);
    return isSettled(standing.verdicts.get(target)) ? !isSettled(verdict) : !stands(verdict);
  };

  if (trial.faults.length === 0 && candidates.some(fails)) {
    for (const finding of candidates.filter(fails))
      court.reject(finding, trial.verdicts.get(finding.target)?.reason ?? "the file has no such target");
    const sound = candidates.filter((finding) => !fails(finding));
    return admit(standing, sound, court);
  }

  const broken = kept.find(fails);
  const harm = trial.faults[0] ?? (broken && `it breaks the proof of ${broken.target}`);
  if (harm === undefined) return trial;
  if (candidates.length === 1) {
    court.reject(candidates[0] as Finding, harm);
    return standing;
  }
  const half = Math.ceil(candidates.length / 2);
  return admit(await admit(standing, candidates.slice(0, half), court), candidates.slice(half), court);
}
