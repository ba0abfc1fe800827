/** What a sketch is checked for beyond Lean's verdict, before it enters the graph. */

import type { Hole, Sketch } from "../lean/protocol.ts";
import type { Author } from "../store/graph/attempts.ts";
import { goalsBelow } from "../store/graph/sketches.ts";
import type { Node } from "./node.ts";

/** Why a sketch that Lean accepts is no step forward. */
export async function flawOf(node: Node, { holes }: Sketch, { step }: Author): Promise<string | null> {
  const { job, lineage, position } = node;
  if (step === "partial") return null;
  const ancestors = lineage.map(({ goal }) => goal);
  for (const hole of holes) {
    if (!hole.needed || position.siblings?.some(({ goal }) => goal.key === hole.key)) continue;
    const same = ancestors.findIndex(({ key }) => key === hole.key);
    const known = same >= 0 || step === "automation";
    const index = known ? same : await job.lookUp("restates", { ...node.at(), goal: hole, ancestors });
    const restated = ancestors[index ?? -1];
    // A rewording that has been proved is welcome.
    if (!restated || job.verified.has(hole.key)) continue;
    const what = hole.stated ? `The lemma \`${hole.name}\`` : "A `sorry`";
    return `${what} only restates \`${restated.name}\`. Each hole has to be a real step, easier than the goal.`;
  }
  if (job.signal.aborted) return null;
  const below = goalsBelow(
    job.db,
    holes.filter(({ needed }) => needed).map(({ key }) => key),
  );
  return below.includes(node.goal.key) ? "This is circular: the plan for one of its lemmas needs the goal." : null;
}

/** The lemmas of a person's plan whose docstring begins with the mark. "Assumed that …" in a sentence is none. */
export function assumedIn({ holes }: Sketch): Hole[] {
  return holes.filter(({ informal }) => /^\W*(?:ASSUMED\b|[Aa]ssumed\s*(?:[:.,]|$))/.test(informal ?? ""));
}
