import type { Sketch } from "../../lean/protocol.ts";
import type { Author } from "../../store/graph/attempts.ts";
import { goalsBelow } from "../../graph/status.ts";
import { citableAt, lineageOf } from "./goals.ts";
import { neededBy, nodeOf } from "./sketches.ts";
import type { LocalGoal } from "./state.ts";

/** Why a sketch that Lean accepts is no step forward: a hole restates a goal above it, or needs the goal itself. */
export async function circularityOf(local: LocalGoal, { holes }: Sketch, { step }: Author): Promise<string | null> {
  if (step === "partial") return null;
  const { workbench, search } = local.target;
  const ancestors = lineageOf(local).map(({ goal }) => goal);
  const citable = citableAt(local).map(({ goal }) => goal.key);
  const needed = holes.filter((hole) => hole.needed);
  // A draft keeps most of its holes from one check to the next, and these have been looked at.
  const vetted = local.sketches.filter((sketch) => !["automation", "partial"].includes(nodeOf(sketch).step));
  const known = new Set(vetted.flatMap(neededBy).map(({ goal }) => goal.key));
  for (const hole of needed.filter(({ key }) => !known.has(key))) {
    const same = ancestors.findIndex(({ key }) => key === hole.key);
    // A rewording that has been proved is welcome.
    if (same < 0 && (step === "automation" || citable.includes(hole.key) || search.graph.find(hole.key)?.verified))
      continue;
    const index = same >= 0 ? same : await workbench.lookUp("restates", { ...local.site.place, goal: hole, ancestors });
    const restated = ancestors[index ?? -1];
    if (!restated) continue;
    const what = hole.stated ? `The lemma \`${hole.name}\`` : "A `sorry`";
    return `${what} only restates \`${restated.name}\`. Each hole has to be a real step, easier than the goal.`;
  }
  const below = goalsBelow(
    search.graph,
    needed.map(({ key }) => key),
  );
  return below.has(local.goal.key) ? "This is circular: the plan for one of its lemmas needs the goal." : null;
}
