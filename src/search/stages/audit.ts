/** The free audit of a target's statement. It comes before any money is spent on it. */
import { AUDIT_SECONDS } from "../../audit-seconds.ts";
import { Effort, type TargetSearch } from "../target/state.ts";
import type { Stage } from "./stage.ts";

export const audit: Stage = {
  name: "audit",
  step: "automation",
  effort: Effort.free,
  isDue: (local, runs) => runs === 0 && local === local.target.root,
  run: ({ target }, signal) => auditStatement(target, { signal }),
};

/** A statement that `isProved` is spared the search for a counterexample. */
export async function auditStatement(
  { search, task, workbench }: TargetSearch,
  { isProved, signal }: { isProved?: boolean; signal?: AbortSignal },
): Promise<void> {
  if (!task.environment.methods.includes("audit") || task.target.kind !== "theorem") return;
  const params = { source: task.source, theorems: [task.target.name], seconds: AUDIT_SECONDS, isProved };
  const outcome = await workbench.toolbox.checker.request("audit", params, { signal });
  // One that ran out of time on an earlier night is recalled as null.
  for (const { findings } of (outcome.ok && outcome.result) || []) search.store.addFindings(task.id, findings);
}
