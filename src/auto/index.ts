/** Proving and refuting without a model. Each generator yields its best candidate first, and is lazy. */

import { messageOf } from "../errors.ts";
import type { AtGoal, Goal } from "../lean/protocol.ts";
import { unlessAborted } from "../signals.ts";
import { byCases, byExample, byLemmas, closers } from "./portfolio.ts";
import { call, type Candidate, type Refutation, type Searcher, send, type Toolbox } from "./problem.ts";

export { guessAnswers } from "./answers.ts";
export type { Candidate, Refutation, Toolbox } from "./problem.ts";

const QUICK_SECONDS = 1.5;

/** The limit on checking text that a Lean method has already run. */
const CHECK_SECONDS = 10;

/** Library search is not started with less time than this. */
const LIBRARY_SECONDS = 1;

/** A long pass leaves this share of its time for polishing and checking what it finds. */
const RESERVE = 0.1;
/** And the hammer gets this share at least. */
const HAMMER_SHARE = 0.25;
/** Lean's own library seldom settles a goal about the user's programs. */
const PROGRAM_HAMMER_SHARE = 0.1;
/** A postcondition that takes longer than this share is better left to the search. */
const VERIFY_SHARE = 0.4;
/** Without Mathlib the search has less to offer. */
const PROGRAM_VERIFY_SHARE = 0.55;

/** What a remote goal gets of the short pass, of the long pass and of the refutation. */
const REMOTE_SHARES = { quick: 0.5, search: 0.15, hammer: 0.08, refute: 0.1 };

const remoteGoals = new WeakMap<Goal, boolean>();

/** Few goals that the search has no rules for yield to more time, so they get a fraction of it. */
async function isRemote(toolbox: Toolbox, at: AtGoal): Promise<boolean> {
  if (!toolbox.tactics.includes("norm_num")) return false;
  if (!remoteGoals.has(at.goal)) {
    const { result } = await call(toolbox, "remote", { ...at, lemmas: [], seconds: QUICK_SECONDS });
    if (result !== null) remoteGoals.set(at.goal, result);
  }
  return remoteGoals.get(at.goal) ?? false;
}

/** The share of the long pass that a goal gets, as far as the short pass has found out. */
export function reachOf(goal: Goal): number {
  return remoteGoals.get(goal) ? REMOTE_SHARES.search + REMOTE_SHARES.hammer : 1;
}

/** Yields what a method finds, and returns the seconds that it took. */
async function* searchBy(
  toolbox: Toolbox,
  method: Searcher,
  params: AtGoal & { seconds: number; quick?: boolean; premises?: string[] },
): AsyncGenerator<Candidate, number> {
  const { result, spent } = await call(toolbox, method, params);
  toolbox.onTrace?.(result?.trace ?? []);
  if (result?.found) yield { ...result.found, seconds: CHECK_SECONDS };
  return spent;
}

/** The short pass that comes before any model call. It yields only whole proofs. */
export async function* quick(toolbox: Toolbox, at: AtGoal): AsyncGenerator<Candidate> {
  if (!toolbox.methods.includes("search")) {
    yield* closers(toolbox, at.goal);
    const stated = at.lemmas?.length ? await send(toolbox, "state", { ...at, lemmas: at.lemmas }) : null;
    const lemmas = stated?.ok ? stated.result.flatMap((lemma) => lemma ?? []) : [];
    return yield* byLemmas(toolbox, at.goal, lemmas);
  }
  const share = (await isRemote(toolbox, at)) ? REMOTE_SHARES.quick : 1;
  yield* searchBy(toolbox, "search", { ...at, seconds: QUICK_SECONDS * share, quick: true });
}

