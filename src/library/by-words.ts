/** Ranking for a query in words, or for a name that may be misremembered. */
import { closest, distance } from "fastest-levenshtein";
import type { Entry } from "./protocol.ts";
import { bestFirst, distinct, type Scope, sum } from "./scope.ts";
import { type Concept, conceptsOf, fieldsOf, wordsOf } from "./words.ts";

const MOST_CONCEPTS = 24;
const CANDIDATES = 250;
/** A rare word in plain speech is as often chance as the point, so it must not outweigh all the others. */
const MOST_RARITY = 6;
/** Words that join the parts of a name, and that a query need not have. */
const LINKS = new Set(["of", "eq", "iff", "is", "to"]);

export function byWords(scope: Scope, query: string, namespaces: string[]): Entry[] {
  const concepts = conceptsOf(query)
    .slice(0, MOST_CONCEPTS)
    .map((concept) => corrected(scope, concept));
  const name = /\s/.test(query) ? null : query;
  const exact = name === null ? [] : declaredAs(scope, name, namespaces);
  const groups = concepts.map(({ words }) => words);
  const rarities = groups.map((words) => Math.min(MOST_RARITY, scope.rarity("words", words)));
  const rarest = bestFirst(groups, (words) => scope.rarity("words", words));
  const candidates = distinct([
    ...scope.withAll("words", groups, CANDIDATES),
    ...(groups.length > 3 ? scope.withAll("words", rarest.slice(0, 3), CANDIDATES / 2) : []),
    ...(groups.length > 2 ? scope.withAll("words", rarest.slice(0, 2), CANDIDATES / 2) : []),
    ...scope.withSome("words", groups, CANDIDATES / 2),
    ...scope.wellKnown().filter((entry) => isNamedBy(entry, groups)),
  ]);
  const relevance = new Map(candidates.map((entry) => [entry, relevanceOf(entry, concepts, rarities)]));
  const relevant = candidates.filter((entry) => relevance.get(entry)! > 0);
  const popularity = scope.popularity(relevant);
  const scoreOf = (entry: Entry): number =>
    relevance.get(entry)! +
    0.7 * popularity(entry) +
    (namespaces.includes(entry.name.split(".")[0]!) ? 0.08 : 0) +
    (name === null ? 0.3 * Number(entry.isTheorem) + quotedShare(query, entry.doc) : 0.8 * likeness(name, entry.name));
  return distinct([...exact, ...bestFirst(relevant, scoreOf)]);
}

/** Whether its name has two of the things asked for, or the only one. */
function isNamedBy(entry: Entry, groups: string[][]): boolean {
  const { name } = fieldsOf(entry);
  return groups.filter((words) => words.some((word) => name.includes(word))).length >= Math.min(2, groups.length);
}

/** The query's words that no declaration has. The results are then about the others, which is worth saying. */
export function absentWords({ index, own }: Scope, query: string): string[] {
  const local = new Set(own.flatMap((entry) => Object.values(fieldsOf(entry)).flat()));
  const isAbsent = ({ words }: Concept): boolean =>
    words.every((word) => !local.has(word) && index.frequency("words", word) === 0);
  return [...new Set(query.match(/[A-Za-z]{4,}/g))].filter((word) => conceptsOf(word).some(isAbsent));
}

/** The declaration of that name, after the one that replaces it if it is deprecated. */
function declaredAs(scope: Scope, name: string, namespaces: string[]): Entry[] {
  const found = [...scope.own.filter((entry) => entry.name === name), ...scope.named([name])];
  const deprecated = [...found, ...scope.named(namespaces.map((space) => `${space}.${name}`))];
  const successors = scope.named(deprecated.flatMap(({ successor }) => successor || []));
  return [...successors, ...found.filter(({ successor }) => !successor)];
}

/** A word that the library does not have also stands for the nearest that it has. */
function corrected({ index }: Scope, concept: Concept): Concept {
  const [word = ""] = concept.words;
  if (word.length < 3 || concept.words.some((each) => index.frequency("words", each) > 0)) return concept;
  const nearest = closest(word, ["", ...index.wordsFrom(word.slice(0, 2))]);
  return distance(word, nearest) <= word.length / 3 + 0.5
    ? { words: [word, nearest], usual: [word, nearest] }
    : concept;
}

/** How much of the query the entry holds, and how much of its name the query explains. */
function relevanceOf(entry: Entry, concepts: Concept[], rarities: number[]): number {
  const { name, statement, doc } = fieldsOf(entry);
  const unclaimed = [...name];
  const places: number[] = [];
  const held = concepts.map(({ words, usual }, index) => {
    const place = unclaimed.findIndex((word) => words.includes(word));
    if (place >= 0) {
      unclaimed[place] = "";
      places.push(place);
    }
    const isIn = (field: string[]): boolean => words.some((word) => field.includes(word));
    return (
      rarities[index]! *
      (usual.includes(name[place] ?? "") ? 1 : place >= 0 ? 0.7 : isIn(doc) ? 0.8 : isIn(statement) ? 0.6 : 0)
    );
  });
  if (sum(held) === 0) return 0;
  const words = wordsOf(entry.name);
  const spaceWords = words.length - wordsOf(entry.name.split(".").at(-1)!).length;
  const weights = words.map((word, index) => (LINKS.has(word) ? 0.15 : index < spaceWords ? 0.5 : 1));
  const unexplained = sum(weights.filter((_, index) => unclaimed[index] !== ""));
  const inOrder = places.filter((place, index) => place > (places[index - 1] ?? Infinity)).length;
  return (1.6 * sum(held)) / sum(rarities) + 1 / (1 + 0.5 * unexplained) + (0.1 * inOrder) / concepts.length;
}

/** The share of the query's pairs of words that the docstring has too. It finds a theorem by its name in books. */
function quotedShare(query: string, doc: string): number {
  if (doc === "") return 0;
  const [asked, text] = [wordsOf(query), ` ${wordsOf(doc).join(" ")} `];
  const pairs = asked.slice(1).map((word, index) => ` ${asked[index]} ${word} `);
  return pairs.filter((pair) => text.includes(pair)).length / Math.max(1, pairs.length);
}

/** From 0 to 1. The namespace counts for less, since it is what people most often get wrong. */
function likeness(asked: string, name: string): number {
  const alike = (a: string, b: string): number => 1 - distance(a, b) / Math.max(a.length, b.length, 1);
  return 0.7 * alike(asked.split(".").at(-1)!, name.split(".").at(-1)!) + 0.3 * alike(asked, name);
}
