/** Making a target's goals, and reading their state off the graph. */
import type { AtGoal, Goal } from "../../lean/protocol.ts";
import type { GraphEvent, Proof } from "../../store/graph/events.ts";
import { type GoalStatus, statusOf } from "../../graph/status.ts";
import type { LocalGoal, Position, Site, TargetSearch } from "./state.ts";

export function record(target: TargetSearch, event: GraphEvent): void {
  target.search.graph.record(event, { targetId: target.task.id, at: timeOf(target) });
}

export function timeOf({ search }: TargetSearch): string {
  return new Date(search.now()).toISOString();
}

/** A target meets each goal once. A hole of the user's proof is kept apart, since it can be the target's own goal. */
export function localGoal(target: TargetSearch, site: Site, goal: Goal, position: Position): LocalGoal {
  const id = position.partOf ? `${goal.key} hole` : goal.key;
  const known = target.goals.get(id);
  if (known) return known;
  record(target, { kind: "goal", goal });
  const results = {
    checked: new Map(),
    attempts: new Map(),
    sketches: [],
    salvageable: [],
    candidateCounterexample: null,
  };
  const work = { stages: {}, conversations: [], lemmasTried: 0 };
  const local: LocalGoal = { target, site, goal, ...position, ...results, ...work };
  target.goals.set(id, local);
  return local;
}

export function setNegation(local: LocalGoal, goal: Goal | null): LocalGoal | null {
  const { target, site } = local;
  if (!goal) return (local.negation = null);
  local.negation = localGoal(target, site, goal, { parent: null, siblings: [] });
  local.negation.negates = local;
  record(target, { kind: "negation", key: local.goal.key, negationKey: goal.key });
  return local.negation;
}

/** Null for a negation, and where the statement cannot be printed faithfully. */
export async function negationOf(local: LocalGoal): Promise<LocalGoal | null> {
  if (local.negates) return null;
  if (local.negation !== undefined) return local.negation;
  return setNegation(local, await local.target.workbench.lookUp("negate", { ...local.site.place, goal: local.goal }));
}

/** Those of the user's `sorry`s and axioms that the judge has not proved. */
export function unproved({ search, task }: TargetSearch, names: string[]): string[] {
  return names.filter((name) => search.verifier.statusOf(task, name) !== "proved");
}

export function status(local: LocalGoal): GoalStatus {
  const { target, goal, choices, negation } = local;
  // A refuted choice is only a wrong answer.
  if (choices)
    return (["proved", "conditional"] as const).find((best) => choices.some((one) => status(one) === best)) ?? "open";
  return statusOf(target.search.graph, goal.key, (key, { text }) => {
    const proof = (key === goal.key ? local : negation)?.checked.get(text);
    return proof ? unproved(target, proof.assumes) : null;
  });
}

export function isSettled(local: LocalGoal): boolean {
  const now = status(local);
  return now === "proved" || now === "refuted";
}

/** Of the proofs that hold here, the one that rests on the least. */
export function bestProof({ target, checked }: LocalGoal): (Proof & { attemptId: number | null }) | undefined {
  const open = (proof: Proof): number => unproved(target, proof.assumes).length + proof.assumed.length / 1000;
  return [...checked.values()].filter((proof) => proof !== null).toSorted((a, b) => open(a) - open(b))[0];
}

/** The goal that stands for a target with answer slots: the choice that has come furthest. Any other stands for itself. */
export function subjectOf(local: LocalGoal): LocalGoal {
  return local.choices?.find((choice) => status(choice) === status(local)) ?? local;
}

export function openChoices({ choices = [] }: LocalGoal): LocalGoal[] {
  return choices.filter((choice) => !isSettled(choice)).slice(0, 3);
}

/** The goal and its ancestors, from the target down. */
export function lineageOf(local: LocalGoal): LocalGoal[] {
  const lineage = [local];
  for (let above = local.parent; above && !lineage.includes(above); above = above.parent) lineage.unshift(above);
  return lineage;
}

/** Whether it is the target's own statement, with or without answers. */
export function isTarget(local: LocalGoal): boolean {
  const { root } = local.target;
  return local === root || (root?.choices?.includes(local) ?? false);
}

/** Whether the user asked for this goal. Such a goal has no planner to go back to, so it is never stuck. */
export function isSelected(local: LocalGoal): boolean {
  const { task, root } = local.target;
  return task.focus.length > 0 ? task.focus.includes(local.goal.key) : local === root;
}

/** The lemmas from the selected goal down to this one. Their number is its depth. */
export function descentOf(local: LocalGoal): LocalGoal[] {
  const lineage = lineageOf(local);
  return lineage.slice(Math.max(0, lineage.findLastIndex(isSelected)) + 1);
}

/** The lemmas that a proof may cite by name. A sibling hides an older lemma of the same name. */
export function citableAt(local: LocalGoal): { goal: Goal; proved: boolean }[] {
  const { lemmas, search } = local.target;
  const own = lineageOf(local).flatMap(({ goal }) => [goal.id, goal.key]);
  const siblings = local.siblings.map((sibling) => ({ goal: sibling.goal, local: sibling }));
  const citable = [...lemmas.values(), ...siblings].flatMap(({ goal, local: lemma }) => {
    if (own.includes(goal.id) || own.includes(goal.key) || status(lemma) === "refuted") return [];
    const { proofs } = search.graph.goal(goal.key);
    const proved = proofs.some(({ text, assumed }) => assumed.length === 0 && lemma.checked.get(text) !== null);
    return proved || lemma.sketches.length > 0 || local.siblings.includes(lemma) ? { goal, proved } : [];
  });
  return [...new Map(citable.map((lemma) => [lemma.goal.id, lemma])).values()];
}

/** What a request about the goal carries. */
export function at(local: LocalGoal, lemmas = citableAt(local)): AtGoal {
  const statements = lemmas.map(({ goal: { header, preamble } }) => ({ header, preamble }));
  const definitions = [...local.target.definitions.values()].map(({ preamble }) => ({ header: "", preamble }));
  return { ...local.site.place, goal: local.goal, lemmas: [...statements, ...definitions] };
}

export function runsOf({ stages }: LocalGoal, stage: string): number {
  return stages[stage] ?? 0;
}

export function countRun(local: LocalGoal, stage: string): void {
  local.stages[stage] = runsOf(local, stage) + 1;
}
