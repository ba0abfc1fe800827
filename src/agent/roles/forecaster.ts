/** The rater guesses at the chances of many targets at once, so that a small budget goes to the likeliest. */

import type { Message } from "../../model/model.ts";
import { advice } from "../situation.ts";
import { fenced, readMarkdown, shortened } from "../text/markdown.ts";

const STATEMENT_LIMIT = 300;
const DOCSTRING_LIMIT = 200;

export function askForecaster(targets: { name: string; statement: string; docstring: string | null }[]): Message[] {
  const entries = targets.map(({ name, statement, docstring }, index) => {
    const words = docstring ? ` -- ${shortened(docstring, DOCSTRING_LIMIT)}` : "";
    return `${index + 1}. ${name} : ${shortened(statement, STATEMENT_LIMIT)}${words}`.replace(/\s+/g, " ");
  });
  return advice(
    `Simple tactics have not proved these Lean statements:\n${fenced(entries.join("\n"), "text")}`,
    `For each, guess the chance that a model like you proves or refutes it within a few replies. Do not work on the proofs. Give one line for each, with its number and a percentage, and nothing else:
1: 40%`,
  );
}

/** Each target's chance from 0 to 1, or null where the reply gives none. */
export function readForecasts(reply: string, targets: number): (number | null)[] {
  const { prose, blocks } = readMarkdown(reply);
  const text = [prose, ...blocks.map(({ code }) => code)].join("\n");
  const lines = text.matchAll(/^[ *-]*(\d+)[ *]*[:.][ *]+(\d+(?:\.\d+)?) ?(?:%|$)/gm);
  const chances = new Map(Array.from(lines, ([, number, percent]) => [Number(number), Number(percent) / 100]));
  return Array.from({ length: targets }, (_, index) => chances.get(index + 1) ?? null).map((chance) =>
    chance !== null && chance <= 1 ? chance : null,
  );
}
