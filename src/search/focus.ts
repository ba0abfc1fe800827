import { goalsBelow, holesOf, populationOf } from "../store/graph/sketches.ts";
import { fund } from "./blueprint.ts";
import { revive } from "./cache.ts";
import { probe } from "./free.ts";
import { solve } from "./ladder.ts";
import type { Node } from "./node.ts";
import { readPlan } from "./plan.ts";

/** Goes down the stored sketches to the lemmas that `--theorem` names, and pays for those alone. */
export async function aim(node: Node): Promise<void> {
  const { db, task } = node.job;
  if (node.isAim) {
    const plan = await readPlan(node);
    if (plan) await fund(plan, solve);
    return solve(node);
  }
  const leadsThere = (key: string): boolean =>
    goalsBelow(db, [key], { uncited: true }).some((each) => task.focus.includes(each));
  for (const sketch of node.open ? populationOf(db, node.goal.key) : []) {
    if (!node.open || !holesOf(db, sketch.id).some(({ key, solved }) => !solved && leadsThere(key))) continue;
    const branch = await revive(node, sketch);
    if (branch) await probe(branch);
    return branch?.pursue(
      aim,
      branch.children.filter(({ goal }) => leadsThere(goal.key)),
    );
  }
}
