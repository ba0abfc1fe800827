/** The auditor compares a statement with its docstring, and backs a doubt with Lean where it can. */

import type { Reading } from "../../lean/protocol.ts";
import type { Message } from "../../model/model.ts";
import { bullets, fenced, labelled, paragraphs, readMarkdown, shortened } from "../text/markdown.ts";

export interface Opinion {
  text: string;
  /** Tactics that are to prove the claim or, with `refutes`, its negation. */
  evidence: { code: string; refutes: boolean } | null;
}

const LIMITS = { introduction: 3000, definitions: 12_000, siblings: 4000, claim: 4000, doubt: 600, error: 3000 };

const RULES = `You review a Lean 4 statement of a mathematical problem before anyone spends effort on it. Find out whether it says what its author meant. Do not try to solve the problem. \`answer(sorry)\` stands for an answer that is not known yet.

The docstring may be as careless as the statement. So hold the statement against the problem as a mathematician would understand it, with the conditions that go without saying on paper, and against what you know of it.

Work through these steps, briefly:
1. Put the claim into words from the Lean alone, with its definitions unfolded. Compare that with the docstring, clause by clause, and each definition with its own docstring.
2. Put in the smallest values that the hypotheses allow: 0, 1, 2, a negative number, an empty or infinite set, an empty type, a zero or constant function, equal arguments. Is the claim false there?
3. Try to cheat. Does a degenerate object witness an ∃, or fill a set that should be finite? Can the hypotheses be met at all? If the problem is hard and this claim is easy, either way, something is wrong.
4. Look for the usual slips:
- a missing condition: positive, nonempty, finite, distinct, nonconstant, coprime, increasing, connected, Hausdorff;
- "for all n" where only large n can be meant, as with o(1), log log n or a bound that fails for small n;
- a constant that may depend on what it should not, or may be zero or negative; ∀ and ∃ exchanged;
- brackets: how far a quantifier, a ¬ or an ↔ reaches; ∧ for → after ∀, and → for ∧ after ∃;
- a variable or a numeral in ℕ or ℤ where reals are meant, or the reverse; subtraction and division in ℕ;
- Lean's 0 for x / 0, log 0, sInf ∅, an unbounded sSup or real limsup, the ncard of an infinite set, a divergent ∑';
- indices from 0 where the paper counts from 1; < for ≤; a wrong sign, exponent or order of arguments;
- a neighbouring notion: limit for limsup, density for upper density, = for ≤, ~ for Θ, maximal for maximum, subgraph for induced subgraph, set for multiset;
- a recorded answer that contradicts the docstring.

Raise a doubt only if you can name a difference that changes the mathematics. Style, an edge case in which the claim is simply true, and an equivalent wording are no reasons. Most statements are right. A fault of another theorem in the file does not count.

After your reasoning, give your verdict in one of three forms.

DOUBT: none

DOUBT: the most serious difference, on one line, with the term and the values that show it

DOUBT: as above
PROVES: negation
\`\`\`lean
tactics, and nothing else, for the goal ¬ claim
\`\`\`

Use the third form if the slip lets a few tactics refute the claim. With "PROVES: claim", the tactics prove a claim that should be hard. Lean will check them, with the file's imports and \`open\`s.`;

/** `known` are the messages of the findings that needed no model. */
export function askAuditor(reading: Reading, known: string[]): Message[] {
  const { header, introduction, imported, definitions, siblings, written, claim } = reading;
  const section = (title: string, texts: (string | null)[], limit: number): string => {
    const text = texts.filter(Boolean).join("\n\n");
    return text && `${title}\n${fenced(shortened(text, limit))}`;
  };
  const content = paragraphs(
    section("The file begins:", [header, introduction], LIMITS.introduction),
    section("Definitions that it imports:", imported, LIMITS.definitions),
    section("Its own definitions and notation:", definitions, LIMITS.definitions),
    section("Other theorems in it, for comparison:", siblings, LIMITS.siblings),
    `The statement to review:\n${fenced(written)}`,
    section("The claim, as Lean reads it:", [claim], LIMITS.claim),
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
export function readOpinion(reply: string): Opinion | null | undefined {
  const { prose, blocks } = readMarkdown(reply);
  const text = labelled(prose, "doubt");
  if (text === null) return undefined;
  if (/^\W*none\W*$|^\W*none\s*[.,:;(–—-]/i.test(text)) return null;
  const code = blocks.at(-1)?.code.replace(/^\s*by\s*\n/, "");
  // Without the label, a block is a quotation in the reasoning.
  const proves = labelled(prose, "proves");
  const evidence = code?.trim() && proves !== null ? { code, refutes: !/^\W*claim/i.test(proves) } : null;
  return { text: text.slice(0, LIMITS.doubt), evidence };
}
