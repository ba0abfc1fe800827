/** Goals and sketches, in the terms that the prompts take. */
import { basename } from "node:path";
import { quoted } from "../../agent/feedback.ts";
import type { Budget, Situation } from "../../agent/situation.ts";
import { bullets } from "../../agent/text/markdown.ts";
import { hintsFor } from "../target/commands.ts";
import { at, citableAt, isTarget, lineageOf, status, subjectOf } from "../target/goals.ts";
import { isAlive, isFunded, isPlan, leftOf, nodeOf, sketchesOf, waitsForSiblings } from "../target/sketches.ts";
import type { LocalGoal, LocalSketch, TargetSearch } from "../target/state.ts";
import { isAskedFor, openTeammates } from "../team/teams.ts";

const SHOWN = { citable: 400, neighbours: 40, lessons: 6 };

export async function situationOf(local: LocalGoal): Promise<Situation> {
  const { target, goal, site, choices } = local;
  const { task, search, workbench } = target;
  const team = isTarget(local) ? target.team.members.flatMap(({ root }) => root ?? []) : [];
  const lowest = team.findLast((root) => root.target.task.location === task.location) ?? local;
  const above = task.neighbours
    .filter(({ kind, line }) => kind === "theorem" && line < lowest.target.task.target.line)
    .map(({ name }) => name)
    .filter((name) => name !== task.target.name);
  const proved = above.filter((name) => search.verifier.statusOf(task, name) === "proved");
  const deaths = search.graph
    .sketchesOf(subjectOf(local).goal.key)
    .flatMap(({ death, step }) => (step === "automation" ? [] : (death ?? [])));
  return {
    version: task.environment.version,
    tactics: task.tactics,
    allowNative: search.options.allowNative,
    checkSeconds: search.options.checkSeconds,
    canAsk: workbench.canAsk,
    context: lowest.site.context,
    hints: hintsFor(lineageOf(local)),
    goal: isTarget(local) ? { ...goal, informal: goal.informal ?? task.target.docstring } : goal,
    serves: local.parent ? task.target.name : null,
    partial: isTarget(local) ? site.partial : null,
    slots: choices ? task.target.slots : [],
    wrongAnswers: wrongAnswers(local),
    citable: citableFor(local),
    neighbours: { proved: proved.slice(-SHOWN.neighbours), unproved: above.filter((name) => !proved.includes(name)) },
    open: openElsewhere(local),
    failedPlans: [...new Set(deaths)].slice(-SHOWN.lessons),
    lessons: [...new Set(search.graph.goal(goal.key).lessons)].slice(-SHOWN.lessons),
    budget: budgetOf(target),
    sources: await sourcesOf(local, team),
    teammates: openTeammates(local)
      .filter(isAskedFor)
      .map(({ goal: other, target: { task: theirs } }) => ({
        ...other,
        informal: theirs.target.docstring,
        file: theirs.location === task.location ? null : basename(theirs.location),
      })),
    definitions: [...target.definitions.values()].map(({ code }) => code),
  };
}

export function citableFor(local: LocalGoal): Situation["citable"] {
  return citableAt(local)
    .slice(-SHOWN.citable)
    .map(({ goal, proved }) => ({ ...goal, proved }));
}

export function budgetOf({ search: { model, caps }, spent }: TargetSearch): Budget {
  const dollars = Math.min(model!.unspentUsd(), caps.dollars - spent.dollars);
  const calls = caps.calls - spent.calls;
  return {
    dollars: model!.reservationUsd("proposer") > 0 ? dollars : null,
    calls: Number.isFinite(calls) ? calls : null,
  };
}

export function wrongAnswers({ choices = [] }: LocalGoal): string[] {
  return choices
    .filter((choice) => status(choice) === "refuted")
    .map(
      (choice) => `${quoted(Object.values(choice.site.place.answers ?? {}))}${counterexampleOf(choice, " (at ", ")")}`,
    );
}

function counterexampleOf({ target, goal }: LocalGoal, before = " Counterexample: ", after = ""): string {
  const { counterexample } = target.search.graph.goal(goal.key);
  return counterexample ? `${before}${counterexample}${after}` : "";
}

function openElsewhere(local: LocalGoal): string[] {
  const lineage = lineageOf(local);
  const plans = lineage
    .slice(0, -1)
    .flatMap(sketchesOf)
    .filter((sketch) => isAlive(sketch) && isFunded(sketch));
  const others = plans.flatMap(leftOf).filter((other) => !lineage.includes(other) && !local.siblings.includes(other));
  return [...new Set(others.map(({ goal }) => goal.id))];
}

/** Of the whole team and in its order, so that all its conversations begin alike and share the provider's cache. */
async function sourcesOf(local: LocalGoal, team: LocalGoal[]): Promise<Situation["sources"]> {
  const goals = team.length > 1 ? team : [local];
  const sources = goals.map((one) => local.target.workbench.sources(at(subjectOf(one), [])));
  return (await Promise.all(sources)).flat();
}

/** What has become of each hole. */
export function describeHoles({ holes }: LocalSketch): string {
  const lines = holes.map(({ hole, local }) => {
    return `${hole.stated ? `\`${hole.name}\`` : `the \`sorry\` for \`${hole.statement}\``}: ${describeHole(local)}`;
  });
  return bullets("Its holes:", lines) ?? "";
}

export function describeHole(local: LocalGoal): string {
  const { target, goal, sketches } = local;
  const now = status(local);
  if (now === "proved" || now === "conditional") return "proved.";
  if (target.assumed.has(goal.key)) return "assumed by the user.";
  if (now === "refuted") return `FALSE.${counterexampleOf(local)}`;
  const waiting = sketches.find(waitsForSiblings);
  if (waiting) return `proved, given ${quoted(leftOf(waiting).map((sibling) => sibling.goal.name))}.`;
  const diagnosis = target.search.graph.goal(goal.key).lessons.at(-1);
  return diagnosis ? `STUCK. ${diagnosis}` : "open.";
}

/** The latest plan, with what became of it. */
export function lastPlanOf(local: LocalGoal): { text: string; diagnosis: string } | null {
  const last = sketchesOf(local).findLast(isPlan);
  if (!last) return null;
  const { review } = nodeOf(last);
  const objection = review && !isFunded(last) ? `\n\nA reviewer objected to it: ${review}` : "";
  return { text: last.text, diagnosis: `${describeHoles(last)}${objection}` };
}
