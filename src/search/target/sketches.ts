/** Making a target's sketches, and reading their state off the graph. */
import type { Sketch } from "../../lean/protocol.ts";
import type { Author } from "../../store/graph/attempts.ts";
import type { Cause, SketchNode, SketchState } from "../../store/graph/events.ts";
import { isTarget, lineageOf, localGoal, record, status } from "./goals.ts";
import { Effort, type LocalGoal, type LocalSketch } from "./state.ts";

/** After so many limits, the sketch is left for a later run and the search goes on without it. */
export const ASSEMBLY_TRIES = 3;

/** The steps whose sketches come from tactics or from the pieces of a proof, and not from anyone's reasoning. */
const NO_PLANS = ["automation", "partial", "salvage", "lookahead", "draft"];

export function addSketch(owner: LocalGoal, { text, holes }: Sketch, author: Author, attemptId: number): LocalSketch {
  const { target, site, goal } = owner;
  const { graph, store, options } = target.search;
  const { role, step, hintId } = author;
  const known = owner.sketches.find((sketch) => sketch.text === text);
  if (known) return known;

  const locals = holes.map((hole) => {
    const partOf = step === "partial" && !hole.stated ? owner : undefined;
    return { hole, local: localGoal(target, site, hole, { parent: owner, siblings: [], partOf }) };
  });
  // After an edit of a definition, the same text can have other goals as its holes.
  const isSame = (sketch: SketchNode): boolean =>
    sketch.text === text && sketch.holes.every(({ key }) => holes.some((hole) => hole.key === key));
  const stored = graph.sketchesOf(goal.key).find(isSame);
  const id = stored?.id ?? store.nextSketchId();
  const byModel = author.callId !== undefined;
  const effort =
    step === "automation" ? Effort.quick : byModel && options.strategy === "direct" ? Effort.cache : Effort.free;
  const sketch: LocalSketch = {
    id,
    owner,
    text,
    holes: locals,
    effort,
    hintId,
    assembledWith: "{}",
    abortedAssemblies: 0,
  };
  if (!stored) {
    // A partial proof such as `intro n; sorry` has its own goal as its hole. That edge would be a cycle.
    const edges = holes
      .filter(({ key }) => key !== goal.key)
      .map(({ key, name, needed }) => ({ key, name, needed, assumed: false }));
    const state = {
      state: "alive",
      cause: null,
      death: null,
      review: null,
      elo: null,
      visits: 0,
      parentId: null,
    } as const;
    const node = { id, key: goal.key, attemptId, role, step, text, holes: edges, draft: draftOf(owner, text) };
    record(target, { kind: "sketch", sketch: { ...node, ...state } });
  } else if (stored.state === "dead") reopen(sketch);
  owner.sketches.push(sketch);
  placeHoles(sketch, ({ stages }) => Object.keys(stages).length === 0);
  const { progress } = target;
  progress.breadth = Math.max(progress.breadth, isTarget(owner) ? owner.sketches.length : 0);
  progress.depth = Math.max(progress.depth, lineageOf(owner).length);
  return sketch;
}

/** Gives the chosen holes the name, the parent and the siblings that they have in this sketch. */
export function placeHoles({ owner, holes }: LocalSketch, chosen: (local: LocalGoal) => boolean): void {
  let siblings = owner.siblings;
  for (const { hole, local } of holes) {
    const isOwn = !siblings.includes(local) && !lineageOf(owner).includes(local) && !isTarget(local);
    if (isOwn && chosen(local) && status(local) === "open")
      Object.assign(local, { goal: hole, parent: owner, siblings });
    if (isOwn && hole.stated) siblings = [...siblings, local];
  }
}

export function nodeOf({ id, owner }: LocalSketch): SketchNode {
  return owner.target.search.graph.sketch(id);
}

export function change({ id, owner }: Pick<LocalSketch, "id" | "owner">, changes: Partial<SketchState>): void {
  record(owner.target, { kind: "sketch-changed", id, changes });
}

/** `death` says it in words. */
export function end(sketch: Pick<LocalSketch, "id" | "owner">, cause: Cause, death: string): void {
  change(sketch, { state: "dead", cause, death });
}

export function reopen(sketch: Pick<LocalSketch, "id" | "owner">): void {
  change(sketch, { state: "alive", cause: null, death: null });
}

/** A sketch as a Lean file. */
export function draftOf({ site }: LocalGoal, text: string): string {
  return `${site.context.trimEnd()}\n\n${text.trim()}\n`.trimStart();
}

export function isAlive(sketch: LocalSketch): boolean {
  return nodeOf(sketch).state !== "dead";
}

export function isPlan(sketch: LocalSketch): boolean {
  return !NO_PLANS.includes(nodeOf(sketch).step);
}

export function isFunded({ effort }: LocalSketch): boolean {
  return effort === Effort.paid;
}

/** Those of a target with answer slots are its choices'. */
export function sketchesOf({ sketches, choices }: LocalGoal): LocalSketch[] {
  return choices?.filter((choice) => status(choice) !== "refuted").flatMap(sketchesOf) ?? sketches;
}

/** Of these sketches of one goal, the one that the store's readers show. Undefined if that is none of them. */
export function shownAmong(sketches: LocalSketch[]): LocalSketch | undefined {
  if (sketches.length <= 1) return sketches[0];
  const { target, goal } = sketches.at(-1)!.owner;
  const shown = target.search.store.bestSketch(goal.key);
  return sketches.find(({ id }) => id === shown?.id);
}

export function neededBy({ holes, owner }: LocalSketch): LocalGoal[] {
  return holes.filter(({ hole }) => hole.needed && !owner.target.assumed.has(hole.key)).map(({ local }) => local);
}

/** The needed holes that have no proof. */
export function leftOf(sketch: LocalSketch): LocalGoal[] {
  return neededBy(sketch).filter((local) => ["open", "refuted"].includes(status(local)));
}

/**
 * The needed holes, and the lemmas that the docstrings of open ones say their proofs will cite. Any other lemma is paid
 * for only once a proof does cite it.
 */
export function expectedBy(sketch: LocalSketch): LocalGoal[] {
  const expected = new Set(neededBy(sketch));
  const mentioned = new Set<string>();
  for (const { hole, local } of sketch.holes.toReversed()) {
    if (mentioned.has(hole.key) && !sketch.owner.target.assumed.has(hole.key)) expected.add(local);
    if (expected.has(local) && status(local) === "open") for (const key of hole.mentions) mentioned.add(key);
  }
  return sketch.holes.map(({ local }) => local).filter((local) => expected.has(local));
}

/** Its goal is proved as soon as the siblings that it cites are, so the goal needs no more work of its own. */
export function waitsForSiblings(sketch: LocalSketch): boolean {
  const left = isAlive(sketch) ? leftOf(sketch) : [];
  return left.length > 0 && left.every((local) => sketch.owner.siblings.includes(local));
}
