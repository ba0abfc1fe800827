/** Finding the goal that a model's or a person's code is meant for. */
import type { Answers } from "../../lean/protocol.ts";
import type { Author } from "../../store/graph/attempts.ts";
import { attempt, type AttemptOptions, refuse } from "./attempt.ts";
import { at, isSettled, localGoal, negationOf, openChoices, setNegation, status } from "./goals.ts";
import type { Attempt, LocalGoal, LocalSketch } from "./state.ts";
import { untilChecked } from "./target.ts";

/** A lemma with none of these is not worth a check against the goal's negation. */
const NEGATIVE = ["¬", "∃", "≠", "False"];

/** Hands code to each goal that it may be meant for, until one takes it. */
export async function offer(
  local: LocalGoal,
  code: string,
  author: Author,
  options?: AttemptOptions,
): Promise<Attempt> {
  const goals = local.choices ? await choicesFor(local, code) : [await goalFor(local, code)];
  if (typeof goals === "string") return refuse(local, author, code, goals);
  const attempts: Attempt[] = [];
  for (const goal of goals) {
    const tried = await attempt(goal, code, author, options);
    const disproof = await asDisproof(tried, code, author);
    if (disproof || !tried.failure) return disproof ?? tried;
    attempts.push(tried);
  }
  return attempts.reduce((best, tried) => (tried.errors.length < best.errors.length ? tried : best));
}

/** Keeps what works of a failed proof: its broken steps become holes. */
export async function salvage({ local, salvage: code, id }: Attempt): Promise<LocalSketch | null> {
  if (!code || isSettled(local) || !local.target.search.options.salvage) return null;
  return (await attempt(local, code, { role: "salvage", step: "salvage", parentId: id ?? undefined })).sketch;
}

/** Whether the code declares this name, with or without a namespace. */
export async function declarationsIn(
  { target, site, goal }: LocalGoal,
  code: string,
): Promise<(name: string) => boolean> {
  const chosen = await target.workbench.lookUp("choose", { ...site.place, name: goal.id, blocks: [code], prose: "" });
  return (name) => namesOne(chosen?.declared ?? [], name);
}

export function namesOne(ids: string[], name: string): boolean {
  return ids.some((id) => `.${id}`.endsWith(`.${name}`) || name.endsWith(`.${id}`));
}

async function goalFor(local: LocalGoal, code: string): Promise<LocalGoal> {
  const { partOf, goal } = local;
  const declares = await declarationsIn(local, code);
  if (declares(goal.id)) return local;
  if (partOf && declares(partOf.goal.id)) return partOf;
  const refuted = [local, partOf].find((each) => each && declares(`${each.goal.id}.disproof`));
  return (refuted && (await negationOf(refuted))) ?? local;
}

/** Code that proves something else may prove the goal's negation. */
async function asDisproof(
  { local, kept, onlyLemmas, failure, errors, repeated }: Attempt,
  code: string,
  author: Author,
): Promise<Attempt | null> {
  const { lemmas, workbench } = local.target;
  const { statement = "" } = lemmas.get(kept.at(-1) ?? "")?.goal ?? {};
  const statesOther = failure === "wrong_plan" && errors.length > 0;
  const mayRefute = onlyLemmas ? NEGATIVE.some((sign) => statement.includes(sign)) : statesOther;
  const negation = mayRefute && !repeated ? await negationOf(local) : null;
  const outcome = negation && (await workbench.check(at(negation), code));
  if (!outcome?.ok || !("sketch" in outcome.result) || outcome.result.sketch.holes.some(({ line }) => line !== null))
    return null;
  return attempt(negation!, code, author);
}

/** Code that gives no answers, such as a bare proof, may be meant for any choice that is still open. */
async function choicesFor(question: LocalGoal, code: string): Promise<LocalGoal[] | string> {
  const { target, site, goal, choices = [] } = question;
  const answers = (await target.workbench.lookUp("answers", { ...site.place, code })) ?? {};
  if (target.task.target.slots.some(({ id }) => !(id in answers))) {
    const open = openChoices(question);
    return open.length > 0 ? open : "The reply does not give the answer. Write it in place of the placeholder.";
  }
  const choice = await choose(question, answers);
  if (typeof choice === "string") return choice;
  if (status(choice) === "refuted") {
    const { counterexample } = target.search.graph.goal(choice.goal.key);
    return `The answer is wrong: Lean has refuted it${counterexample ? ` (at ${counterexample})` : ""}.`;
  }
  target.search.store.saveAnswers(goal.key, answers);
  question.choices = [choice, ...choices.filter((other) => other !== choice)];
  return [choice];
}

/** The goal for these answers once its free work is done, or why they are refused. */
export async function choose(question: LocalGoal, given: Answers): Promise<LocalGoal | string> {
  const { target } = question;
  const { task, search, workbench } = target;
  // A slot that several theorems share has one value.
  const values = { ...given, ...search.store.settledAnswers(task.id) };
  const answers = Object.fromEntries(task.target.slots.map(({ id }) => [id, values[id] ?? ""]));
  const place = { ...question.site.place, answers };
  const opened = await workbench.toolbox.checker.request("open", place);
  if (!opened.ok) return opened.message;
  const { goal, negation, context, partial, refusal } = opened.result;
  if (refusal) return refusal;
  const choice = localGoal(target, { place, context, partial }, goal, { parent: null, siblings: [] });
  if (!question.choices!.includes(choice)) {
    question.choices!.push(choice);
    setNegation(choice, negation);
  }
  await untilChecked(target, choice);
  return choice;
}
