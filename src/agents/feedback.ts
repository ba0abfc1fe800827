/** Lean's verdict as a person at the editor would see it. */

import type { Diagnostic } from "../lean/protocol.ts";
import type { Result } from "../store/graph/attempts.ts";
import { fenced, paragraphs, shortened } from "./markdown.ts";

export const SHOWN_ERRORS = 8;

export const GO_ON =
  "Go on, even if the problem is hard or known to be open: Lean decides what is proved, and a partial result is kept. End your reply with your best try in a Lean block.";

export const STILL_STUCK = "This plan leaves the very lemmas that are stuck. Split or restate them.";
export const CUT_SHORT = "Your reply was cut off by the token limit. Think less and write a shorter proof.";
export const REPEATED = "This very text has been tried before, so change it. Here is what came of it.";
export const PROVE_THE_REST = "Lean accepts this apart from the `sorry`s. Send it again with all of them proved.";
export const ASK_LESSON =
  'This may be your last try here. Add a line that starts with "Lesson:" and tells the next prover what was tried and what to avoid.';

export function repair(deadEnd: string | null): string {
  const warning = `The mistake lies before the failing step, whose goal cannot be proved: ${deadEnd}\n`;
  return `${deadEnd ? warning : ""}Send the corrected block.`;
}

export function restsOn(names: string[]): string {
  return `Lean accepts this, but it rests on ${names.map((name) => `\`${name}\``).join(", ")}, which nobody has proved. Find a proof that does without. \`simp\` may use such a lemma silently, and \`simp only\` does not.`;
}

export function feedback({ verdict, failure, text, message, errors }: Result): string {
  if (errors.length === 0) return `${verdict === "refused" ? "This was not checked" : "This failed"}: ${message}`;
  const lines = text.split("\n");
  const hidden = errors.length - SHOWN_ERRORS;
  return paragraphs(
    ...errors.slice(0, SHOWN_ERRORS).map((error) => described(error, lines)),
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
export function gist({ text, message, errors }: Result): string {
  const [first] = errors;
  const place = first ? `\`${text.split("\n")[first.line - 1]?.trim().slice(0, 120)}\` failed: ` : "";
  return `${place}${(first?.message ?? message ?? "").replace(/\s+/g, " ").slice(0, 300)}`;
}
