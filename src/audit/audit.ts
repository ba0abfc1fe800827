/** `prove audit`: doubts about the statements of some files, with or without holes. */
import { setMaxListeners } from "node:events";
import PQueue from "p-queue";
import { AUDIT_SECONDS } from "../audit-seconds.ts";
import type { Flags } from "../config/flags.ts";
import { resolveSettings, type Settings } from "../config/settings.ts";
import { FileError, UsageError } from "../errors.ts";
import { findFiles } from "../files/find.ts";
import { LocalLean } from "../lean/local.ts";
import type { Source, Theorem } from "../lean/protocol.ts";
import { assertUsable, describePlan } from "../model/config.ts";
import type { FileFault, Doubt } from "../results.ts";
import { readLoadable } from "../run/load.ts";
import { currentModels } from "../run/models.ts";
import { narrow } from "../run/narrow.ts";
import { matchTargets } from "../run/select.ts";
import { holdsTag } from "../run/tags.ts";
import { openDatabase } from "../store/database.ts";
import type { PaidAudit } from "./paid.ts";

export interface AuditedTarget {
  file: string;
  name: string;
  line: number;
  findings: Doubt[];
}

export interface Audit {
  targets: AuditedTarget[];
  /** What could not be audited. */
  errors: FileFault[];
}

export interface AuditOptions extends Flags {
  /** Makes the call reject. With a model, the same call resumes it, and pays for no reply twice. */
  signal?: AbortSignal;
  notify?: (line: string) => void;
  /** Gets each target once its findings are complete, with the time that those from Lean took. */
  onTarget?: (target: AuditedTarget, seconds: number) => void;
}

interface Session extends Pick<AuditOptions, "onTarget"> {
  settings: Settings;
  lean: LocalLean;
  paid: PaidAudit | null;
  signal: AbortSignal;
  /** The values of `--theorem` that have fitted nothing so far. */
  unmatched: Set<string>;
  /** The model's work goes on while other files are loaded. */
  pending: Promise<void>[];
}

export async function audit(patterns: string[], options: AuditOptions = {}): Promise<Audit> {
  const { signal = new AbortController().signal, notify = (): void => {}, onTarget, ...flags } = options;
  setMaxListeners(0, signal);
  const settings = resolveSettings(flags);
  const names = narrow(findFiles(patterns, settings.out), settings);
  const plan = await currentModels(settings, notify);
  if (plan) assertUsable(plan);
  for (const line of plan ? describePlan(plan) : []) notify(line);

  const db = plan && openDatabase(settings.db, notify);
  const lean = new LocalLean({ jobs: settings.jobs, checker: settings.checker, notify, onlyLists: !plan });
  // The providers' clients are slow to load.
  const paid = db && new (await import("./paid.ts")).PaidAudit(patterns, flags, { db, plan, lean, signal, notify });
  const session: Session = {
    settings,
    lean,
    paid,
    signal,
    onTarget,
    unmatched: new Set(settings.theorem),
    pending: [],
  };
  const queue = new PQueue({ concurrency: lean.jobs });
  let isComplete = false;
  try {
    const files = await Promise.all(names.map((name) => queue.add(() => auditFile(name, session), { signal })));
    await Promise.all(session.pending);
    signal.throwIfAborted();
    isComplete = true;
    if (paid?.failure) throw new Error(paid.failure);
    const errors = files.flatMap((file) => file.errors);
    const [unmatched] = session.unmatched;
    if (unmatched && errors.length === 0)
      throw new UsageError(`--theorem ${unmatched} fits no theorem of these files.`);
    return { targets: files.flatMap((file) => file.targets), errors };
  } finally {
    queue.clear();
    await paid?.close(isComplete);
    await lean.close();
    await Promise.allSettled(session.pending);
    db?.close();
  }
}

async function auditFile(file: string, session: Session): Promise<Audit> {
  const { lean, paid, signal, onTarget, pending } = session;
  const result: Audit = { targets: [], errors: [] };
  try {
    const { source } = readLoadable(file);
    const { theorems, errors } = await theoremsOf(source, session);
    result.errors.push(...errors.map((message) => ({ file, message })));
    for (const { name, line } of chosen(source, theorems, session)) {
      const outcome = await lean.request("audit", { source, theorems: [name], seconds: AUDIT_SECONDS }, { signal });
      signal.throwIfAborted();
      if (!outcome.ok) {
        result.errors.push({ file, message: `${name} could not be audited: ${outcome.message}` });
        continue;
      }
      const target = { file, name, line, findings: outcome.result.flatMap(({ findings }) => findings) };
      result.targets.push(target);
      const examined = Promise.resolve(paid?.examine(target, source)).then(() => onTarget?.(target, outcome.seconds));
      // It is awaited with the others.
      examined.catch(() => {});
      pending.push(examined);
    }
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    result.errors.push({ file, message: error.message });
  }
  return result;
}

async function theoremsOf(
  source: Source,
  { lean, signal }: Session,
): Promise<{ theorems: Theorem[]; errors: string[] }> {
  const { methods } = await lean.environment(source);
  if (!methods.includes("audit"))
    throw new UsageError("The audit needs the optional module Prove.Audit. `prove doctor` says why it is left out.");
  const outcome = await lean.request("theorems", { source }, { signal });
  signal.throwIfAborted();
  if (!outcome.ok) throw new FileError(`Lean could not load it: ${outcome.message}`);
  return outcome.result;
}

function chosen(source: Source, theorems: Theorem[], { settings, unmatched }: Session): Theorem[] {
  const named = settings.theorem.flatMap((query) => {
    const fitting = matchTargets([{ source, targets: theorems }], query);
    if (fitting.length > 0) unmatched.delete(query);
    return fitting;
  });
  const isNamed = (theorem: Theorem): boolean => settings.theorem.length === 0 || named.includes(theorem);
  return theorems.filter((theorem) => isNamed(theorem) && holdsTag(theorem.attributes, settings.tagged));
}