/** Everything else, within about `seconds`. A search that fails may yield a sketch with holes. */
export async function* deep(toolbox: Toolbox, at: AtGoal, seconds: number): AsyncGenerator<Candidate> {
  if (await isRemote(toolbox, at)) {
    // A search that is no longer than the short pass would only repeat it.
    const searching = seconds * REMOTE_SHARES.search;
    if (searching > QUICK_SECONDS * REMOTE_SHARES.quick)
      yield* searchBy(toolbox, "search", { ...at, seconds: searching });
    if (seconds > LIBRARY_SECONDS)
      yield* hammer(toolbox, at, Math.max(LIBRARY_SECONDS, seconds * REMOTE_SHARES.hammer));
    return;
  }
  const searcher = (["discover", "search"] as const).find((name) => toolbox.methods.includes(name));
  // The library knows nothing of the user's definitions, so with any of those it gets only the time left over.
  const order =
    at.goal.definitions.length === 0 ? (["suggest", searcher] as const) : (["verify", searcher, "suggest"] as const);
  const isProgram = at.goal.definitions.length > 0 && !toolbox.tactics.includes("norm_num");
  const forHammer = hasHammer(toolbox) ? seconds * (isProgram ? PROGRAM_HAMMER_SHARE : HAMMER_SHARE) : 0;
  const forVerify = seconds * (isProgram ? PROGRAM_VERIFY_SHARE : VERIFY_SHARE);
  let left = seconds * (1 - RESERVE) - forHammer;
  for (const method of order) {
    if (!method) yield* byCases(toolbox, at.goal);
    else if (left > (method === "suggest" ? LIBRARY_SECONDS : 0)) {
      left -= yield* searchBy(toolbox, method, { ...at, seconds: method === "verify" ? forVerify : left });
    }
  }
  if (left + forHammer > LIBRARY_SECONDS) yield* hammer(toolbox, at, left + forHammer);
}

function hasHammer({ methods, premises }: Toolbox): boolean {
  return premises !== undefined && ["hammer", "librarySurvey"].every((method) => methods.includes(method));
}

/** It comes last, so that only a goal which nothing else proves waits for the library's index. */
export async function* hammer(toolbox: Toolbox, at: AtGoal, seconds: number): AsyncGenerator<Candidate> {
  if (!hasHammer(toolbox) || toolbox.options?.signal?.aborted) return;
  const premises = await unlessAborted(toolbox.premises!(at), toolbox.options?.signal).catch((error: unknown) => {
    if (!toolbox.options?.signal?.aborted) toolbox.onFault?.(`automation (premises) failed: ${messageOf(error)}`);
    return null;
  });
  if (premises) yield* searchBy(toolbox, "hammer", { ...at, premises, seconds });
}

/** Candidates for `negation`. Unless `thorough`, it takes little of `seconds` if the goal passes its tests. */
export async function* refute(
  toolbox: Toolbox,
  at: AtGoal,
  negation: Goal | null,
  seconds: number,
  thorough = false,
): AsyncGenerator<Refutation> {
  if (!toolbox.methods.includes("refute")) {
    return yield* negation && !thorough ? byExample(toolbox, at.goal, negation) : [];
  }
  const share = (await isRemote(toolbox, at)) ? REMOTE_SHARES.refute : 1;
  // Tests that have said nothing of such a goal say no more when they go on.
  if (thorough && share < 1) return;
  const subject = { goal: negation ?? at.goal, negated: !!negation };
  const { result } = await call(toolbox, "refute", { ...at, ...subject, seconds: seconds * share, thorough });
  if (result) yield { ...result, seconds: CHECK_SECONDS };
}

/** In words, how far tests bear out a goal that has not been refuted. */
export async function tested(toolbox: Toolbox, at: AtGoal): Promise<string> {
  const { result } = await call(toolbox, "tally", { ...at, seconds: QUICK_SECONDS });
  const { held, failed, undecided } = result ?? { held: 0, failed: 0, undecided: 0 };
  if (held + failed === 0) return "No case could be tested, so nothing is known of whether it holds.";
  const outcome =
    failed > 0 ? `It seems to fail in ${failed}, which Lean could not confirm.` : "None fails, which is no proof.";
  const rest = undecided > 0 ? ` Another ${undecided} could not be tested.` : "";
  return `Cases tested: ${held + failed}. ${outcome}${rest}`;
}
