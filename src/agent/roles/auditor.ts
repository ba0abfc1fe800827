/** The auditor compares a statement with its docstring, and backs a doubt with Lean where it can. */

import type { Reading } from "../../lean/protocol.ts";
import type { Message } from "../../model/model.ts";
import { bullets, fenced, labelled, paragraphs, readMarkdown, shortened } from "../text/markdown.ts";

export interface Opinion {
  doubts: string[];
  /** For the last doubt: tactics that are to prove the claim or, with `refutes`, its negation. */
  evidence: { code: string; refutes: boolean } | null;
}

const LIMITS = { introduction: 3000, definitions: 12_000, related: 3000, claim: 4000, doubt: 600, error: 3000 };
const MOST_DOUBTS = 3;

const RULES = `You review a Lean 4 statement of a mathematical problem before anyone spends effort on it. Find out whether it says what its author meant. Do not try to solve the problem. \`answer(sorry)\` stands for an answer that is not known yet.

The docstring may be as careless as the statement. So hold the statement against the problem as a mathematician would understand it, with the conditions that go without saying on paper, and against what you know of its source.

Work through these steps:
1. Put the claim into words from the Lean alone, with its definitions unfolded. Take types, casts and brackets from the version that Lean reads.
2. Compare that with the docstring: each quantifier and its range, each condition, each constant, sign and index. Compare each definition with its own docstring and with the standard notion of that name.
3. For each variable, put in the smallest values that the hypotheses allow, and work the claim out: 0, 1, 2, a negative number, an empty or infinite set, an empty or one-element type, a zero or constant function or polynomial, equal arguments. Do the same for each definition. Test a formula on a value that you know.
4. Try to cheat. Does a degenerate object witness an ∃, attain an extremum, or fill a set that should be finite? Can the hypotheses be met at all? If the problem is hard and this claim is easy, either way, something is wrong.
5. Look for the usual slips, of which the first is the commonest by far:
- a missing condition: positive, nonzero, nonempty, nonconstant, distinct, finite, a subset, coprime, increasing, connected, Hausdorff;
- a neighbouring notion: limit for limsup, density for upper or lower density, = for ≤, ~ for Θ, maximal for maximum, subgraph for induced subgraph, set for multiset or sequence;
- brackets: how far a quantifier, a ¬ or an ↔ reaches; ∧ for → after ∀, and → for ∧ after ∃;
- a variable or a numeral in ℕ or ℤ where reals are meant, or the reverse; subtraction and division in ℕ; ℝ where the value may be infinite;
- "for all n" where only large n can be meant, as with o(1), log log n or a constant that drops out at n = 0 or 1;
- a constant that may depend on what it should not, or may be zero or negative; ∀ and ∃ exchanged; a section variable that should be bound inside;
- Lean's 0 for x / 0, log 0, sInf ∅, an unbounded sSup or real limsup, the ncard of an infinite set, a divergent ∑'; ZMod 0 is ℤ; IsMinOn and IsMaxOn do not ask for membership;
- indices from 0 where the paper counts from 1; < for ≤; the wrong variable, sign, exponent or order of arguments;
- a recorded answer that contradicts the docstring.

Raise a doubt only if you can name a difference that changes the mathematics, so that the author would edit the statement or a definition on hearing of it. Style, an edge case in which the claim is simply true, and an equivalent wording are no reasons. A fault of another theorem does not count.

End with your verdict. That is either

DOUBT: none

or one line for each separate fault, ${MOST_DOUBTS} at most:

DOUBT: the difference, with the term and the values that show it

If a fault lets a few tactics refute the claim, put its line last and go on:

PROVES: negation
\`\`\`lean
tactics, and nothing else, for the goal ¬ claim
\`\`\`

With "PROVES: claim", the tactics prove a claim that should be hard. Lean checks them right below the statement, so the file's imports, \`open\`s, definitions and local notation are there, but none of its variables: begin with \`intro\`. Classical reasoning and \`decide +kernel\` are welcome. \`native_decide\`, \`sorry\`, new declarations and theorems that have a \`sorry\` are refused.`;

/** `known` are the messages of the findings that needed no model. */
export function askAuditor(reading: Reading, known: string[]): Message[] {
  const { header, introduction, imported, definitions, elaborated, related, written, claim, universes } = reading;
  const section = (title: string, texts: (string | null)[], limit: number): string => {
    const text = texts.filter(Boolean).join("\n\n");
    return text && `${title}\n${fenced(shortened(text, limit))}`;
  };
  const content = paragraphs(
    section("The file begins:", [header, introduction], LIMITS.introduction),
    section("Definitions that it imports:", imported, LIMITS.definitions),
    section("Its own definitions and notation:", definitions, LIMITS.definitions),
    section("The definitions, as Lean reads them:", elaborated, LIMITS.definitions),
    section("The statement refers to these, which are not under review:", related, LIMITS.related),
    `The statement to review:\n${fenced(written)}`,
    section("The claim, as Lean reads it:", [claim], LIMITS.claim),
    reading.isQuestion &&
      "The statement asks whether this claim holds. Either answer is fine, unless it comes for a trivial reason.",
    universes.length > 0 &&
      `In the goal ¬ claim, the universes (${universes.join(", ")}) are the lowest, so \`Empty\`, \`Unit\` and \`Fin 2\` fit a \`Type*\`.`,
    bullets("A program has noted these, which may be harmless. Name one again only if it is a fault:", known),
  );
  return [
    { role: "system", content: RULES },
    { role: "user", content },
  ];
}

export function askAgain(error: string): Message {
  const content = paragraphs(
    `Lean does not accept those tactics:\n${fenced(shortened(error, LIMITS.error), "text")}`,
    "Give your whole verdict again: mend the tactics, keep the doubt without them, or withdraw it.",
  );
  return { role: "user", content };
}

/** Null if the reply gives no verdict. */
export function readOpinion(reply: string): Opinion | null {
  const { prose, blocks } = readMarkdown(reply);
  const lines = prose.split("\n").flatMap((line) => labelled(line, "doubt") ?? []);
  if (lines.length === 0) return null;
  // What stands before a "none" has been withdrawn.
  const standing = lines.slice(lines.findLastIndex((line) => /^\W*none\W*$|^\W*none\s*[.,:;(–—-]/i.test(line)) + 1);
  const doubts = [...new Set(standing)].slice(-MOST_DOUBTS).map((line) => line.slice(0, LIMITS.doubt));
  const code = blocks.at(-1)?.code.replace(/^\s*by\s*\n/, "");
  // Without the label, a block is a quotation in the reasoning.
  const proves = labelled(prose, "proves");
  const isBacked = doubts.length > 0 && code?.trim() && proves !== null;
  return { doubts, evidence: isBacked ? { code: code!, refutes: !/^\W*claim/i.test(proves) } : null };
}
