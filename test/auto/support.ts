import type { Candidate, Toolbox } from "../../src/auto/index.ts";
import type { Checker } from "../../src/lean/checker.ts";
import type { AtGoal } from "../../src/lean/protocol.ts";
import { Workbench } from "../../src/workbench/workbench.ts";
import { ask, source } from "../support/lean.ts";

/** Long enough that a busy machine changes no result. A search that succeeds ends at once. */
export const SECONDS = 300;

/** Opens a target, with the time limits of automation's requests lifted. */
export async function problem(lean: Checker, text: string, target: string) {
  const place = { source: source(text), target };
  const { methods } = await lean.environment(place.source);
  const { tactics, targets } = await ask(lean, "load", place);
  const { goal, negation } = await ask(lean, "open", place);
  const checker: Toolbox["checker"] = {
    request: (method, params) =>
      lean.request(method, "seconds" in params ? { ...params, seconds: SECONDS } : params, { seconds: 2 * SECONDS }),
  };
  const slots = targets.find(({ name }) => name === target)?.slots ?? [];
  return { toolbox: { checker, methods, tactics } as Toolbox, at: { ...place, goal }, negation: negation!, slots };
}

/** The first candidate that the core accepts as a proof. */
export async function accepted<Found extends Candidate>(lean: Checker, at: AtGoal, candidates: AsyncIterable<Found>) {
  for await (const candidate of candidates) {
    const checked = await ask(lean, "check", { ...at, code: candidate.code }, { seconds: SECONDS });
    if (checked.verdict === "proof") return { ...candidate, ...checked.sketch };
  }
  throw new Error(`No candidate is a proof of ${at.goal.header}`);
}

/** What the tool `evaluate` says of a term at the theorem `goal`. */
export async function evaluated(lean: Checker, file: string, term: string) {
  const { toolbox, at } = await problem(lean, file, "goal");
  const unused = () => Promise.reject(new Error("The library is not needed."));
  const library = { search: unused, suggest: unused, premises: unused };
  return new Workbench(toolbox, { allowNative: false, auto: true }, library).evaluate(at, term);
}
