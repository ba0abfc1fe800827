/** Plain-text candidates, for a server that has only its core. */

import type { Goal } from "../lean/protocol.ts";
import type { Candidate, Toolbox } from "./problem.ts";

const CHECK_SECONDS = 2;
const IMPORTED = ["norm_num", "ring", "linarith", "positivity", "nlinarith", "tauto", "aesop"];

export function candidate(code: string, method: string): Candidate {
  return { code, method, seconds: CHECK_SECONDS };
}

function withArguments(tactic: string, names: string[]): string {
  return names.length === 0 ? tactic : `${tactic} [${names.join(", ")}]`;
}

/** The tactics that may finish a goal in one call, those that have won most often first. */
export function closers({ tactics, avoid = [], wins = {} }: Toolbox, goal: Goal): Candidate[] {
  const all = goal.definitions.map(({ name }) => name);
  const plain = goal.definitions.filter(({ recursive }) => !recursive).map(({ name }) => name);
  const unfold = plain.length === 0 ? "" : `simp only [${plain.join(", ")}] at * <;> `;
  const simpArguments = [...all, ...avoid.map((name) => `-${name}`)];
  return [
    candidate(`${unfold}omega`, "omega"),
    candidate(withArguments(avoid.length === 0 ? "grind" : "grind only", all), "grind"),
    candidate(withArguments("simp_all", simpArguments), "simp_all"),
    candidate(`${plain.length === 0 ? "" : `unfold ${plain.join(" ")} <;> `}decide`, "decide"),
    candidate("rfl", "rfl"),
    ...IMPORTED.filter((name) => tactics.includes(name)).map((name) => candidate(`${unfold}${name}`, name)),
  ].toSorted((a, b) => (wins[b.method] ?? 0) - (wins[a.method] ?? 0));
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
  return [...functional, ...structural];
}

/** Whole proofs by cases, then the same splits as sketches whose cases become goals. */
export function byCases(toolbox: Toolbox, goal: Goal): Candidate[] {
  const finishes = closers(toolbox, goal).filter(({ method }) => method === "grind" || method === "simp_all");
  return [...finishes.map(({ code }) => code), "sorry"].flatMap((finish) =>
    splits(goal).map(({ code, method }) => candidate(`${code} <;> ${finish}`, method)),
  );
}
