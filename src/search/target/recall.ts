/** Work that was done under the same circumstances is not done again, on this night or a later one. */
import { digestOf } from "../../digest.ts";
import type { Checker, Outcome } from "../../lean/checker.ts";
import type { Methods, Source } from "../../lean/protocol.ts";
import type { TargetSearch } from "./state.ts";

/** Automation's searches. Their results are only candidates and doubts, so the store need not be trusted with them. */
const SEARCHES: string[] = ["search", "discover", "verify", "hammer", "suggest", "refute", "guess", "audit"];
/** With so many times the seconds, a search is worth making again. */
const LONGER = 1.5;

const sourceDigests = new WeakMap<Source, string>();

/** All that Lean's answer depends on, apart from the request. */
export function circumstancesOf({ search, task }: TargetSearch, source: Source): unknown[] {
  if (!sourceDigests.has(source)) sourceDigests.set(source, digestOf([source.path, source.text]));
  const { fingerprint, imports } = task.environment;
  return [sourceDigests.get(source), fingerprint, imports, search.release, search.options.allowNative];
}

/** `request`, but that automation's searches are answered from the store where they can be. */
export function recalling(target: TargetSearch, request: Checker["request"]): Checker["request"] {
  const { store } = target.search;
  return async (method, params, options) => {
    if (!SEARCHES.includes(method)) return request(method, params, options);
    const { source, seconds: allowed, ...rest } = params as Methods["search"]["params"];
    const digest = digestOf([circumstancesOf(target, source), method, rest]);
    const earlier = store.findPass(digest);
    if (earlier && allowed < LONGER * earlier.allowed)
      return { ok: true, result: earlier.result as never, seconds: earlier.spent, remote: false };

    const outcome = await request(method, params, options);
    if (isFinal(outcome)) store.savePass(digest, { allowed, spent: outcome.seconds, result: resultOf(outcome) });
    return outcome;
  };
}

/** Another machine's word binds no later run, and a crash says nothing about the goal. */
function isFinal(outcome: Outcome<unknown>): boolean {
  return !outcome.remote && (outcome.ok || outcome.cause === "time");
}

function resultOf(outcome: Outcome<unknown>): unknown {
  return outcome.ok ? outcome.result : null;
}
