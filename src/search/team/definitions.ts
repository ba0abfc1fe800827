/** The definitions that models add. A team has one under each name, and a new body revises it. */
import { quoted } from "../../agent/feedback.ts";
import type { Definition } from "../../lean/protocol.ts";
import { attempt } from "../target/attempt.ts";
import { loadLemmas, withBody } from "../target/lemmas.ts";
import type { LocalGoal } from "../target/state.ts";

const squeezed = (code: string): string => code.replace(/\s+/g, " ");

/** Keeps those that are new or changed, and says what became of them. */
export async function keepDefinitions(local: LocalGoal, sent: Definition[]): Promise<string[]> {
  const { target } = local;
  const notes: string[] = [];
  const fresh: string[] = [];
  for (const definition of new Map(sent.map((one) => [one.id, one])).values()) {
    const old = target.definitions.get(definition.id);
    if (old && squeezed(old.code) === squeezed(definition.code)) continue;
    const proofs = old ? proofsAbout(local, old) : new Map<string, string>();
    target.search.store.saveDefinition(target.task.location, definition);
    await loadLemmas(target);
    if (old) notes.push(await revise(local, old, definition, proofs));
    else fresh.push(definition.id);
  }
  return fresh.length > 0
    ? [`Definitions that are kept, and need not be sent again: ${quoted(fresh)}.`, ...notes]
    : notes;
}

/** By name, the proofs of the lemmas whose statements have the definition. */
function proofsAbout({ target }: LocalGoal, { code }: Definition): Map<string, string> {
  const about = [...target.lemmas].filter(([, { goal }]) => goal.preamble.includes(code));
  return new Map(about.map(([name, { goal }]) => [name, target.search.graph.goal(goal.key).proofs.at(-1)?.text ?? ""]));
}

/** Each lemma about the old definition is checked with the new one in its place. */
async function revise(
  local: LocalGoal,
  old: Definition,
  now: Definition,
  proofs: Map<string, string>,
): Promise<string> {
  for (const text of proofs.values()) {
    const revised = withBody(text, old.code, now.code);
    if (revised !== text) await attempt(local, revised, { role: "cache", step: "cache" });
  }
  const holding = [...proofs.keys()].filter((name) => local.target.lemmas.has(name));
  const lost = [...proofs.keys()].filter((name) => !holding.includes(name));
  return [
    `\`${now.id}\` is revised.`,
    holding.length > 0 && `These lemmas about it still hold: ${quoted(holding)}.`,
    lost.length > 0 && `The proofs of these no longer work, so they cannot be cited: ${quoted(lost)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
