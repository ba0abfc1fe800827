import { Command } from "commander";
import { countByStatus, faultsOf, type Project } from "../store/read/project.ts";
import {
  CURRENT_STATUSES,
  isLive,
  listRuns,
  type Run,
  settledCount,
  spentInAll,
  targetCount,
} from "../store/read/runs.ts";
import { projectFiles } from "../store/read/standing.ts";
import { rowsOf, type TargetRow } from "../store/read/targets.ts";
import { describeUntried, untriedInProject } from "../store/read/untried.ts";
import { NEXT_IN_WORDS, outlookFor, type Prospect } from "../run/outlook.ts";
import { count, dollars, duration, moment } from "../format.ts";
import { shown } from "../files/disk.ts";
import { offer } from "../config/command.ts";
import { resolveSettings } from "../config/settings.ts";
import type { FileFault } from "../results.ts";
import { type Database, readDatabase } from "../store/database.ts";
import { describeFault, describeRow, describeTarget } from "./describe.ts";
import { dbOption, jsonOption } from "./options.ts";
import { oneLine, print, printJson, table } from "./terminal.ts";

const RUNS_SHOWN = 10;

export const command = new Command("status")
  .description("Show the runs, their spending, and where each target stands now. Works while a run is going.")
  .addOption(dbOption())
  .addOption(jsonOption())
  .action((flags: { db?: string; json?: boolean }) => {
    const path = resolveSettings({ db: flags.db }).db;
    const status = readDatabase(path, readStatus);
    const { runs, targets, statuses, untried, errors, outlook, costUsd } = status;
    if (flags.json) return printJson(status);
    if (runs.length === 0) return print(`No runs in ${shown(path)} yet. Start one with: ${offer(["FILES"], path)}`);
    // An old run may have been resumed.
    const recent = runs.toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt)).slice(0, RUNS_SHOWN);
    const amounts = CURRENT_STATUSES.toReversed().flatMap((one) => (statuses[one] ? `${statuses[one]} ${one}` : []));
    const parts = [
      describeRuns(recent),
      recent
        .filter((run, index) => index === 0 || isLive(run))
        .flatMap((run) => describeProvider(run).map((line) => `Run ${run.id}: ${line}`))
        .join("\n"),
      [
        ...targets.map(describeProgress),
        ...status.notTried.map(({ file, names }) => describeRow("not tried", `${names.join(", ")} (${file})`, [])),
        ...errors.map(describeFault),
      ].join("\n"),
      describeOutlook(outlook),
      [...amounts, ...describeUntried(untried)].join(", "),
      `${dollars(costUsd)} spent in ${count(runs.length, "run")}. For one target: ${offer(["show", "NAME"], path)}`,
    ];
    print(parts.filter(Boolean).join("\n\n"));
  });

interface Status extends Pick<Project, "statuses" | "untried" | "costUsd"> {
  runs: Run[];
  targets: TargetRow[];
  /** The targets that no run has chosen. */
  notTried: { file: string; names: string[] }[];
  errors: FileFault[];
  outlook: Prospect[];
}

export function readStatus(db: Database): Status {
  const files = projectFiles(db);
  const standings = files.flatMap(({ targets }) => targets);
  return {
    runs: listRuns(db, { after: null, size: Number.MAX_SAFE_INTEGER }).items,
    targets: rowsOf(db, standings),
    notTried: files.flatMap(({ path, untried }) => (untried.length > 0 ? { file: path, names: untried } : [])),
    statuses: countByStatus(standings),
    untried: untriedInProject(files),
    errors: faultsOf(files),
    outlook: outlookFor(db, standings),
    costUsd: spentInAll(db).costUsd,
  };
}

function describeOutlook(outlook: Prospect[]): string {
  const lines = outlook.map(({ target, next, lemmas }) => {
    const names = lemmas.slice(0, 5).map(({ name }) => name);
    return [target.name, [NEXT_IN_WORDS[next], names.join(", ")].filter(Boolean).join(": ")];
  });
  return lines.length > 0 ? `The next dollars would go to\n${table(lines).replace(/^/gm, "  ")}` : "";
}

function describeRuns(runs: Run[]): string {
  return table([
    ["Run", "State", "Started", "Time", "Settled", "Model", "Calls", "Spent"],
    ...runs.map((run) => [
      `${run.id}`,
      run.state,
      moment(run.startedAt),
      duration(run.seconds),
      `${settledCount(run)} of ${targetCount(run)}`,
      run.model ?? "none",
      `${run.modelCalls}${run.unpricedCalls > 0 ? ` (${run.unpricedCalls} unpriced)` : ""}`,
      describeSpending(run),
    ]),
  ]);
}

function describeSpending({ model, costUsd, budgetUsd, reservedUsd }: Run): string {
  if (model === null) return dollars(costUsd);
  return `${dollars(costUsd)} of ${dollars(budgetUsd)}${reservedUsd > 0 ? `, and ${dollars(reservedUsd)} reserved` : ""}`;
}

export function describeProvider({ waiting, providerError }: Pick<Run, "waiting" | "providerError">): string[] {
  return [
    waiting && `Waiting since ${moment(waiting.since)} for ${waiting.for}`,
    providerError && `The provider's error: ${providerError}`,
  ].flatMap((line) => (line ? oneLine(line) : []));
}

/** A target that is being worked on has its progress where its reason will be. */
export function describeProgress(target: TargetRow): string {
  const { step, lemmasSolved, lemmasTotal, attempts } = target;
  const lemmas = lemmasTotal > 0 ? `, ${lemmasSolved} of ${count(lemmasTotal, "lemma")}` : "";
  const progress = step === null ? target.reason : `now at ${step}${lemmas}, ${count(attempts, "attempt")}`;
  // What earlier runs paid for a proof is more telling than that the last one found it in the store.
  const cached = target.cached && target.costUsd === 0 && target.status !== "stale";
  return describeTarget({ ...target, cached, reason: [target.hold, progress].filter(Boolean).join(": ") || null });
}
