/** Several distinct strategies, looked into with Lean before any is paid for. */
import { followHint } from "../../agent/roles/proposer.ts";
import { askStrategist, readStrategies } from "../../agent/roles/strategist.ts";
import type { Hint } from "../../store/graph/opinions.ts";
import { opinion, textOf } from "../paid/calls.ts";
import type { Task } from "../paid/conversations.ts";
import { situationOf } from "../paid/describe.ts";
import { attempt } from "../target/attempt.ts";
import { isSelected, isSettled, subjectOf } from "../target/goals.ts";
import { isAlive, leftOf, neededBy } from "../target/sketches.ts";
import type { LocalGoal, LocalSketch, Shift } from "../target/state.ts";
import { untilChecked } from "../target/target.ts";

const SHOWN_AS_TRIED = 8;

interface Approach {
  hint: Hint;
  /** The deepest of its first steps that Lean accepts. */
  start?: LocalSketch;
}

/**
 * The tasks of following the ideas that have not been tried, the most promising first. A lemma takes them one at a time,
 * and so does a target while there are enough others to keep the model busy.
 */
export function followStrategies(local: LocalGoal): Omit<Task, "role">[] {
  const { targets, model, options } = local.target.search;
  const atOnce = isSelected(local) && targets.size < model!.concurrency ? options.breadth : 1;
  const approaches = untried(local).toSorted((a, b) => workLeftBy(a) - workLeftBy(b));
  return approaches.slice(0, atOnce).map(({ hint, start }) => {
    const ahead = start ? { text: start.text, left: leftOf(start).map(({ goal }) => goal.statement) } : null;
    return { step: "hint", task: followHint(hint.text, ahead), hintId: hint.id };
  });
}

function untried(local: LocalGoal): Approach[] {
  const hints = local.target.search.store.hintsOf(local.goal.key).filter(({ tries }) => tries === 0);
  const starts = subjectOf(local).sketches.filter(isAlive);
  return hints.map((hint) => ({ hint, start: starts.findLast(({ hintId }) => hintId === hint.id) }));
}

/** Unless some that were paid for are still untried. */
export async function askForStrategies(shift: Shift): Promise<void> {
  const { local } = shift;
  if (untried(local).length > 0) return;
  const { store, options } = local.target.search;
  const known = store.hintsOf(local.goal.key).map(({ text }) => text);
  const messages = askStrategist(await situationOf(local), options.breadth, known.slice(-SHOWN_AS_TRIED));
  const reply = await opinion(shift, { role: "strategist", step: "hint", messages });
  const strategies = readStrategies(textOf(reply)).slice(0, options.breadth);
  await Promise.all(
    strategies.map(({ hint, steps }) => lookAhead(subjectOf(local), store.saveHint(local.goal.key, hint), steps)),
  );
}

/** Runs the steps one after another. The goals that they leave get the free stages. */
async function lookAhead(local: LocalGoal, hint: Hint, steps: string[]): Promise<void> {
  const author = { role: "strategist", step: "lookahead", hintId: hint.id };
  for (let depth = 1; depth <= steps.length && !isSettled(local); depth++) {
    const script = steps.slice(0, depth).join("\n").replaceAll("\n", "\n  ");
    const { salvage } = await attempt(local, `by\n  ${script}`, author);
    if (!salvage) break;
    const { sketch } = await attempt(local, salvage, author);
    if (sketch) await untilChecked(local.target, sketch);
  }
}

/** The share of its goals that an approach leaves open, then their size. One that Lean could not start comes last. */
function workLeftBy({ start }: Approach): number {
  if (!start) return 2;
  const size = leftOf(start).reduce((sum, { goal }) => sum + goal.statement.length, 0);
  return leftOf(start).length / neededBy(start).length + size / (size + 1000) / 10;
}
