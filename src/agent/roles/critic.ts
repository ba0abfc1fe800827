/** The critic screens a committee's proposals before any is rated or paid for. */

import type { Message } from "../../model/model.ts";
import { labelled, readMarkdown } from "../text/markdown.ts";
import { type Entry, numbered } from "./rater.ts";
import { consultation, type Situation } from "../situation.ts";

export function askCritic(situation: Situation, entries: Entry[]): Message[] {
  return consultation(
    situation,
    "Lean accepts each of these sketches, apart from its `sorry`s.",
    ...numbered(entries),
    `Which of them cannot become a proof, because an open lemma is false or as hard as the goal? Give a line for each such sketch, and none for the others:
FLAW 1: the lemma at fault, and why`,
  );
}

/** The flaw of each entry, or null. A critic who faults them all has told none apart. */
export function readFlaws(reply: string, entries: number): (string | null)[] {
  const { prose } = readMarkdown(reply);
  const flaws = Array.from({ length: entries }, (_, index) => labelled(prose, `flaw ${index + 1}`));
  const real = flaws.map((flaw) => (flaw && !/^none\b/i.test(flaw) ? flaw.slice(0, 1000) : null));
  return real.includes(null) ? real : real.map(() => null);
}
