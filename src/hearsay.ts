import type { Outcome } from "./lean/checker.ts";

/** An outcome that may be the word of one worker on another machine. */
export type Hearsay<Result> = Outcome<Result> & {
  /** Set where it claims that something holds. Gives the same claim if a second Lean agrees, and otherwise the truth. */
  confirm?: (signal?: AbortSignal) => Promise<Outcome<Result>>;
};

/** What may be stored. */
export async function confirmed<Result>(heard: Hearsay<Result>, signal?: AbortSignal): Promise<Outcome<Result>> {
  return heard.confirm ? heard.confirm(signal) : heard;
}
