/** Results in words. */
import { offer } from "../config/command.ts";
import { count, dollars, duration } from "../format.ts";
import type { FileFault, Result, RunTotals, Status, Stopped, TargetResult } from "../results.ts";
import { oneLine } from "./terminal.ts";

type Described = Pick<TargetResult, "file" | "name" | "line" | "reason" | "warnings"> &
  Partial<Omit<TargetResult, "status">> & { status: Status | "stale" };

export const STATUSES: Status[] = ["proved", "disproved", "conditional", "open", "blocked", "error"];
const COLUMN = "conditional  ".length;

const ENDINGS: Record<Stopped, string | null> = {
  finished: null,
  budget: "The budget is spent. Another run goes on from all that is stored, with a new budget.",
  deadline: "The deadline has passed. Another run goes on from all that is stored.",
  interrupted: "Interrupted. The same command resumes the run.",
  provider: "The provider stopped the run. Once that is mended, the same command resumes it.",
};

export function describeTarget(target: Described): string {
  const { file, line, name, status, reason, answer, warnings, cached, costUsd, seconds } = target;
  const figures = cached ? ["cached"] : [seconds && duration(seconds), costUsd && dollars(costUsd)].filter(Boolean);
  const place = `${file}:${line}${figures.map((figure) => `, ${figure}`).join("")}`;
  const details = [answer && `answer: ${answer}`, reason, ...warnings.map((warning) => `warning: ${warning}`)];
  return describeRow(status, `${name} (${place})`, details);
}

export function describeFault({ file, message }: FileFault): string {
  return describeRow("error", `${file}: ${message}`, []);
}

/** A status in its column, with a line under the subject for each detail that is there. */
export function describeRow(status: string, subject: string, details: (string | null | undefined)[]): string {
  const below = details.flatMap((detail) => (detail ? " ".repeat(COLUMN) + oneLine(detail) : []));
  return [status.padEnd(COLUMN) + oneLine(subject), ...below].join("\n");
}

export function tally(statuses: Status[]): string[] {
  return STATUSES.flatMap((status) => {
    const amount = statuses.filter((other) => other === status).length;
    return amount > 0 ? `${amount} ${status}` : [];
  });
}

export function summary({ run, targets, errors }: Result, hasModel: boolean, store?: string): string {
  const outcome = [
    ...tally(targets.map(({ status }) => status)),
    ...(errors.length > 0 ? [`${count(errors.length, "file")} not loaded`] : []),
  ];
  const cached =
    run.inputTokens > 0 ? `, ${Math.round((100 * run.cachedTokens) / run.inputTokens)}% of input cached` : "";
  const spending = hasModel ? `${describeCalls(run)}${cached}` : "no model";
  const copies = [...new Set(targets.flatMap(({ solution }) => solution ?? []))];
  const open = targets.some(({ status }) => status === "open");
  return [
    `Run ${run.id}: ${outcome.join(", ") || "no targets"} (${duration(run.seconds)}, ${spending}).`,
    hasModel && run.allRunsUsd > run.costUsd && `All runs together have cost ${dollars(run.allRunsUsd)}.`,
    ...(copies.length > 0 ? ["Solved copies:", ...copies.map((path) => `  ${oneLine(path)}`)] : []),
    targets.length > 0 &&
      `For the details: ${offer(["show", "NAME"], store)}\nIn a browser: ${offer(["dashboard"], store)}`,
    ENDINGS[run.stopped],
    open &&
      !hasModel &&
      "To put a model to work on the open targets, set OPENAI_API_KEY and add --model NAME, or add --agent COMMAND.",
  ]
    .filter(Boolean)
    .join("\n");
}

function describeCalls({ costUsd, modelCalls, unpricedCalls }: RunTotals): string {
  const paid = `${dollars(costUsd)} for ${count(modelCalls - unpricedCalls, "model call")}`;
  if (unpricedCalls === 0) return paid;
  const unpriced = `${count(unpricedCalls, "unpriced call")} of the agent`;
  return modelCalls > unpricedCalls ? `${paid}, and ${unpriced}` : unpriced;
}
