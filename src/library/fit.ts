/** How well a description fits a declaration: what it finds there, and what it leaves unsaid. */
import type { Part, Reading, Role } from "./reading.ts";
import { sum } from "./scope.ts";
import type { Sense } from "./vocabulary.ts";

/** One thing that a query asks for. */
export interface Concept extends Sense {
  rarity: number;
  /** How often the query has asked for it before. */
  earlier: number;
}

export interface Fit {
  /** The rarity of the concepts that it has, be it only in a type or the docstring. */
  anywhere: number;
  /** Of those that are a word of its name or an operation of its statement. */
  outright: number;
  /** Of those that the query repeats, as "the sum of the squares is a square" does, and that it has as often. */
  again: number;
  /** How many pairs of concepts follow each other in its name too. */
  inOrder: number;
  /** A sentence ends with what it claims. */
  endsInConclusion: number;
  /** The cost of its parts that the query does not mention. So the general lemma comes before its special cases. */
  unsaid: number;
}

const COSTS: Record<Role, number> = {
  namespace: 2.2,
  name: 1.35,
  conclusion: 0.9,
  hypothesis: 0.7,
  filler: 0.5,
  unspoken: 0,
};
const LESSER = 0.5;

export function fitOf({ name, statement, words }: Reading, concepts: Concept[]): Fit {
  const fit = { anywhere: 0, outright: 0, again: 0, inOrder: 0, endsInConclusion: 0, unsaid: 0 };
  const said = new Set<Part>();
  let before: Part[] = [];
  for (const concept of concepts) {
    const strength = strengthOf(concept, (word) => words.has(word));
    const inName = strength > 0 ? mentioned(concept, name) : [];
    const inStatement = strength > 0 ? mentioned(concept, statement) : [];
    const outright = concept.rarity * Math.max(nthStrength(concept, inName), nthStrength(concept, inStatement));
    if (concept.earlier > 0) fit.again += outright;
    else {
      fit.outright += outright;
      fit.anywhere += concept.rarity * strength;
    }
    fit.inOrder += Number(before.some((part) => inName.includes(name[name.indexOf(part) + 1]!)));
    fit.endsInConclusion = Number(inStatement.some(({ role }) => role !== "hypothesis"));
    for (const part of [...inName, ...inStatement]) said.add(part);
    before = inName;
  }
  return { ...fit, unsaid: costOf(name, said) + costOf(statement, said) };
}

function strengthOf({ usual, lesser }: Sense, has: (word: string) => boolean): number {
  return usual.some(has) ? 1 : lesser.some(has) ? LESSER : 0;
}

function mentioned({ usual, lesser }: Sense, parts: Part[]): Part[] {
  return parts.filter(({ words }) => words.some((word) => usual.includes(word) || lesser.includes(word)));
}

/** Each time that the query asks for a concept takes a part of its own, the best first. */
function nthStrength({ usual, earlier }: Concept, parts: Part[]): number {
  if (parts.length <= earlier) return 0;
  return parts.filter(({ words }) => words.some((word) => usual.includes(word))).length > earlier ? 1 : LESSER;
}

/** A word that comes twice is paid for once. */
function costOf(parts: Part[], said: Set<Part>): number {
  const unsaid = parts.filter((part) => !said.has(part));
  return sum([...new Map(unsaid.map(({ words, role }) => [words[0], COSTS[role]])).values()]);
}
