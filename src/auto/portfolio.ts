/** Plain-text candidates, for a server that has only its core. */

import type { Goal } from "../lean/protocol.ts";
import type { Candidate, Refutation, Toolbox } from "./problem.ts";
import { smallValues, tuples } from "./values.ts";

const CHECK_SECONDS = 3;
const IMPORTED = ["norm_num", "ring", "linarith", "positivity", "nlinarith", "tauto", "aesop"];

/** How many witnesses or counterexamples are tried, at one check each. */
const EXAMPLES = 24;

function candidate(code: string, method: string): Candidate {
  return { code, method, seconds: CHECK_SECONDS };
}

function withHints(tactic: string, hints: string[]): string {
  return hints.length === 0 ? tactic : `${tactic} [${hints.join(", ")}]`;
}

function namesOf(definitions: Goal["definitions"]): string[] {
  return definitions.map(({ name }) => name);
}

export function grind({ avoid = [] }: Toolbox, goal: Goal, lemmas: string[] = []): string {
  return withHints(avoid.length === 0 ? "grind" : "grind only", [...namesOf(goal.definitions), ...lemmas]);
}

function simpAll({ avoid = [] }: Toolbox, goal: Goal): string {
  return withHints("simp_all", [...namesOf(goal.definitions), ...avoid.map((name) => `-${name}`)]);
}

/** The tactics that may finish a goal in one call, those that have won most often first. */
export function closers(toolbox: Toolbox, goal: Goal): Candidate[] {
  const { tactics, wins = {} } = toolbox;
  const plain = namesOf(goal.definitions.filter(({ recursive }) => !recursive));
  const unfolded = (tactic: string): Candidate[] =>
    plain.length === 0 ? [] : [candidate(`${withHints("simp only", plain)} at * <;> ${tactic}`, tactic)];
  return [
    candidate("omega", "omega"),
    candidate("decide", "decide"),
    candidate(grind(toolbox, goal), "grind"),
    candidate(simpAll(toolbox, goal), "simp_all"),
    candidate("rfl", "rfl"),
    ...(plain.length === 0 ? [] : [candidate(`unfold ${plain.join(" ")}\ndecide`, "decide")]),
    ...unfolded("omega"),
    ...IMPORTED.filter((name) => tactics.includes(name)).flatMap((name) => [candidate(name, name), ...unfolded(name)]),
  ].toSorted((a, b) => (wins[b.method] ?? 0) - (wins[a.method] ?? 0));
}

/** Proofs from one of the lemmas on offer, then from all of them. */
export function byLemmas(toolbox: Toolbox, goal: Goal, lemmas: Goal[]): Candidate[] {
  const names = lemmas.map(({ id }) => id).filter((name) => !toolbox.avoid?.includes(name));
  return [
    ...names.map((name) => candidate(`apply ${name} <;> assumption`, "apply")),
    ...names.map((name) => candidate(grind(toolbox, goal, [name]), "grind")),
    ...(names.length > 1 ? [candidate(grind(toolbox, goal, names), "grind")] : []),
  ];
}

/** The first steps of proofs by cases. */
function splits({ definitions, variables }: Goal): Candidate[] {
  const functional = definitions
    .filter(({ recursive }) => recursive)
    .map(({ name }) => candidate(`fun_induction ${name}`, "fun_induction"));
  const structural = variables.map(({ name, type }) => {
    if (type === "Bool") return candidate(`cases ${name}`, "cases");
    const others = variables.map((other) => other.name).filter((other) => other !== name);
    const generalizing = others.length === 0 ? "" : ` generalizing ${others.join(" ")}`;
    return candidate(`induction ${name}${generalizing}`, "induction");
  });
  return [...structural, ...functional];
}

/** Whole proofs by cases or by a small witness, then the splits as sketches whose cases become goals. */
export function byCases(toolbox: Toolbox, goal: Goal): Candidate[] {
  const finishedBy = (finish: string): Candidate[] =>
    splits(goal).map(({ code, method }) => candidate(`${code} <;> ${finish}`, method));
  const naturals = goal.variables.filter(({ type }) => type === "Nat").flatMap(({ name }) => [name, `${name} + 1`]);
  const witnesses = goal.statement.includes("∃") ? [...naturals, ...smallValues("Nat")].slice(0, EXAMPLES) : [];
  return [
    ...finishedBy(grind(toolbox, goal)),
    ...finishedBy(simpAll(toolbox, goal)),
    ...witnesses.map((witness) => {
      const finish = goal.variables.length === 0 ? "decide" : grind(toolbox, goal);
      return candidate(`exact ⟨${witness}, by ${finish}⟩`, "witness");
    }),
    ...finishedBy("sorry"),
  ];
}

/** Candidates for the negation: the closers, then small values of the header's variables. */
export function byExample(toolbox: Toolbox, goal: Goal, negation: Goal): Refutation[] {
  const direct = closers(toolbox, negation).map((closer) => ({ ...closer, counterexample: null }));
  const choices = goal.variables.map(({ type }) => smallValues(type));
  const examples = (choices.length === 0 ? [] : tuples(choices, EXAMPLES)).map((values) => ({
    ...candidate(`exact fun h => absurd (h ${values.join(" ")}) (by decide)`, "counterexample"),
    counterexample: goal.variables.map(({ name }, index) => `${name} = ${values[index]}`).join(", "),
  }));
  return [...examples, ...direct];
}
