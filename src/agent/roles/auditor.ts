/** The auditor compares a statement with its docstring, and backs a doubt with Lean where it can. */

import type { Reading } from "../../lean/protocol.ts";
import type { Message } from "../../model/model.ts";
import { bullets, fenced, labelled, paragraphs, readMarkdown, shortened } from "../text/markdown.ts";

export interface Doubt {
  text: string;
  /** Tactics that are to prove the claim or, with `refutes`, its negation. */
  evidence: { code: string; refutes: boolean } | null;
}

const LIMITS = { introduction: 3000, definitions: 20_000, claim: 4000, doubt: 600, error: 3000 };

const RULES = `You review Lean 4 statements of mathematical problems before anyone works on them. Find out whether the statement says what its documentation says, and whether that is a sensible reading of the problem. Do not try to solve the problem.

Read the definitions as carefully as the statement. Try the smallest values that the hypotheses allow: 0, 1, an empty set or type, a constant function. Check the order and scope of quantifiers, brackets, strict and weak inequalities, "for all" where "for all large" is needed, the type of each number, and Lean's values for x / 0, subtraction and division of natural numbers, log, sqrt, and a supremum, limit or sum that does not exist.

Raise a doubt only if you can name a difference that changes the mathematics. Style, a harmless edge case and an equivalent wording are no reasons. \`answer(sorry)\` stands for an answer that is not known yet.

End with one line, about the most serious difference:
DOUBT: the difference in a sentence or two, with the term and the values that show it
or else:
DOUBT: none

If the slip lets a few tactics refute the claim, add the line "PROVES: negation" and a Lean block with only those tactics, for the goal ¬ claim. If it lets them prove a claim that should be hard, add "PROVES: claim" and the tactics for that. Lean will check them.`;

/** `known` are the messages of the findings that needed no model. */
export function askAuditor(reading: Reading, known: string[]): Message[] {
  const { introduction, definitions, written, claim } = reading;
  const content = paragraphs(
    introduction && `The file begins:\n${fenced(shortened(introduction, LIMITS.introduction))}`,
    definitions.length > 0 && `Definitions:\n${fenced(shortened(definitions.join("\n\n"), LIMITS.definitions))}`,
    `The statement:\n${fenced(written)}`,
    `The claim, as Lean reads it:\n${fenced(shortened(claim, LIMITS.claim))}`,
    bullets("A program has noted these, which may be harmless:", known),
  );
  return [
    { role: "system", content: RULES },
    { role: "user", content },
  ];
}

export function askAgain(error: string): Message {
  const content = paragraphs(
    `Lean does not accept those tactics:\n${fenced(shortened(error, LIMITS.error), "text")}`,
    "Answer in the same form: mend the tactics, keep the doubt without them, or withdraw it.",
  );
  return { role: "user", content };
}

/** Null if the reply says that it has none, and undefined if it does not say. */
export function readDoubt(reply: string): Doubt | null | undefined {
  const { prose, blocks } = readMarkdown(reply);
  const text = labelled(prose, "doubt");
  if (text === null) return undefined;
  if (/^\W*none\W*$|^\W*none\s*[.,:;(–—-]/i.test(text)) return null;
  const code = blocks.at(-1)?.code.replace(/^\s*by\s*\n/, "");
  const refutes = !/^\W*claim/i.test(labelled(prose, "proves") ?? "");
  return { text: text.slice(0, LIMITS.doubt), evidence: code?.trim() ? { code, refutes } : null };
}
