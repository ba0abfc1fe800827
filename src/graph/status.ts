/** What follows from the graph's edges. Nothing here is stored. */
import type { Proof, SketchNode } from "../store/graph/events.ts";
import type { StoredGraph } from "./stored-graph.ts";

export type GoalStatus = "open" | "conditional" | "proved" | "refuted";

/**
 * The unproved `sorry`s and axioms that a proof of the goal with this key rests on, or null if the proof does not hold.
 * Both depend on the file that asks.
 */
export type OpenEdges = (key: string, proof: Proof) => string[] | null;

/** A goal is refuted only by a proof of its negation that rests on nothing unproved. */
export function statusOf(graph: StoredGraph, key: string, openEdges: OpenEdges = asStored(graph)): GoalStatus {
  const fewestOpen = (of: string): number =>
    Math.min(...graph.goal(of).proofs.map((proof) => openEdges(of, proof)?.length ?? Infinity));
  const { negationKey } = graph.goal(key);
  const open = fewestOpen(key);
  if (open === 0) return "proved";
  if (negationKey && fewestOpen(negationKey) === 0) return "refuted";
  return open < Infinity ? "conditional" : "open";
}

/** The edges as they were when each proof was found. */
function asStored(graph: StoredGraph): OpenEdges {
  return (key, { text, assumes, assumed }) => (graph.goal(key).verified === text ? [] : [...assumes, ...assumed]);
}

/** A sketch is worth money only while none of its lemmas is known to be false. */
export function isViable(graph: StoredGraph, { state, holes }: SketchNode): boolean {
  return state !== "dead" && holes.every(({ key }) => statusOf(graph, key) !== "refuted");
}

/** These goals, and all that their living sketches need. With `uncited`, also the lemmas that those only state. */
export function goalsBelow(graph: StoredGraph, keys: string[], { uncited = false } = {}): Set<string> {
  const below = new Set(keys);
  for (const key of below) {
    const living = graph.find(key) ? graph.sketchesOf(key).filter(({ state }) => state !== "dead") : [];
    for (const hole of living.flatMap(({ holes }) => holes)) if (hole.needed || uncited) below.add(hole.key);
  }
  return below;
}
