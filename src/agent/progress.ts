/** Measures whether a conversation is still getting anywhere. */
import { digestOf } from "../digest.ts";
import { gist, type Report } from "./feedback.ts";

/** Looking something up is cheaper than a failed proof, and a long proof needs many such steps. */
const TOOL_STEP = 1 / 6;
/** A complaint that comes this often is not bad luck, and more repairs will not mend it. */
const MOST_REPEATS = 3;

export interface ProgressMeter {
  /** Calls since the last progress, each with its weight. */
  idle: number;
  /** The best checks since the last new lemma: the fewest errors, and the most lines before the first one. */
  fewestErrors: number | null;
  mostLines: number | null;
  /** How often each tool call and each complaint has come since the last progress, by digest. */
  seen: Record<string, number>;
}

export function newMeter(): ProgressMeter {
  return { idle: 0, fewestErrors: null, mostLines: null, seen: {} };
}

/** Counts a call, and returns its weight. `action` is its tool calls, or else the complaint about its text. */
export function countCall(meter: ProgressMeter, action: unknown, usedTools: boolean): number {
  const digest = digestOf(action).slice(0, 12);
  const times = (meter.seen[digest] = (meter.seen[digest] ?? 0) + 1);
  const weight = usedTools && times === 1 ? TOOL_STEP : 1;
  meter.idle += weight;
  return weight;
}

export function complaintOf(report: Report): string {
  return report.objection ?? gist(report);
}

/** Whether a check is progress: a new lemma, fewer errors than before, or more lines that Lean accepts. */
export function isProgress(meter: ProgressMeter, report: Report): boolean {
  const { newLemmas, errors, text, holes, onlyLemmas, repeated } = report;
  if (newLemmas > 0) Object.assign(meter, { fewestErrors: null, mostLines: null });
  if (repeated || onlyLemmas || errors.length + holes.length === 0) return newLemmas > 0;
  const lines = errors[0] ? errors[0].line - 1 : text.split("\n").length;
  const { fewestErrors, mostLines } = meter;
  meter.fewestErrors = Math.min(fewestErrors ?? Infinity, errors.length);
  meter.mostLines = Math.max(mostLines ?? 0, lines);
  return newLemmas > 0 || errors.length < (fewestErrors ?? 0) || lines > (mostLines ?? Infinity);
}

/** Whether the conversation should end, or will after `more` failed calls. */
export function hasStalled({ idle, seen }: ProgressMeter, turns: number, more = 0): boolean {
  return idle + more >= turns - 1e-9 || Object.values(seen).some((times) => times + more >= MOST_REPEATS);
}
