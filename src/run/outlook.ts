/** What the next dollars would go to, as far as the store tells it. A run decides afresh after every episode. */
import { searchTable } from "../config/search.ts";
import type { Database } from "../store/database.ts";
import { blueprintOf, GoalReader, isStuck, lemmasLeft } from "../store/read/blueprint.ts";
import { candidatesAmong } from "../store/read/candidates.ts";
import type { Standing } from "../store/read/standing.ts";
import { findingsOf } from "../store/findings.ts";
import { worthsIn } from "./order.ts";

export interface Prospect {
  target: Standing;
  /** What its next episode starts from. */
  next: "first try" | "conversation" | "lemmas" | "new approach";
  /** Of its plan. */
  lemmas: { key: string; name: string }[];
  /** A rater's guess at its chance, from 0 to 1. */
  forecast: number | null;
  /** On every night so far. */
  episodes: number;
  costUsd: number;
}

const SHOWN = 5;

/** The open targets that would be paid for first, in the order of `--list`. */
export function outlookFor(db: Database, targets: Standing[]): Prospect[] {
  const worthOf = worthsIn(db, searchTable.parse({}).turns);
  const ranked = candidatesAmong(db, targets)
    .map((candidate) => ({
      ...candidate,
      worth: worthOf(candidate.groupKey ?? "", candidate.attributes, findingsOf(db, candidate.target.id)),
    }))
    .toSorted((a, b) => b.worth - a.worth);
  const goals = new GoalReader(db);
  return ranked.slice(0, SHOWN).map(({ target, key, forecast, episodes, costUsd, outcome }) => {
    const blueprint = episodes > 0 ? blueprintOf(goals, goals.find(key)) : null;
    // The holes that automation leaves are never paid for.
    const isPlan = blueprint?.sketchId && goals.graph.sketch(blueprint.sketchId).step !== "automation";
    const left = isPlan ? lemmasLeft(blueprint).filter(isStuck) : [];
    const lemmas = left
      .filter(({ state }) => state !== "paused")
      .map((lemma) => ({ key: lemma.key, name: lemma.name }));
    const isUnfinished = outcome === "progress" || outcome === "headway" || outcome === "cut";
    const afterStall = lemmas.length > 0 ? "lemmas" : "new approach";
    const next = episodes === 0 ? "first try" : isUnfinished ? "conversation" : afterStall;
    return { target, next, lemmas: next === "lemmas" ? lemmas : [], forecast, episodes, costUsd };
  });
}

export const NEXT_IN_WORDS: Record<Prospect["next"], string> = {
  "first try": "A first try",
  conversation: "Going on with its last conversation",
  lemmas: "The open lemmas of its plan",
  "new approach": "A fresh try or a new plan",
};
