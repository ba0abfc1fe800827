import { setMaxListeners } from "node:events";
import type { Checker } from "../lean/checker.ts";
import { LocalLean } from "../lean/local.ts";
import { assertUsable, describePlan } from "../model/config.ts";
import type { Progress, Result } from "../results.ts";
import { anyOf } from "../signals.ts";
import { openDatabase } from "../store/database.ts";
import { saveInputs } from "../store/loads.ts";
import { holdRun, liveRuns, reservedUsd, runTotals, spentBeside } from "../store/runs.ts";
import { commandLine, offer, signatureOf } from "../config/command.ts";
import { shown } from "../files/disk.ts";
import { realPath } from "../real-path.ts";
import { findFiles } from "../files/find.ts";
import { checkerOf } from "./load.ts";
import type { Flags } from "../config/flags.ts";
import { checkDestinations } from "../files/output.ts";
import { Run } from "./run.ts";
import { Files } from "./files.ts";
import { count, dollars, duration } from "../format.ts";
import { resolveSettings, timeoutOf } from "../config/settings.ts";
import { narrow } from "./narrow.ts";
import { currentModels } from "./models.ts";
import { retiredKeys } from "../config/search.ts";
import { readAdvice } from "./advice.ts";
import { wantsHeadStart } from "./head-start.ts";
import { homeOf } from "./theory.ts";

export interface ProveOptions extends Flags {
  /** Stops the run within seconds. The result still comes, and the same call resumes the run. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/**
 * Settles every target of the given files, folders and globs, and writes their solved copies. Rejects on wrong usage or
 * set-up. A file that cannot be loaded is no such fault: it is listed in the result.
 */
export async function prove(files: string | string[], options: ProveOptions = {}): Promise<Result> {
  const startedAt = performance.now();
  const { signal: given, onProgress: emit = (): void => {}, ...flags } = options;
  const notice = (message: string): void => emit({ kind: "notice", message });
  const signal = anyOf(given);
  setMaxListeners(0, signal);

  // Every check that costs nothing comes before Lean starts, which can take minutes.
  const patterns = [files].flat();
  const settings = resolveSettings(flags);
  const named = findFiles(patterns, settings.out);
  const advice = readAdvice(settings);
  const models = await currentModels(settings, notice);
  if (models) assertUsable(models);
  checkDestinations(named, settings);
  const db = openDatabase(settings.db, notice);

  const lean = new LocalLean({ jobs: settings.jobs, checker: settings.checker, notify: notice });
  let checker: Checker = lean;
  let core: LocalLean | undefined;
  try {
    if (settings.redis) {
      const { openCluster } = await import("../cluster/checker.ts");
      checker = await openCluster({ url: settings.redis, local: lean, notify: notice });
    }
    for (const line of models ? describePlan(models) : ["Model: none, so nothing is spent"]) notice(line);
    if (settings.configFile) notice(`Settings: ${shown(settings.configFile)}`);
    for (const key of retiredKeys(settings.search)) notice(`Warning: search.${key} has no effect any more. Remove it.`);
    notice(`Database: ${shown(settings.db)}`);
    const names = narrow(named, settings, db);
    const skipped = named.length - names.length;
    if (skipped > 0) notice(`Skipping ${count(skipped, "file")} in which nothing can match.`);
    const home = settings.lemmas ? await homeOf(settings.lemmas, named, lean) : undefined;
    const onLoaded = (loaded: number): void => emit({ kind: "loading", loaded, files: names.length });
    const filesFor = (loader: LocalLean): Files =>
      new Files(names, { db, settings, advice, lean: loader, signal, onLoaded });
    if (await wantsHeadStart(settings, names, lean)) core = new LocalLean({ jobs: 1, checker: "core", notify: notice });
    const inputs = filesFor(lean);
    const headStart = core && { core, files: filesFor(core), build: () => lean.buildFor(names[0]!) };
    const ready = await (headStart?.files ?? inputs).prepare();
    const signature = signatureOf(patterns, flags);
    const locations = names.map(realPath);
    for (const { id, ...live } of db.transaction(liveRuns)(db)) {
      if (live.signature !== signature && !live.locations.some((location) => locations.includes(location))) continue;
      const how = `${offer(["steer", "NAME", "--hint", "FILE"], db.name)}, or ${offer(["steer", "--stop", "--run", `${id}`], db.name)}`;
      notice(`Run ${id} is live on the same files, and this one spends beside it. To steer that one: ${how}`);
    }
    const held = holdRun(db, {
      command: commandLine(patterns, flags),
      signature,
      model: models?.name ?? null,
      budgetUsd: models?.budget ?? 0,
      checker: checkerOf(ready.map(({ file }) => file)),
    });
    const inputRows = named.map((path) => ({ path, location: realPath(path) }));
    saveInputs(db, held.id, inputRows);
    const targets = new Set(ready.flatMap(({ selection }) => [...selection.keys()])).size;
    const work = `${ready.length === names.length ? `${count(targets, "target")} in ` : ""}${count(names.length, "file")}`;
    const earlierUsd = spentBeside(db, held.id);
    if (models && earlierUsd > 0)
      notice(`Earlier runs have cost ${dollars(earlierUsd)}, which this budget does not count.`);
    const name = held.resumed
      ? `Resuming run ${held.id}, with ${dollars(runTotals(db, held.id).costUsd + reservedUsd(db, held.id))} spent`
      : `Run ${held.id}`;
    const timeout = timeoutOf(settings, models !== null);
    notice(`${name}: ${work}${timeout < Infinity ? `, up to ${duration(timeout)} each` : ""}`);
    const parts = { db, held, settings, models, files: inputs, home, lean, checker, signal, emit, startedAt };
    const run = new Run({ ...parts, headStart, budgetFlag: flags.budget });
    return await run.carryOut().finally(held.release);
  } finally {
    if (checker !== lean) await checker.close();
    await core?.close();
    await lean.close();
    db.close();
  }
}
