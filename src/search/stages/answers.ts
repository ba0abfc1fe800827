import { guessAnswers } from "../../auto/index.ts";
import { automationShare } from "../policy/chance.ts";
import { holdOn } from "../target/commands.ts";
import { isSettled, runsOf } from "../target/goals.ts";
import { choose } from "../target/offer.ts";
import { Effort, type TargetSearch } from "../target/state.ts";
import { secondsLeft } from "../target/target.ts";
import type { Stage } from "./stage.ts";

/** Each guess costs a short pass, and the model waits for them. No further guess is tried after this long. */
const GUESSING_SECONDS = 6;

/** Tries the answers that models gave before, both truth values, and automation's guesses. Each is a goal of its own. */
export const guess: Stage = {
  name: "guess",
  step: "automation",
  effort: Effort.free,
  isDue: (local, runs) => runs === 0 && local.choices !== undefined,
  async run(question, signal) {
    const { target, goal, site } = question;
    const { search, task } = target;
    const { slots } = task.target;
    await search.until(target, () => [...search.targets].every((other) => !choosesFirst(other, target)));

    const truths = slots.every(({ type }) => type === "Prop") ? ["True", "False"] : [];
    const uniform = truths.map((value) => Object.fromEntries(slots.map(({ id }) => [id, value])));
    const settled = search.store.settledAnswers(task.id);
    const known = slots.every(({ id }) => id in settled)
      ? [settled]
      : [...search.store.answersTo(goal.key), ...uniform];
    const isOver = (): boolean => signal.aborted || isSettled(question);
    for (const answers of known) if (!isOver()) await choose(question, answers);
    if (!search.options.auto || isOver()) return;
    const share = automationShare(task.target.attributes);
    const end = target.clock.seconds + (search.model ? GUESSING_SECONDS : secondsLeft(target)) * share;
    const toolbox = { ...target.workbench.toolbox, options: { signal } };
    for await (const answers of guessAnswers(toolbox, site.place, slots, share)) {
      await choose(question, answers);
      if (isOver() || target.clock.seconds >= end || secondsLeft(target) <= 0) return;
    }
  },
};

/** A theorem above that shares a slot may settle its value for nothing. */
function choosesFirst({ task, root, halted }: TargetSearch, { task: own }: TargetSearch): boolean {
  const shares = task.target.slots.some(({ id }) => own.target.slots.some((slot) => slot.id === id));
  const isAbove = task.source === own.source && task.target.line < own.target.line;
  const willGuess = !halted && (!root || (runsOf(root, "guess") === 0 && !holdOn(root)));
  return shares && isAbove && (willGuess || (!!root && isSettled(root)));
}
