/** A goal's living sketches in the store, and their ratings. */

import { bullets } from "../agents/markdown.ts";
import { askRater, type Entry, readRanking } from "../agents/rater.ts";
import { rankingsOf, saveRanking } from "../store/graph/opinions.ts";
import { holesOf, populationOf, type StoredSketch, updateSketch } from "../store/graph/sketches.ts";
import { opinion } from "./consult.ts";
import { situationOf, standingOf } from "./describe.ts";
import type { Node } from "./node.ts";
import { BASE_ELO, fitRatings, type Rating } from "./rating.ts";
import { matchOf, shuffled, strongestFirst } from "./selection.ts";

type Rated = Omit<StoredSketch, "elo"> & Rating & { compared: boolean };

const MATCH_SIZE = 7;

/** Strongest first. */
export function membersOf({ job, goal }: Node): Rated[] {
  const sketches = populationOf(job.db, goal.key);
  const rankings = rankingsOf(job.db, goal.key);
  const ids = sketches.map(({ id }) => id);
  const ratings = fitRatings(ids, rankings);
  const compared = new Set(rankings.flat());
  const unrated = { elo: BASE_ELO, doubt: Infinity };
  return strongestFirst(
    sketches.map((sketch) => ({
      ...sketch,
      ...(ratings.get(sketch.id) ?? unrated),
      compared: compared.has(sketch.id),
    })),
  );
}

/** A sketch that this run has not taken up is described from the store. */
export function entryOf({ job, branches }: Node, { id, text }: Pick<StoredSketch, "id" | "text">): Entry {
  const branch = branches.find(({ stored }) => stored.id === id);
  if (branch) return { text, standing: standingOf(branch) };
  const holes = holesOf(job.db, id).map(({ name, solved }) => `\`${name}\`: ${solved ? "proved" : "open"}.`);
  return { text, standing: bullets("Its holes:", holes) ?? "" };
}

/** One comparison, if some sketch has never been in one. Then the weakest are dropped. */
export async function rate(node: Node): Promise<void> {
  const { db, options } = node.job;
  const members = node.payable ? membersOf(node) : [];
  if (members.length < 2 || members.every(({ compared }) => compared)) return;
  await compare(node, matchOf(members, MATCH_SIZE));
  if (!node.open) return;
  for (const [place, { id, elo, compared }] of membersOf(node).entries()) {
    if (compared) updateSketch(db, id, { elo });
    if (place >= options.population) drop(node, id, "It was among the weakest of a full population.");
  }
}

async function compare(node: Node, members: Rated[]): Promise<void> {
  const { db, batch } = node.job;
  const match = shuffled(members, batch.services.random);
  const entries = match.map((member) => entryOf(node, member));
  const reply = await opinion(node, "rater", "evolution", askRater(await situationOf(node), entries));
  if (reply) saveRanking(db, reply.callId, readRanking(reply.message.content, match));
}

export function drop({ job, branches }: Node, id: number, death: string): void {
  branches.find(({ stored }) => stored.id === id)?.kill(death);
  updateSketch(job.db, id, { state: "dead", death });
}
