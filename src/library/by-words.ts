/** Ranking for a query in words, or for a name that may be misremembered. */
import { closest, distance } from "fastest-levenshtein";
import { isPremise } from "./by-features.ts";
import { type Concept, type Fit, fitOf } from "./fit.ts";
import type { Entry } from "./protocol.ts";
import { readingOf } from "./reading.ts";
import { bestFirst, distinct, type Scope, sum } from "./scope.ts";
import { tellingWords, titledShare } from "./titles.ts";
import type { Sense } from "./vocabulary.ts";
import { sensesIn, wordsOf } from "./words.ts";

const MOST_CONCEPTS = 24;
const CANDIDATES = 500;
const WELL_KNOWN = 200;
/** Of well-known lemmas that hold as much of the query, the short ones are the candidates. */
const LENGTH_COST = 0.1;
/** A rare word in plain speech is as often chance as the point, so it must not outweigh all the others. */
const MOST_RARITY = 7;
const TITLE_SAYS = 0.7;

type Evidence = Fit & Record<"popularity" | "isAtHome" | "isTheorem" | "quoted" | "titled" | "likeness", number>;

/** Fitted to the benchmark's queries for tuning, as the logarithm of the odds that an entry is the answer. */
const WEIGHTS: Evidence = {
  anywhere: 0.8,
  outright: 0.3,
  again: 0.7,
  inOrder: 0.8,
  endsInConclusion: 1,
  unsaid: -1,
  popularity: 5,
  isAtHome: 0.5,
  isTheorem: 2.5,
  quoted: 5,
  titled: 14,
  likeness: 3,
};

export function byWords(scope: Scope, query: string, namespaces: string[]): Entry[] {
  const concepts = conceptsOf(scope, query);
  const isName = !/\s/.test(query);
  const telling = tellingWords(query).slice(0, MOST_CONCEPTS);
  const candidates = distinct([...candidatesFor(scope, concepts), ...withTitle(scope, telling)]);
  const popularity = scope.popularity(candidates);
  const words = wordsOf(query);
  const quotes = words.length === 1 ? words : isName ? [] : pairsOf(words);
  const evidenceOf = (entry: Entry): Evidence => ({
    ...titledFit(fitOf(readingOf(entry), concepts), titledShare(telling, entry)),
    popularity: popularity(entry),
    isAtHome: Number(namespaces.includes(entry.name.split(".")[0]!)),
    isTheorem: Number(!isName && isPremise(entry)),
    quoted: quotedShare(quotes, entry),
    likeness: isName ? likeness(query, entry.name) : 0,
  });
  const scoreOf = (entry: Entry): number =>
    sum(Object.entries(evidenceOf(entry)).map(([key, value]) => WEIGHTS[key as keyof Evidence] * value));
  return distinct([...(isName ? declaredAs(scope, query, namespaces) : []), ...bestFirst(candidates, scoreOf)]);
}

/** The query's words that no declaration has. The results are then about the others, which is worth saying. */
export function absentWords({ index, own }: Scope, query: string): string[] {
  const isKnown = (word: string): boolean =>
    index.frequency("words", word) > 0 || own.some((entry) => readingOf(entry).words.has(word));
  const isUnknown = ({ usual }: Sense): boolean => usual.length > 0 && !usual.some(isKnown);
  const isAbsent = (word: string): boolean => sensesIn(word).some(isUnknown) && !wordsOf(word).every(isKnown);
  return [...new Set(query.match(/[A-Za-z]{4,}/g))].filter(isAbsent);
}

function conceptsOf(scope: Scope, query: string): Concept[] {
  const usersWords = new Set(scope.own.flatMap(({ name }) => wordsOf(name)));
  const senses = sensesIn(query, usersWords)
    .slice(0, MOST_CONCEPTS)
    .map((sense) => corrected(scope, sense));
  const keys = senses.map(({ usual, lesser }) => String(usual.length > 0 ? usual : lesser));
  return senses.map(({ usual, lesser }, index) => ({
    usual,
    lesser,
    rarity: Math.min(MOST_RARITY, scope.rarity("words", usual.length > 0 ? usual : lesser)),
    earlier: keys.slice(0, index).filter((key) => key === keys[index]).length,
  }));
}

function candidatesFor(scope: Scope, concepts: Concept[]): Entry[] {
  const asked = concepts.filter(({ earlier }) => earlier === 0);
  const groups = asked.map(({ usual }) => usual).filter((words) => words.length > 0);
  const heldBy = (entry: Entry): number => {
    const { words } = readingOf(entry);
    const has = (word: string): boolean => words.has(word);
    return sum(asked.map(({ usual, lesser, rarity }) => (usual.some(has) || lesser.some(has) ? rarity : 0)));
  };
  const matching = scope.withMost(
    groups,
    asked.flatMap(({ lesser }) => lesser),
    CANDIDATES,
  );
  const wellKnown = bestFirst(scope.wellKnown(), (entry) => heldBy(entry) - LENGTH_COST * entry.features.length);
  return distinct([...matching, ...wellKnown.slice(0, WELL_KNOWN)]).filter((entry) => heldBy(entry) > 0);
}

/** A title's words may mean something else one by one, as in "mean value theorem". */
function withTitle(scope: Scope, words: string[]): Entry[] {
  const groups = words.map((word) => [word]);
  return scope.withAll("words", groups, CANDIDATES).filter((entry) => titledShare(words, entry) > 0);
}

/** A title stands for the whole statement, so that little of it is left unsaid. */
function titledFit(fit: Fit, titled: number): Fit & { titled: number } {
  return { ...fit, titled, unsaid: fit.unsaid * (1 - TITLE_SAYS * titled) };
}

/** The declaration of that name, after the one that replaces it if it is deprecated. */
function declaredAs(scope: Scope, name: string, namespaces: string[]): Entry[] {
  const found = [...scope.own.filter((entry) => entry.name === name), ...scope.named([name])];
  const deprecated = [...found, ...scope.named(namespaces.map((space) => `${space}.${name}`))];
  const successors = scope.named(deprecated.flatMap(({ successor }) => successor || []));
  return [...successors, ...found.filter(({ successor }) => !successor)];
}

/** A word that the library does not have also stands for the nearest that it has. */
function corrected({ index }: Scope, concept: Sense): Sense {
  const [word = ""] = concept.usual;
  if (word.length < 3 || concept.usual.some((each) => index.frequency("words", each) > 0)) return concept;
  const nearest = closest(word, ["", ...index.wordsFrom(word.slice(0, 2))]);
  return distance(word, nearest) <= word.length / 3 + 0.5 ? { ...concept, usual: [word, nearest] } : concept;
}

function pairsOf(words: string[]): string[] {
  return words.slice(1).map((word, index) => `${words[index]} ${word}`);
}

/** The share of the quotes that the docstring has. It finds a theorem by its name in books. */
function quotedShare(quotes: string[], entry: Entry): number {
  const text = ` ${readingOf(entry).doc.join(" ")} `;
  return quotes.filter((quote) => text.includes(` ${quote} `)).length / Math.max(1, quotes.length);
}

/** From 0 to 1. The namespace counts for less, since it is what people most often get wrong. */
function likeness(asked: string, name: string): number {
  const alike = (a: string, b: string): number => 1 - distance(a, b) / Math.max(a.length, b.length, 1);
  return 0.7 * alike(asked.split(".").at(-1)!, name.split(".").at(-1)!) + 0.3 * alike(asked, name);
}
