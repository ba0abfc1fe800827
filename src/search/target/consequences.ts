/** Writes down what follows from the statuses of a target's goals. Doing it again changes nothing. */
import { holdOn, isDropped } from "./commands.ts";
import { bestProof, record, status, subjectOf } from "./goals.ts";
import { end, expectedBy, isAlive, isFunded, leftOf, reopen, shownAmong, sketchesOf } from "./sketches.ts";
import type { Goal } from "../../lean/protocol.ts";
import type { LocalGoal, LocalSketch, TargetSearch } from "./state.ts";

export function recordConsequences(target: TargetSearch): void {
  for (const local of target.goals.values()) {
    if (!local.choices && status(local) === "proved") publish(local);
    reviveIfResumed(local);
    for (const sketch of local.sketches) {
      for (const edge of sketch.holes) {
        if (!edge.hole.stated || edge.named || status(edge.local) !== "proved") continue;
        nameLemma(edge.local, edge.hole);
        edge.named = true;
      }
      if (isAlive(sketch)) endIfRefuted(sketch);
      if (isAlive(sketch)) endIfDropped(sketch);
    }
  }
}

/** Lets the target cite a lemma by this goal's name, in this run and in later ones. */
export function nameLemma(local: LocalGoal, goal: Goal): void {
  const { lemmas, search, task } = local.target;
  if (lemmas.get(goal.id)?.goal.header === goal.header) return;
  lemmas.delete(goal.id);
  lemmas.set(goal.id, { goal, local });
  search.store.saveLemmaName(task.id, { ...goal, name: goal.id });
}

function publish(local: LocalGoal): void {
  const { target, goal } = local;
  const { graph } = target.search;
  if (graph.goal(goal.key).verified !== null) return;
  const { attemptId, ...proof } = bestProof(local)!;
  if (proof.assumed.length > 0) return;
  record(target, { kind: "proof", key: goal.key, proof });
  record(target, { kind: "verified", key: goal.key, proof, attemptId });
  // The hole of a partial proof can be its whole goal, and then the proof still goes up through that sketch.
  for (const { id, state, step } of graph.sketchesOf(goal.key)) {
    if (state === "alive" && !(local.partOf && step === "partial"))
      end({ id, owner: local }, "superseded", "The goal was proved another way.");
  }
}

function endIfRefuted(sketch: LocalSketch): void {
  const refuted = sketch.holes.find(({ local }) => status(local) === "refuted")?.hole;
  if (!refuted || leftOf(sketch).length === 0) return;
  const { counterexample } = sketch.owner.target.search.graph.goal(refuted.key);
  const at = counterexample ? ` Counterexample: ${counterexample}` : "";
  end(sketch, "refuted", `\`${refuted.name} : ${refuted.statement}\` is false.${at}`);
}

function endIfDropped(sketch: LocalSketch): void {
  const dropped = expectedBy(sketch).find((local) => holdOn(local) === "dropped" && status(local) === "open")?.goal;
  if (dropped)
    end(sketch, "dropped", `The user has dropped \`${dropped.name} : ${dropped.statement}\`. Do without it.`);
}

/** It goes by the graph, since the sketch may have ended in an earlier run. */
function reviveIfResumed(local: LocalGoal): void {
  const { graph, commands } = local.target.search;
  if (commands.length === 0 || status(local) !== "open") return;
  for (const { id, cause, holes } of graph.sketchesOf(local.goal.key)) {
    if (cause === "dropped" && !holes.some(({ key }) => isDropped(commands, key))) reopen({ id, owner: local });
  }
}

/** The figures that the terminal and the dashboard show. A target's lemmas are the holes that are being paid for. */
export function saveFigures(target: TargetSearch): void {
  const { search, task, root, progress, clock } = target;
  const lemmas = new Set(root ? [root] : []);
  for (const local of lemmas) {
    const funded = sketchesOf(local).filter((sketch) => isFunded(sketch) && isAlive(sketch));
    const plan = shownAmong(funded) ?? funded.at(-1);
    for (const lemma of plan ? expectedBy(plan) : []) lemmas.add(lemma);
  }
  const below = [...lemmas].slice(1);
  if (below.length > 0) {
    progress.lemmasTotal = below.length;
    progress.lemmasSolved = below.filter((local) => status(local) === "proved").length;
  }
  if (root) progress.goalKey = (status(root) === "open" && target.spent.calls === 0 ? root : subjectOf(root)).goal.key;
  progress.seconds = clock.seconds;
  search.store.saveProgress(task.id, progress);
}
