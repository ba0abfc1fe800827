/** A population of sketches for one goal. Opinions choose what is worked on, and only Lean says what holds. */

import { askCritic, readFlaws } from "../agents/critic.ts";
import { bullets } from "../agents/markdown.ts";
import { mutate, NUDGES } from "../agents/proposer.ts";
import { askRater, type Entry, readRanking } from "../agents/rater.ts";
import { critiqueOf, rankingsOf, saveRanking } from "../store/graph/opinions.ts";
import { holesOf, populationOf, type StoredSketch, updateSketch } from "../store/graph/sketches.ts";
import { follow, fund, type Solve } from "./blueprint.ts";
import type { Branch } from "./branch.ts";
import { breadth } from "./breadth.ts";
import { revive } from "./cache.ts";
import { opinion } from "./consult.ts";
import { situationOf, standingOf } from "./describe.ts";
import { freshEpisode, laterProver } from "./direct.ts";
import { Episode } from "./episode.ts";
import { probe } from "./free.ts";
import type { Node } from "./node.ts";
import { BASE_ELO, fitRatings, type Rating } from "./rating.ts";
import { drawParent, eliteOf, matchOf, shuffled, strongestFirst } from "./selection.ts";

type Rated = Omit<StoredSketch, "elo"> & Rating;

const MATCH_SIZE = 7;
const INSPIRATIONS = 2;

/** Rates the newcomers, pays for the most promising sketch that has not been tried, and breeds. */
export async function generation(root: Node, solve: Solve): Promise<void> {
  const node = root.subject;
  node.job.report({ step: "evolution" });
  const calls = node.job.spent.calls;
  await rate(node);
  await fundBest(node, solve);
  if (node.payable && membersOf(node).length > 0) await screen(node, await breed(node));
  else {
    await follow(await freshEpisode(root).run(), solve);
    await breadth(root, solve);
  }
  if (node.job.spent.calls === calls) root.staleCalls++;
}

function membersOf({ job, goal }: Node): Rated[] {
  const sketches = populationOf(job.db, goal.key);
  const ratings = fitRatings(
    sketches.map(({ id }) => id),
    rankingsOf(job.db, goal.key),
  );
  return sketches.map((sketch) => ({ ...sketch, elo: BASE_ELO, doubt: 0, ...ratings.get(sketch.id) }));
}

function entryOf({ job, branches }: Node, { id, text }: Pick<StoredSketch, "id" | "text">): Entry {
  const branch = branches.find(({ stored }) => stored.id === id);
  const holes = (): string[] =>
    holesOf(job.db, id).map(({ name, solved }) => `\`${name}\`: ${solved ? "proved" : "open"}.`);
  return { text, standing: branch ? standingOf(branch) : (bullets("Its holes:", holes()) ?? "") };
}

/** One comparison, if some sketch has never been in one. Then the weakest are dropped. */
async function rate(node: Node): Promise<void> {
  const { db, options, batch } = node.job;
  if (!node.payable) return;
  const members = membersOf(node);
  const compared = new Set(rankingsOf(db, node.goal.key).flat());
  if (members.length >= 2 && members.some(({ id }) => !compared.has(id))) {
    const match = shuffled(matchOf(members, MATCH_SIZE), batch.services.random);
    const entries = match.map((member) => entryOf(node, member));
    const reply = await opinion(node, "rater", "evolution", askRater(await situationOf(node), entries));
    if (!reply) return;
    const places = readRanking(reply.message.content, match.length);
    saveRanking(
      db,
      reply.callId,
      places.flatMap(({ index, critique }) => (match[index] ? { id: match[index].id, critique } : [])),
    );
    for (const { index } of places) compared.add(match[index]?.id ?? 0);
  }
  for (const [place, { id, elo }] of strongestFirst(membersOf(node)).entries()) {
    if (compared.has(id)) updateSketch(db, id, { elo });
    if (place >= options.population) drop(node, id, "It was among the weakest of a full population.");
  }
}

function drop({ job, branches }: Node, id: number, death: string): void {
  branches.find(({ stored }) => stored.id === id)?.kill(death);
  updateSketch(job.db, id, { state: "dead", death });
}

async function fundBest(node: Node, solve: Solve): Promise<void> {
  if (!node.payable) return;
  const tried = node.branches.filter((branch) => branch.tried).map(({ stored }) => stored.id);
  const untried = strongestFirst(membersOf(node)).filter(({ id }) => !tried.includes(id));
  const best = untried.find(({ review }) => !review) ?? untried[0];
  const branch = best && (await revive(node, best));
  if (best && !branch && node.open) drop(node, best.id, "It no longer checks.");
  if (!branch) return;
  await probe(branch);
  await fund(branch, solve);
}

/** Several proposers at once, each with a parent, its critique, and other sketches for inspiration. */
async function breed(node: Node): Promise<Branch[]> {
  const { db, options, batch, signal } = node.job;
  const { random } = batch.services;
  const elite = eliteOf(membersOf(node), options.elite);
  const known = new Set(node.branches);
  const children = Array.from({ length: options.proposers }, async () => {
    const parent = drawParent(elite, options.exploration);
    if (!parent) return [];
    updateSketch(db, parent.id, { visits: ++parent.visits });
    const others = shuffled(elite, random).filter((member) => member !== parent);
    const inspirations = others.slice(0, INSPIRATIONS).map(({ text }) => text);
    const critique = critiqueOf(db, parent.id) ?? (parent.review || null);
    const task = mutate({ ...entryOf(node, parent), critique }, inspirations, shuffled(NUDGES, random)[0] ?? "");
    const child = await new Episode(node, { ...laterProver(node), step: "evolution", task, draft: parent.text }).run();
    if (!child || known.has(child) || child.stored.id <= parent.id || signal.aborted) return [];
    known.add(child);
    updateSketch(db, child.stored.id, { parent_id: parent.id });
    return [child];
  });
  return (await Promise.all(children)).flat();
}

/** A child that the critic faults is paid for last. It stays in the population, and may still be a parent. */
async function screen(node: Node, children: Branch[]): Promise<void> {
  if (!node.job.options.critic || children.length < 2 || !node.payable) return;
  const entries = children.map(({ stored }) => entryOf(node, stored));
  const reply = await opinion(node, "critic", "evolution", askCritic(await situationOf(node), entries));
  const flaws = readFlaws(reply?.message.content ?? "", children.length);
  for (const [index, child] of children.entries()) {
    const review = flaws[index];
    if (review) updateSketch(node.job.db, child.stored.id, { review });
  }
}
