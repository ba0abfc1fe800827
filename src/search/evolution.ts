/** A population of sketches for one goal. Opinions choose what is worked on, and only Lean says what holds. */

import { askCritic, readFlaws } from "../agents/critic.ts";
import { mutate, NUDGES } from "../agents/proposer.ts";
import { critiqueOf } from "../store/graph/opinions.ts";
import { updateSketch } from "../store/graph/sketches.ts";
import { follow, fund, type Solve } from "./blueprint.ts";
import type { Branch } from "./branch.ts";
import { breadth } from "./breadth.ts";
import { revive } from "./cache.ts";
import { opinion } from "./consult.ts";
import { situationOf } from "./describe.ts";
import { freshEpisode, laterProver } from "./direct.ts";
import { Episode } from "./episode.ts";
import { probe } from "./free.ts";
import type { Node } from "./node.ts";
import { drop, entryOf, membersOf, rate } from "./population.ts";
import { drawParent, eliteOf, shuffled } from "./selection.ts";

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

async function fundBest(node: Node, solve: Solve): Promise<void> {
  if (!node.payable) return;
  const tried = node.branches.filter((branch) => branch.tried).map(({ stored }) => stored.id);
  const untried = membersOf(node).filter(({ id }) => !tried.includes(id));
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
