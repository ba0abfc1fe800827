/** The rater ranks sketches of one goal, and says what each lacks. */

import type { Message } from "../../model/model.ts";
import { fenced, labelled, readMarkdown, shortened } from "../text/markdown.ts";
import { consultation, type Situation } from "../situation.ts";

export interface Entry {
  text: string;
  /** Which of its holes Lean has closed. */
  holes: string;
}

export function numbered(entries: Entry[]): string[] {
  return entries.map(({ text, holes }, index) => `Sketch ${index + 1}:\n${fenced(shortened(text, 12_000))}\n${holes}`);
}

export function askRater(situation: Situation, entries: Entry[]): Message[] {
  return consultation(
    situation,
    "Lean accepts each of these sketches, apart from its `sorry`s. Their order means nothing.",
    ...numbered(entries),
    `Rank them by how likely each is to become a whole proof. What counts is whether its open lemmas are true and within reach. One hard lemma that hides the whole problem is worse than many easy ones. Give a line for each sketch, then the ranking, best first:
CRITIQUE 1: its weakest point, and how to mend it
RANKING: ${entries.map(() => "number").join(" > ")}`,
  );
}

/** Those of the entries that were ranked, best first. Empty if the reply cannot be read. */
export function readRanking<T extends object>(reply: string, entries: T[]): (T & { critique: string | null })[] {
  const { prose } = readMarkdown(reply);
  const numbers = labelled(prose, "ranking")?.match(/\d+/g)?.map(Number) ?? [];
  const ranked = [...new Set(numbers)].flatMap((number) => {
    const entry = entries[number - 1];
    return entry ? { ...entry, critique: labelled(prose, `critique ${number}`)?.slice(0, 1000) ?? null } : [];
  });
  return ranked.length < 2 ? [] : ranked;
}
