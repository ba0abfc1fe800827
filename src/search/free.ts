/** All that costs no money. */

import { versionsOf } from "../store/graph/goals.ts";
import { populationOf } from "../store/graph/sketches.ts";
import { attempt, type Trial } from "./attempt.ts";
import { automateDeeply, automateQuickly, testForFalsity } from "./automation.ts";
import { listen, recallProofs, recallReplies, revive } from "./cache.ts";
import type { Branch } from "./branch.ts";
import type { Node } from "./node.ts";
import { hearNeighbours } from "./submit.ts";

/** How many of a goal's stored sketches are taken up at once. Evolution takes up the others as it needs them. */
const REVIVED = 3;

/** Deep automation beside a model, on a target and on a lemma. */
const DEEP_SECONDS = { target: 20, lemma: 8 };

/** The cache, quick automation, a test for counterexamples, and the stored sketches. */
export function freePass(node: Node): Promise<void> {
  return node.once("free", async () => {
    listen(node);
    const broken = await recallProofs(node);
    await recallReplies(node);
    if (node.isTarget && node.open && node.job.options.auto) node.job.report({ step: "automation" });
    await automateQuickly(node);
    if (!node.open) return;
    const negation = await node.negation();
    if (negation) {
      listen(negation);
      await recallProofs(negation);
      await recallReplies(negation);
    }
    await testForFalsity(node, negation);
    for (const trial of broken) await salvage(trial);
    await reviveBest(node);
  });
}

async function reviveBest(node: Node): Promise<void> {
  const { db } = node.job;
  if (!node.open) return;
  const stored = versionsOf(db, node.goal).flatMap((key) => populationOf(db, key, REVIVED));
  for (const sketch of stored.slice(0, REVIVED)) if (node.open) await revive(node, sketch);
  for (const branch of node.branches) if (branch.stored.step !== "automation") await probe(branch);
}

/** Gives every lemma of a sketch, cited or not, the free pass. */
export function probe(branch: Branch): Promise<void> {
  return branch.pursue(freePass, branch.children);
}

/** Keeps what works of a failed proof: its broken steps become holes, and get the free pass. */
export async function salvage({ node, salvage: code, id }: Trial): Promise<Branch | undefined> {
  if (!code || !node.open || !node.job.options.salvage) return undefined;
  const { branch } = await attempt(node, code, { role: "salvage", step: "salvage", parentId: id });
  if (branch) await probe(branch);
  return branch;
}

/** Queues deep automation beside the model's calls. The function that it returns sees it done. */
export function automateBeside(node: Node): () => Promise<void> {
  const { job } = node;
  const seconds = DEEP_SECONDS[node.isTarget ? "target" : "lemma"];
  return node.once("deep", () =>
    job.batch.background.add((interrupt) => automateDeeply(node, Math.min(seconds, job.secondsLeft / 2), interrupt)),
  );
}

/** The free pass on a target. The user's partial proof is its first sketch, and is kept if it leads anywhere. */
export async function freeStart(root: Node): Promise<void> {
  const { partial } = root.site;
  const branch = partial ? (await attempt(root, partial, { role: "user", step: "partial" })).branch : undefined;
  if (branch) await probe(branch);
  await hearNeighbours(root, "free");
  await freePass(root);
}
