import PQueue from "p-queue";
import type { Flags } from "../config/flags.ts";
import { resolveSettings } from "../config/settings.ts";
import { FileError, UsageError } from "../errors.ts";
import { findFiles } from "../files/find.ts";
import { count } from "../format.ts";
import { LocalLean } from "../lean/local.ts";
import { headerText, readHeader } from "../lean/project/header.ts";
import type { Source, Target } from "../lean/protocol.ts";
import { affordableCalls, describePlan, type ModelPlan } from "../model/config.ts";
import { type FileFault, type TargetResult } from "../results.ts";
import { type Database, openDatabase, openReadOnly } from "../store/database.ts";
import { findingsIn } from "../store/findings.ts";
import { type Standing as StoredStanding, standingsAt } from "../store/read/standing.ts";
import { readLoadable } from "./load.ts";
import { knownModels } from "./models.ts";
import { narrow } from "./narrow.ts";
import { orderOf } from "./order.ts";
import { type OutlinedFile, Outlines } from "./outlines.ts";
import { select, type Selection } from "./select.ts";
import { countTags, type TagCount } from "./tags.ts";

const PROGRESS_MS = 3000;

type Notify = (line: string) => void;
type Standing = Pick<TargetResult, "status" | "reason">;

export type ListedTarget = Standing &
  Pick<TargetResult, "file" | "name" | "line" | "statement" | "warnings"> &
  Pick<Target, "attributes">;

export interface Listing {
  /** With a model, the likeliest first. */
  targets: ListedTarget[];
  tags: TagCount[];
  errors: FileFault[];
  /**
   * `calls` is how many the budget buys if each costs its worst case, and null for a free model. `targets` is how many it
   * is expected to give an episode.
   */
  budget: { model: string; usd: number; calls: number | null; targets: number } | null;
}

/** What a run would work on. It spends nothing, and stores only outlines. */
export async function list(patterns: string[], flags: Flags, notify: Notify): Promise<Listing> {
  const settings = resolveSettings(flags);
  const names = findFiles(patterns, settings.out);
  const models = knownModels(settings);
  for (const line of models ? describePlan(models) : []) notify(line);

  const db = openStore(settings.db, notify);
  const lean = new LocalLean({ jobs: settings.jobs, checker: settings.checker, notify, onlyLists: true });
  try {
    const outlines = new Outlines(db, lean, settings);
    const outcomes = await outlineAll(narrow(names, settings, db), outlines, lean.jobs, notify);
    const files = outcomes.filter((outcome) => "targets" in outcome);
    const errors = outcomes.filter((outcome) => "message" in outcome);
    const selection = select({ files, errors }, settings, db);
    const order = models && orderOf(db, models, settings);
    const listed = files.flatMap((file) =>
      listedIn(file, selection, db).map(({ findings, ...target }) => {
        const worth = order && target.status === "open" ? order.worthOf(file.location, { ...target, findings }) : 0;
        return { target, worth };
      }),
    );
    const targets = listed.toSorted((a, b) => b.worth - a.worth).map(({ target }) => target);
    const open = targets.filter(({ status }) => status === "open").length;
    const budget = models && budgetOf(models, Math.min(open, order!.episodes));
    return { targets, tags: countTags(targets), errors, budget };
  } finally {
    await lean.close();
    db.close();
  }
}

function budgetOf(models: ModelPlan, targets: number): Listing["budget"] {
  const calls = affordableCalls(models);
  return { model: models.name, usd: models.budget, calls: calls < Infinity ? calls : null, targets };
}

/** A listing can do without writing. */
function openStore(path: string, notify: Notify): Database {
  try {
    return openDatabase(path, notify);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const db = openReadOnly(path);
    notify(`Warning: this listing is not kept for the next. ${error.message}`);
    return db;
  }
}

async function outlineAll(
  names: string[],
  outlines: Outlines,
  jobs: number,
  notify: Notify,
): Promise<(OutlinedFile | FileFault)[]> {
  const outcomes = new Map<string, OutlinedFile | FileFault>();
  const noteFault = (file: string, error: unknown): void => {
    if (!(error instanceof FileError)) throw error;
    outcomes.set(file, { file, message: error.message });
  };

  const unknown: { name: string; source: Source; header: string }[] = [];
  for (const name of names) {
    try {
      const { source } = readLoadable(name);
      const file = await outlines.recall(name, source);
      if (file) outcomes.set(name, file);
      else unknown.push({ name, source, header: headerText(readHeader(source.text)) });
    } catch (error) {
      noteFault(name, error);
    }
  }

  const load = async (name: string, source: Source): Promise<void> => {
    try {
      outcomes.set(name, await outlines.load(name, source));
    } catch (error) {
      noteFault(name, error);
    }
  };
  // Files with the same imports follow each other, so that no worker has to wait in memory for its next one.
  unknown.sort((a, b) => a.header.localeCompare(b.header));
  const isBatch = unknown.length > 1;
  const known = outcomes.size;
  if (isBatch) notify(`Loading ${count(unknown.length, "file")}.`);
  const tell = (): void => notify(`Loaded ${outcomes.size - known} of ${unknown.length} files.`);
  const progress = isBatch ? setInterval(tell, PROGRESS_MS) : undefined;
  const queue = new PQueue({ concurrency: jobs });
  try {
    await Promise.all(unknown.map(({ name, source }) => queue.add(() => load(name, source))));
  } finally {
    queue.clear();
    clearInterval(progress);
  }
  return names.map((name) => outcomes.get(name)!);
}

function listedIn(file: OutlinedFile, selection: Selection, db: Database): (ListedTarget & Pick<Target, "findings">)[] {
  const earlier = findingsIn(db, file.digest);
  const stored = standingsAt(db, file.location, file.digest);
  return file.targets
    .filter((target) => selection.has(target))
    .map(({ name, line, obstacle, attributes, statement, findings: own }) => {
      const findings = [...own, ...(earlier.get(name) ?? [])];
      const warnings = [...new Set(findings.map(({ message }) => message))];
      const { status, reason } = obstacle ?? standingBy(stored.get(name));
      return { file: file.name, name, line, status, reason, attributes, statement, warnings, findings };
    });
}

/** A run would work on a stale target, so it is listed as open. */
function standingBy(stored: Pick<StoredStanding, "status" | "reason"> | undefined): Standing {
  const { status = "open", reason = null } = stored ?? {};
  return { status: status === "stale" ? "open" : status, reason };
}
