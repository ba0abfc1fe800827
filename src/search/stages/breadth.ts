/** Several distinct strategies, looked into with Lean before any is paid for. */
import { followHint } from "../../agent/roles/proposer.ts";
import { askStrategist, readStrategies } from "../../agent/roles/strategist.ts";
import { type Hint, hintsOf, saveHint } from "../../store/graph/opinions.ts";
import { opinion } from "../paid/calls.ts";
import { startConversations } from "../paid/conversations.ts";
import { situationOf } from "../paid/describe.ts";
import { attempt } from "../target/attempt.ts";
import { isBehind, isSelected, isSettled, subjectOf } from "../target/goals.ts";
import { isAlive, leftOf, neededBy } from "../target/sketches.ts";
import { Effort, type LocalGoal, type LocalSketch } from "../target/state.ts";
import { untilChecked } from "../target/target.ts";
import { laterProver, needsMore } from "./direct.ts";
import type { Stage } from "./stage.ts";

interface Approach {
  hint: Hint;
  /** The deepest of its first steps that Lean accepts. */
  start?: LocalSketch;
}

/** Each strategy gets a proposer. A lemma gets only the most promising one. */
export const breadth: Stage = {
  name: "breadth",
  step: "blueprint",
  effort: Effort.all,
  role: "strategist",
  isDue(local) {
    const { strategy, breadth: wanted } = local.target.search.options;
    return wanted > 0 && strategy !== "direct" && needsMore(local) && isBehind(local, "breadth", "restart");
  },
  async run(local, signal) {
    const approaches = (await approachesTo(local, signal)).toSorted((a, b) => workLeftBy(a) - workLeftBy(b));
    const briefs = approaches.slice(0, isSelected(local) ? undefined : 1).map(({ hint, start }) => {
      const task = followHint(
        hint.text,
        start ? { text: start.text, left: leftOf(start).map(({ goal }) => goal.statement) } : null,
      );
      return { stage: "breadth", role: laterProver(local), step: "hint", task, hintId: hint.id };
    });
    startConversations(local, briefs);
  },
};

/** The hints that an earlier run paid for and did not try, or else new ones. */
async function approachesTo(local: LocalGoal, signal: AbortSignal): Promise<Approach[]> {
  const { db, options } = local.target.search;
  const known = hintsOf(db, local.goal.key);
  const untried = known.filter(
    ({ id, tries }) => tries === 0 && !local.conversations.some(({ brief }) => brief.hintId === id),
  );
  if (untried.length > 0) return untried.map((hint) => ({ hint }));
  const messages = askStrategist(
    await situationOf(local),
    options.breadth,
    known.slice(-8).map(({ text }) => text),
  );
  const reply = await opinion(local, { role: "strategist", step: "hint", messages }, signal);
  const strategies = readStrategies(reply?.message.content ?? "").slice(0, options.breadth);
  const approaches = strategies.map(async ({ hint: text, steps }): Promise<Approach> => {
    const hint = saveHint(db, local.goal.key, text);
    return { hint, start: await lookAhead(subjectOf(local), hint, steps) };
  });
  return (await Promise.all(approaches)).filter(({ hint }) => hint.tries === 0);
}

/** Runs the steps one after another. The goals that they leave get the free stages. */
async function lookAhead(local: LocalGoal, hint: Hint, steps: string[]): Promise<LocalSketch | undefined> {
  let deepest: LocalSketch | undefined;
  const author = { role: "strategist", step: "lookahead", hintId: hint.id };
  for (let depth = 1; depth <= steps.length && !isSettled(local); depth++) {
    const script = steps.slice(0, depth).join("\n").replaceAll("\n", "\n  ");
    const { salvage } = await attempt(local, `by\n  ${script}`, author);
    if (!salvage) break;
    const { sketch } = await attempt(local, salvage, author);
    if (sketch) await untilChecked(local.target, sketch);
    if (sketch && isAlive(sketch)) deepest = sketch;
  }
  return deepest;
}

/** The share of its goals that an approach leaves open, then their size. One that Lean could not start comes last. */
function workLeftBy({ start }: Approach): number {
  if (!start) return 2;
  const size = leftOf(start).reduce((sum, { goal }) => sum + goal.statement.length, 0);
  return leftOf(start).length / neededBy(start).length + size / (size + 1000) / 10;
}
