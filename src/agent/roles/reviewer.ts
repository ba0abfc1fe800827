/** The reviewer says whether a blueprint's lemmas are worth paying for. */

import type { Message } from "../../model/model.ts";
import { fenced, labelled, readMarkdown } from "../text/markdown.ts";
import { advice, type Situation, stateOfSearch, surroundings } from "../situation.ts";

/** The plan ends with the goal, which is therefore not stated apart. */
export function askReviewer(situation: Situation, text: string, holes: string): Message[] {
  const informal = situation.goal.informal?.trim();
  return advice(
    surroundings(situation),
    `The last declaration of this plan is the goal. Lean has checked its proof, given the \`sorry\`s:\n${fenced(text)}`,
    informal && !text.includes(informal) ? `The goal in words: ${informal}` : null,
    holes,
    stateOfSearch(situation),
    `Is each open lemma true, and really easier than the goal? Object only if one is false, is the goal in disguise, or is a deep result passed off as a step. Answer in two lines:
REASON: one or two sentences, naming any lemma at fault
VERDICT: accept or reject`,
  );
}

/** The objection to the plan. A reply that cannot be read makes none. */
export function readObjection(reply: string): string | null {
  const { prose } = readMarkdown(reply);
  if (!/^reject\b/i.test(labelled(prose, "verdict") ?? "")) return null;
  return (labelled(prose, "reason") ?? prose).slice(0, 1000);
}
