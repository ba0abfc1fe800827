/** Which goals a target needs now, and how much may be spent on each. */
import { holdOn } from "./commands.ts";
import { bestProof, isSelected, isSettled, openChoices, runsOf, status, subjectOf, unproved } from "./goals.ts";
import { expectedBy, isAlive, sketchesOf } from "./sketches.ts";
import { Effort, type LocalGoal } from "./state.ts";

/** Whether it has a proof that rests only on targets which this run may still prove. */
export function waitsForNeighbours(local: LocalGoal): boolean {
  const { target } = local;
  if (status(local) !== "conditional") return false;
  const open = unproved(target, bestProof(subjectOf(local))!.assumes);
  return open.every((name) => target.search.verifier.statusOf(target.task, name) === "pending");
}

/** Every unsettled goal that the target can reach through living sketches. A goal that is absent gets no work. */
export function effortsOf(root: LocalGoal): Map<LocalGoal, Effort> {
  const { target } = root;
  const efforts = new Map<LocalGoal, Effort>();
  const least = (...limits: Effort[]): Effort => Math.min(...limits) as Effort;

  const visit = (local: LocalGoal, given: Effort): void => {
    if (isSettled(local) || target.assumed.has(local.goal.key)) return;
    const isHeld = target.halted || holdOn(local) || (waitsForNeighbours(local) && !target.waitsInVain);
    const effort = isHeld ? Effort.cache : isSelected(local) ? Effort.paid : given;
    if ((efforts.get(local) ?? -1) >= effort) return;
    efforts.set(local, effort);
    if (local.negation) visit(local.negation, isSelected(local) ? effort : Effort.cache);
    const likely = runsOf(local, "guess") > 0 ? openChoices(local) : [];
    for (const choice of local.choices ?? [])
      visit(choice, least(effort, likely.includes(choice) ? Effort.deep : Effort.free));
    for (const sketch of sketchesOf(local).filter(isAlive)) {
      const expected = expectedBy(sketch);
      for (const { local: hole } of sketch.holes) {
        // A lemma that the plan does not cite is paid for once a sibling's proof does.
        const most = !expected.includes(hole)
          ? least(sketch.effort, Effort.free)
          : local.siblings.includes(hole)
            ? effort
            : sketch.effort;
        visit(hole, least(effort, most));
      }
    }
  };

  visit(root, Effort.free);
  // A lemma that cites other lemmas becomes self-contained by assembly, whether or not anything needs it yet.
  for (const { local } of target.lemmas.values()) {
    const isStored = target.search.graph.goal(local.goal.key).verified !== null;
    if (!isStored && (!isSettled(root) || local.sketches.length > 0)) visit(local, Effort.cache);
  }
  return efforts;
}
