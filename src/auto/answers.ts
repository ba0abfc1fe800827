/** Values for answer slots. */

import type { Answers, Place, Slot } from "../lean/protocol.ts";
import { call, send, type Toolbox } from "./problem.ts";
import { smallValues, tuples } from "./values.ts";

const GUESS_SECONDS = { usual: 4, least: 0.5 };

/** Each guess that no test backs costs a whole short pass. */
const BLIND_GUESSES = 16;

function assign(slots: Slot[], values: string[]): Answers {
  return Object.fromEntries(slots.map(({ id }, index) => [id, values[index] ?? ""]));
}

/** Lean finds the slots in the goal by these placeholders, and looks for values that pass its tests. */
async function tested(toolbox: Toolbox, place: Place, slots: Slot[], seconds: number): Promise<string[][]> {
  // A proposition is tried at both its values anyway.
  if (!toolbox.methods.includes("guess") || slots.every(({ type }) => type === "Prop")) return [];
  const placeholders = slots.map((_, index) => `(Function.const Nat default ${index})`);
  const marked = { ...place, answers: assign(slots, placeholders) };
  const opened = await send(toolbox, "open", marked);
  if (!opened.ok) return [];
  const params = { ...marked, goal: opened.result.goal, placeholders: slots.length, seconds };
  return (await call(toolbox, "guess", params)).result ?? [];
}

/** Values for all the slots, likeliest first, each to be tried through `Place.answers`. Tests get `share` of their time. */
export async function* guessAnswers(toolbox: Toolbox, place: Place, slots: Slot[], share = 1): AsyncGenerator<Answers> {
  const found = await tested(toolbox, place, slots, Math.max(GUESS_SECONDS.least, GUESS_SECONDS.usual * share));
  const blind = tuples(
    slots.map(({ type }) => smallValues(type)),
    found.length > 0 ? 0 : BLIND_GUESSES,
  );
  for (const values of [...found, ...blind]) yield assign(slots, values);
}
