import type { Finding } from "../../lean/protocol.ts";
import { isAccepted } from "../../results.ts";
import type { Database } from "../database.ts";
import { firstRow, rows } from "../rows.ts";
import { type Spending, spendingByRole } from "./costs.ts";
import { findGoal, type Work, workOn } from "./goals.ts";
import { type LemmaRow, lemmasOfTargets } from "./lemmas.ts";
import { findRun, type Run } from "./runs.ts";
import { commandsSent, type SentCommand } from "./steering.ts";
import { currentTarget, historyOf, type TargetRow } from "./targets.ts";

interface Facts {
  isAnswer: boolean;
  docstring: string | null;
  /** It is a theorem about definitions of the user's. */
  hasGroup: boolean;
  hints: string[];
  axioms: string[];
  leanVersion: string | null;
  /** The commit of each. */
  dependencies: Record<string, string> | null;
  solution: string | null;
  settledAt: string | null;
}

export interface TargetDetail extends TargetRow, Facts, Work, Pick<Run, "waiting" | "providerError"> {
  /** Its file is gone, or has no such target any more. */
  isGone: boolean;
  /** Whether the judge has accepted a text for it that still holds. An answer has none of its own. */
  isJudged: boolean;
  /** What the judge accepted: a proof, a disproof or a conditional proof. */
  proof: string | null;
  counterexample: string | null;
  /** The lemmas that were verified on its way, in any run. */
  lemmas: LemmaRow[];
  /** Every model that was called for it, in any run. */
  models: string[];
  byRole: Spending[];
  /** The goal whose proof or disproof can be downloaded. */
  lemmaKey: string | null;
  history: TargetRow[];
  sent: SentCommand[];
}

/** The target that a row of any run is about, as it stands now. */
export function describeTarget(db: Database, rowId: number): TargetDetail | undefined {
  const target = currentTarget(db, rowId);
  if (!target) return undefined;
  const { id, status } = target;
  const isJudged = status !== "stale" && isAccepted(status);
  const { finding, ...facts } = firstRow<Facts & { finding: Finding | null }>(
    db,
    `SELECT kind = 'answer' AS "isAnswer:flag", kind = 'theorem' AND subjects != '[]' AS "hasGroup:flag",
            docstring, hints AS "hints:json", axioms AS "axioms:json", finding AS "finding:json",
            lean_version AS leanVersion, dependencies AS "dependencies:json", solution_path AS solution,
            settled_at AS settledAt
     FROM targets JOIN files ON files.id = file_id WHERE targets.id = @id`,
    { id },
  )!;

  // A run that only judges a stored proof again does no search, so what was done may be in earlier runs.
  const history = historyOf(db, id);
  const targetIds = history.map((row) => row.id);
  const ids = JSON.stringify(targetIds);
  const searched = firstRow<{ key: string; counterexample: string | null }>(
    db,
    `SELECT goal_key AS key, counterexample FROM targets
     WHERE id IN (SELECT value FROM json_each(@ids)) AND goal_key IS NOT NULL ORDER BY id = @id DESC, id DESC`,
    { ids, id },
  );
  const goal = findGoal(db, searched?.key ?? null);
  const root =
    target.status === "disproved" ? findGoal(db, goal?.negationKey ?? null) : goal && { ...goal, name: target.name };
  const run = target.status === "open" ? findRun(db, target.runId) : undefined;
  // The blueprint of a stale target is about a statement that may be gone.
  const work = workOn(db, status === "stale" ? undefined : root, { targetIds });

  return {
    ...target,
    ...facts,
    ...work,
    isJudged,
    proof: isJudged ? (finding?.text ?? null) : null,
    counterexample: target.status === "disproved" ? (searched?.counterexample ?? goal?.counterexample ?? null) : null,
    lemmas: lemmasOfTargets(db, targetIds).filter(({ key }) => key !== root?.key),
    models: rows<{ model: string }>(
      db,
      "SELECT DISTINCT model FROM call_totals WHERE target_id IN (SELECT value FROM json_each(@ids)) AND calls > 0",
      { ids },
    ).map(({ model }) => model),
    byRole: spendingByRole(db, targetIds),
    lemmaKey: root?.state === "verified" ? root.key : null,
    waiting: run?.waiting ?? null,
    providerError: run?.providerError ?? null,
    history,
    sent: commandsSent(db, { targetId: id }),
  };
}
