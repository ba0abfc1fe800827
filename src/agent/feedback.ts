/** Lean's verdict as a person at the editor would see it. */

import type { Definition, Diagnostic } from "../lean/protocol.ts";
import type { AttemptResult } from "../store/graph/attempts.ts";
import { bullets, fenced, paragraphs, shortened } from "./text/markdown.ts";

export const SHOWN_ERRORS = 8;
/** Code for many targets has many proofs, which are all mended in one reply. */
const SHOWN_TEAM_ERRORS = 30;

/** What came of a candidate, once all that costs nothing has been done with it. */
export interface Report extends AttemptResult {
  attemptId: number | null;
  /** The same candidate had been checked before. */
  repeated: boolean;
  /** It was checked, and is neither a repetition nor a plan that leads nowhere. */
  isNew: boolean;
  /** The names of its lemmas that Lean accepted, and how many of them were new. */
  kept: string[];
  newLemmas: number;
  /** The keys of those lemmas. */
  keptKeys: string[];
  definitions: Definition[];
  spareErrors: Diagnostic[];
  /** The holes that its sketch still needs, with the length of their statements. Null if it is no sketch. */
  left: { key: string; size: number }[] | null;
  /** It does not try to prove the goal. */
  onlyLemmas: boolean;
  /** Its `sorry`s. */
  holes: { line: number; state: string; status: string }[];
  /** The id of its sketch, if that is worth following. */
  sketchId: number | null;
  /** What is wrong with a text that Lean accepted. */
  objection: string | null;
  /** The goal needs no more work. Only an agent is still there to be told. */
  settles: boolean;
  /** Why a failing step cannot be repaired: its goal is false. */
  deadEnd: string | null;
  /** What it has done for the definitions and the other targets of its team. */
  team?: TeamReport;
}

export interface TeamReport {
  /** The targets that the code has settled, those that automation then has, and those that are left. */
  settled: string[];
  fallen: string[];
  left: string[];
  /** The other targets that it has tried in vain. */
  tried: string[];
  /** Sentences about single targets and definitions. */
  notes: string[];
}

export const GO_ON =
  "Go on, even if the problem is hard or known to be open: Lean decides what is proved, and a partial result is kept.";
export const STILL_STUCK = "This plan leaves the very lemmas that are stuck. Split or restate them.";
export const CUT_SHORT = "Your reply was cut off by the token limit. Think less, and send less Lean at a time.";
export const UNCLOSED = "Your last block has no closing fence, so all that follows its opening was read as Lean.";
export const ASK_LESSON =
  'This may be your last try here. Add a line that starts with "Lesson:" and tells the next prover what was tried and what to avoid.';

export function restsOn(names: string[]): string {
  return `Lean accepts this, but it rests on ${quoted(names)}, which has no proof. Find a proof that does without. \`simp\` may use such a lemma silently, and \`simp only\` does not.`;
}

export function quoted(names: string[]): string {
  return names.map((name) => `\`${name}\``).join(", ");
}

export function feedback(report: Report): string {
  const { repeated, failure, kept, holes, objection, deadEnd, settles, team } = report;
  const isAlone = !team || [...team.settled, ...team.fallen, ...team.left].length <= 1;
  if (settles && !team?.left.length)
    return "Lean accepts this as a proof of the goal. Only the judge's check is left, so stop here.";
  const sorries = holes.map(
    ({ line, state, status }) => `Line ${line}: ${status}\n${fenced(shortened(state, 2000), "")}`,
  );
  return paragraphs(
    repeated && "This very text has been tried before, so change it. Here is what came of it.",
    failure && errorsOf(report, team?.left.length ? SHOWN_TEAM_ERRORS : SHOWN_ERRORS),
    deadEnd && `The mistake lies before the failing step, whose goal cannot be proved: ${deadEnd}`,
    kept.length > 0 && `Lean accepts ${quoted(kept)}. From now on cite by name, without sending the proof again.`,
    kept.length > 0 && failure && "Any other lemma of this code has an error or rests on one, and is not kept.",
    bullets("No errors. The goal at each `sorry`:", sorries),
    objection,
    ...(team?.notes ?? []),
    isAlone ? !objection && !failure && "The goal itself is still open." : standing(team),
  );
}

function standing({ settled, fallen, left }: TeamReport): string {
  return paragraphs(
    settled.length > 0 && `Now settled: ${quoted(settled)}.`,
    fallen.length > 0 && `Automation has proved these from your lemmas: ${quoted(fallen)}.`,
    left.length > 0 && `Still open: ${quoted(left)}.`,
  );
}

export function errorsOf({ verdict, failure, text, message, errors }: AttemptResult, most = SHOWN_ERRORS): string {
  if (errors.length === 0) return `${verdict === "refused" ? "This was not checked" : "This failed"}: ${message}`;
  const lines = text.split("\n");
  const hidden = errors.length - most;
  return paragraphs(
    ...errors.slice(0, most).map((error) => described(error, lines)),
    hidden > 0 && `There are ${hidden} more errors.`,
    failure === "resource_limit" && "The limits cannot be raised much. Find a cheaper step.",
  );
}

function described({ line, column, endLine, endColumn, message, goal }: Diagnostic, lines: string[]): string {
  const source = lines[line - 1] ?? "";
  const width = (endLine === line ? endColumn : Array.from(source).length) - column;
  const pointer = `${" ".repeat(column)}${"^".repeat(Math.max(1, width))}`;
  const state = goal && !message.includes(goal.trim()) ? `\nThe goal there:\n${shortened(goal, 2000)}` : "";
  return `Error at line ${line}:\n${fenced(`${source}\n${pointer}\n${shortened(message, 2000)}${state}`, "")}`;
}

/** One line for a lesson or a diagnosis. */
export function gist({ text, message, errors }: AttemptResult): string {
  const [first] = errors;
  const place = first ? `\`${text.split("\n")[first.line - 1]?.trim().slice(0, 120)}\` failed: ` : "";
  return `${place}${(first?.message ?? message ?? "").replace(/\s+/g, " ").slice(0, 300)}`;
}
