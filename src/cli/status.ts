import { Command } from "commander";
import { fileFaults, findRun, listRuns, type Run, settledCount, targetCount } from "../dashboard/data/runs.ts";
import { currentTargets, type TargetRow } from "../dashboard/data/targets.ts";
import { count, dollars, duration, moment } from "../format.ts";
import { shown } from "../files/disk.ts";
import { offer } from "../config/command.ts";
import { resolveSettings } from "../config/settings.ts";
import { readDatabase } from "../store/database.ts";
import { describeFault, describeTarget } from "./describe.ts";
import { dbOption, jsonOption } from "./options.ts";
import { oneLine, print, printJson, table } from "./terminal.ts";

const RUNS_SHOWN = 10;

export const command = new Command("status")
  .description("Show the runs, their spending, and each target with its best status. Works while a run is going.")
  .addOption(dbOption())
  .addOption(jsonOption())
  .action((flags: { db?: string; json?: boolean }) => {
    const path = resolveSettings({ db: flags.db }).db;
    const status = readDatabase(path, (db) => {
      const runs = listRuns(db, { after: null, size: Number.MAX_SAFE_INTEGER }).items;
      const latest = findRun(db, null);
      const errors = latest ? fileFaults(db, latest.id) : [];
      return { runs, targets: currentTargets(db), errors, costUsd: runs.reduce((sum, run) => sum + run.costUsd, 0) };
    });
    const { runs, targets, errors, costUsd } = status;
    if (flags.json) return printJson(status);
    if (runs.length === 0) return print(`No runs in ${shown(path)} yet. Start one with: ${offer(["FILES"], path)}`);
    // An old run may have been resumed.
    const recent = runs.toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt)).slice(0, RUNS_SHOWN);
    const parts = [
      describeRuns(recent),
      recent
        .filter((run, index) => index === 0 || run.state === "running")
        .flatMap((run) => describeProvider(run).map((line) => `Run ${run.id}: ${line}`))
        .join("\n"),
      [...targets.map(describeProgress), ...errors.map(describeFault)].join("\n"),
      `${dollars(costUsd)} spent in ${count(runs.length, "run")}. For one target: ${offer(["show", "NAME"], path)}`,
    ];
    print(parts.filter(Boolean).join("\n\n"));
  });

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
  return describeTarget({ ...target, reason: [target.hold, progress].filter(Boolean).join(": ") || null });
}
