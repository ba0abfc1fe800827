/** All that the search reads from the store and writes to it. */
import { replyTo, tokensOfCall, unreadReplies } from "./calls.ts";
import { saveOutcome } from "./commands.ts";
import { conversationsOf, saveConversation } from "./conversations.ts";
import type { Database } from "./database.ts";
import * as episodes from "./episodes.ts";
import { addFindings, findingsOf } from "./findings.ts";
import { findFailure, saveAttempt } from "./graph/attempts.ts";
import * as goals from "./graph/goals.ts";
import * as journal from "./graph/journal.ts";
import * as lemmas from "./graph/lemmas.ts";
import * as opinions from "./graph/opinions.ts";
import * as progress from "./graph/progress.ts";
import { bestSketch, hintsShownTo, rankedSketches, shareAutomated } from "./graph/sketches.ts";
import * as parts from "./parts.ts";
import * as passes from "./passes.ts";
import { saveHints } from "./targets.ts";

const QUERIES = {
  ...episodes,
  ...goals,
  ...journal,
  ...lemmas,
  ...opinions,
  ...parts,
  ...passes,
  ...progress,
  bestSketch,
  hintsShownTo,
  rankedSketches,
  shareAutomated,
  addFindings,
  conversationsOf,
  findFailure,
  findingsOf,
  replyTo,
  saveAttempt,
  saveConversation,
  saveHints,
  saveOutcome,
  tokensOfCall,
  unreadReplies,
};

type Bound<Query> = Query extends (db: Database, ...rest: infer Rest) => infer Result
  ? (...rest: Rest) => Result
  : never;

export type SearchStore = { [Name in keyof typeof QUERIES]: Bound<(typeof QUERIES)[Name]> } & {
  /** Writes all of it, or nothing. */
  atomically: <Result>(work: () => Result) => Result;
};

export function searchStore(db: Database): SearchStore {
  const bound = Object.entries(QUERIES).map(([name, query]) => [
    name,
    (...rest: unknown[]): unknown => Reflect.apply(query, null, [db, ...rest]),
  ]);
  return { ...Object.fromEntries(bound), atomically: (work) => db.transaction(work)() };
}
