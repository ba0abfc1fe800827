/** A file with the stored proofs that the judge accepts for it now. The store itself is not trusted. */
import { decode } from "../files/input.ts";
import type { LocalLean } from "../lean/local.ts";
import type { Finding } from "../lean/protocol.ts";
import { holdsDisproofs, type LoadedFile, loadFile } from "../run/load.ts";
import type { Database } from "../store/database.ts";
import { solutionFor, solutionsOf } from "../store/history.ts";
import { admit, type Copy, isSettled, type Refusal } from "../verify/admit.ts";
import { judgeCopy, unsolved } from "../verify/copy.ts";

export interface SolvedFile {
  file: LoadedFile;
  copy: Copy;
  text: string;
  /** By target, why its stored proof is not in the copy. */
  refusals: Map<string, string>;
}

export async function solvedFile(path: string, db: Database, lean: LocalLean): Promise<SolvedFile> {
  const { signal } = new AbortController();
  const file = await loadFile(path, lean, signal);
  const judge = (findings: Finding[]): Promise<Copy> => judgeCopy(lean, file, findings, { signal });
  const standing = holdsDisproofs(file) ? await judge([]) : unsolved(file);
  const stored = solutionsOf(db, file.location);
  const findings = file.targets
    .filter(({ name }) => !isSettled(standing.verdicts.get(name)))
    .flatMap((target) => solutionFor(stored, target)?.finding ?? []);
  const refused = new Map<Finding, Refusal>();
  const copy = await admit(standing, findings, judge, refused);
  const refusals = new Map([...refused].map(([{ target }, { reason }]) => [target, reason]));
  return { file, copy, text: decode(copy.bytes), refusals };
}
