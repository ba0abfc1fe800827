/** The plain repair loop, on a goal and on its negation. */

import { disprove, prove } from "../agents/proposer.ts";
import { difficultyOf } from "./consult.ts";
import { type Brief, Episode } from "./episode.ts";
import type { Node } from "./node.ts";

const NEGATION_TURNS = 2;

export function hasExpert({ job }: Node): boolean {
  const { model } = job.batch.services;
  return model !== null && model.nameOf("expert") !== model.nameOf("proposer");
}

/** Who writes proofs, and for how many turns, once the first episode has failed. A hard goal gets more fresh starts. */
export function laterProver(node: Node): Pick<Brief, "role" | "turns"> {
  const turns = Math.ceil(node.job.options.turns * (1 - difficultyOf(node) / 2));
  return { role: hasExpert(node) ? "expert" : "proposer", turns };
}

function proving(node: Node, prover: Pick<Brief, "role" | "turns">): Episode {
  const { kind, slots } = node.job.task.target;
  const refutable = node.isTarget ? kind === "theorem" && slots.length === 0 : !node.position.negates;
  if (node.isAim) node.job.report({ step: "direct" });
  return new Episode(node, { ...prover, step: "direct", task: prove(node.goal, refutable) });
}

/** The goal's first episode, which the cheap pass may have begun. */
export function firstEpisode(node: Node): Episode {
  const { turns } = node.job.options;
  return node.once("direct", () => proving(node, { role: "proposer", turns }));
}

export function freshEpisode(node: Node): Episode {
  return proving(node, laterProver(node));
}

/** An episode on the target's negation, if that has had less than its share of the calls. */
export async function negationEpisode(root: Node): Promise<Episode | null> {
  const { spent, options } = root.job;
  const negation = spent.negationCalls < options.negationShare * spent.calls ? await root.negation() : null;
  if (!negation?.open) return null;
  const task = disprove(root.goal.name);
  return new Episode(negation, { role: "proposer", step: "negation", task, turns: NEGATION_TURNS, mayDecline: true });
}
