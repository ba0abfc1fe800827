/** The AND-OR graph of goals and sketches, as plain data, and the one function that changes it. */
import type { GraphEvent, Proof, SketchNode, StoredGoal } from "../store/graph/events.ts";

export interface GoalNode {
  goal: StoredGoal;
  negationKey: string | null;
  counterexample: string | null;
  /** What failed conversations have left for the next, oldest first. */
  lessons: string[];
  proofs: Proof[];
  /** The text of the proof that made it a lemma. */
  verified: string | null;
  sketchIds: number[];
}

export interface Graph {
  goals: Map<string, GoalNode>;
  sketches: Map<number, SketchNode>;
}

export function emptyGraph(): Graph {
  return { goals: new Map(), sketches: new Map() };
}

export function apply({ goals, sketches }: Graph, event: GraphEvent): void {
  if (event.kind === "goal") {
    const { key, name, header, preamble, statement, informal } = event.goal;
    const known = goals.get(key);
    if (known) known.goal.informal ??= informal;
    else {
      const goal = { key, name, header, preamble, statement, informal };
      goals.set(key, {
        goal,
        negationKey: null,
        counterexample: null,
        lessons: [],
        proofs: [],
        verified: null,
        sketchIds: [],
      });
    }
    return;
  }
  if (event.kind === "sketch-changed") return void Object.assign(sketches.get(event.id)!, event.changes);

  const node = goals.get(event.kind === "sketch" ? event.sketch.key : event.key)!;
  switch (event.kind) {
    case "negation":
      node.negationKey = event.negationKey;
      break;
    case "counterexample":
      node.counterexample = event.counterexample;
      break;
    case "lesson":
      node.lessons.push(event.text);
      break;
    case "proof":
      if (!node.proofs.some(({ text }) => text === event.proof.text)) node.proofs.push(event.proof);
      break;
    case "verified":
      node.verified ??= event.proof.text;
      break;
    case "withdrawn":
      node.proofs = node.proofs.filter(({ text }) => text !== event.text);
      if (node.verified === event.text) node.verified = null;
      break;
    case "sketch":
      node.sketchIds.push(event.sketch.id);
      sketches.set(event.sketch.id, structuredClone(event.sketch));
      break;
    case "assumed":
      for (const hole of node.sketchIds.flatMap((id) => sketches.get(id)!.holes))
        hole.assumed = event.holes.includes(hole.key);
  }
}
