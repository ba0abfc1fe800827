/** The strategist gives breadth: distinct ways into a proof, each with first steps that Lean can try out. */

import type { Message } from "../../model/model.ts";
import { bullets, fenced, readMarkdown } from "../text/markdown.ts";
import { consultation, type Situation } from "../situation.ts";

export interface Strategy {
  hint: string;
  /** Tactic scripts, each going on where the one before it stops. */
  steps: string[];
}

const LOOKAHEAD_DEPTH = 2;

export function askStrategist(situation: Situation, wanted: number, tried: string[]): Message[] {
  return consultation(
    situation,
    bullets("Strategies that were tried already:", tried),
    `Give ${wanted} really different strategies for proving the goal, and do not carry them out. Write each in this form:`,
    `STRATEGY: the key idea in two or three sentences, with the lemma or the generalisation that makes it work\n${fenced("the first tactic step")}\n${fenced("a second step (optional)")}`,
    "Lean will run the steps straight after the goal's `by`, to see which goals they leave.",
  );
}

export function readStrategies(reply: string): Strategy[] {
  const answer = reply.split(/<\/think(?:ing)?>/).at(-1) ?? "";
  return answer
    .split(/^[ \t#*_\d.-]*STRATEGY[ \d*_]*:[ *_]*/im)
    .slice(1)
    .map(readMarkdown)
    .filter(({ prose }) => prose)
    .map(({ prose, blocks }) => ({
      hint: prose.slice(0, 1500),
      steps: blocks.slice(0, LOOKAHEAD_DEPTH).map(({ code }) => code),
    }));
}
