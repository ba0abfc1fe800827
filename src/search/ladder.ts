/** The escalation. Each goal starts at the cheapest step, and moves on only when that has failed. */

import { blueprint, follow, remains, waitingPlan } from "./blueprint.ts";
import { breadth } from "./breadth.ts";
import { firstEpisode, freshEpisode, hasExpert, negationEpisode } from "./direct.ts";
import { generation } from "./evolution.ts";
import { automateBeside, freePass } from "./free.ts";
import type { Node } from "./node.ts";
import { hearNeighbours } from "./submit.ts";
import { byWorth, type Contender, type Step } from "./worth.ts";

/** The steps between `direct` and evolution. */
const MIDDLE: Contender[] = [
  { name: "step:blueprint", step: blueprint, prior: 4 },
  { name: "step:remains", step: remains, prior: 2 },
  { name: "step:breadth", step: breadth, prior: 1 },
];

const first: Step = async (node) => follow(await firstEpisode(node).run(), solve);
/** A plan that is already there comes before any new try. */
const direct: Step = (node) => {
  const plan = waitingPlan(node);
  return plan ? follow(plan, solve) : first(node, solve);
};
const restart: Step = async (node) => follow(await freshEpisode(node).run(), solve);

/** Works on a lemma until it is settled or stuck. */
export function solve(lemma: Node): Promise<void> {
  return lemma.once("solve", async () => {
    await freePass(lemma);
    if (!lemma.open) return;
    const automation = automateBeside(lemma);
    await climb(lemma);
    await automation();
    await lemma.assembled();
  });
}

export async function climb(node: Node): Promise<void> {
  const { strategy, planOnly } = node.job.options;
  // The free pass may have found a proof from siblings that nobody has started on.
  await node.branches.find((branch) => branch.waitsForSiblings)?.pursue(solve);
  if (planOnly) return climbToPlan(node);
  await take(node, direct);
  if (hasExpert(node) || (node.isAim && node.fallback)) await take(node, restart);
  if (strategy !== "direct") for (const step of byWorth(node.job, MIDDLE)) await take(node, step);
  // Does nothing, unless a plan took its place above.
  await take(node, first);
  const endless = { direct: restart, blueprint: null, evolve: generation }[strategy];
  while (endless && node.isAim && node.payable && !node.fallback) await take(node, endless);
}

async function climbToPlan(root: Node): Promise<void> {
  await follow(waitingPlan(root), solve);
  await blueprint(root, solve);
}

/** Between two steps, a target hears from the neighbours that it rests on, and its negation gets its share. */
async function take(node: Node, step: Step): Promise<void> {
  // A conditional proof of a lemma will do, once the plain loop has looked for a better one.
  if (!node.payable || (node.fallback && !node.isAim && step !== direct)) return;
  await step(node, solve);
  if (!node.isAim || !node.payable || (node.fallback && step === direct)) return;
  if (node.isTarget) await hearNeighbours(node, "done");
  if (node.payable && !node.fallback) await follow(await (await negationEpisode(node))?.run(), solve);
}
