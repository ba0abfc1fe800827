import { LocalLean } from "../lean/local.ts";
import { affordableCalls, describePlan, planModels } from "../model/config.ts";
import type { FileFault, TargetResult } from "../results.ts";
import { readDatabase } from "../store/database.ts";
import { findFiles } from "../files/find.ts";
import { loadFiles } from "./load.ts";
import type { Flags } from "../config/flags.ts";
import { select } from "./select.ts";
import { resolveSettings } from "../config/settings.ts";

const PROGRESS_MS = 3000;

export interface Listing {
  targets: Pick<TargetResult, "file" | "name" | "line" | "status" | "reason" | "statement" | "warnings">[];
  errors: FileFault[];
  /** `calls` is how many the budget buys if each costs its worst case, and null for a free model. */
  budget: { model: string; usd: number; calls: number | null } | null;
}

/** What a run would work on. It spends nothing and stores nothing. */
export async function list(patterns: string[], flags: Flags, notify: (line: string) => void): Promise<Listing> {
  const settings = resolveSettings(flags);
  const names = findFiles(patterns, settings.out);
  const models = planModels(settings, process.env);
  for (const line of models ? describePlan(models) : []) notify(line);

  const lean = new LocalLean({ jobs: settings.jobs, checker: settings.checker, notify });
  let done = 0;
  const isBatch = names.length > 1;
  if (isBatch) notify(`Loading ${names.length} files.`);
  const progress = setInterval(() => isBatch && notify(`Loaded ${done} of ${names.length} files.`), PROGRESS_MS);
  const loaded = await loadFiles(names, lean, new AbortController().signal, (count) => (done = count)).finally(() => {
    clearInterval(progress);
    return lean.close();
  });
  const selection = readDatabase(settings.db, (db) => select(loaded, settings, db));
  const targets = loaded.files.flatMap((file) =>
    file.targets
      .filter((target) => selection.has(target))
      .map(({ name, line, obstacle, statement, warnings }) => {
        const { status, reason } = obstacle ?? { status: "open" as const, reason: null };
        return { file: file.name, name, line, status, reason, statement, warnings };
      }),
  );
  const calls = models ? affordableCalls(models) : 0;
  const budget = models && { model: models.name, usd: models.budget, calls: calls < Infinity ? calls : null };
  return { targets, errors: loaded.errors, budget };
}
