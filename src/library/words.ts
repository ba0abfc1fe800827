/** Names, docstrings and queries as lists of stemmed words. Only letters and digits come out, so none is FTS syntax. */
import { stemmer } from "stemmer";
import { type Sense, SENSES, STOP_WORDS } from "./vocabulary.ts";

const LONGEST_PHRASE = 5;
/** In "two primes" and "one of them" the number is no part of the statement. */
const COUNTING =
  /\b(two|three|both) (?=(\w+ )?\w{3,}s\b)|\b(one|two) (of|another)\b|\b(the|the next|each) (one|two)\b/gi;

const stems = new Map<string, string>();

/** A short word is an abbreviation, which must not lose its end: `pos`, `cons`, `one`. */
export function stem(word: string): string {
  if (!stems.has(word)) stems.set(word, /^(.{1,3}|cons|nhds|\w*pos)$/.test(word) ? word : stemmer(word));
  return stems.get(word)!;
}

/** So that "multiplies" is found under "multiply". A phrase as it is written comes first. */
const SENSES_BY_STEMS = new Map([...SENSES].map(([phrase, senses]) => [phrase.split(" ").map(stem).join(" "), senses]));

function withoutAccents(text: string): string {
  return text.replace(/[À-ž]/g, (letter) => letter.normalize("NFD")[0]!);
}

function split(text: string): string[] {
  const words = withoutAccents(text).match(/[A-Z]\d(?!\d)|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return words.map((word) => word.toLowerCase());
}

/** `Nat.minFac_dvd` is `nat`, `min`, `fac`, `dvd`. */
export function wordsOf(text: string): string[] {
  return split(text).map(stem);
}

/** The things that a query asks for, in its order. One that it names twice is there twice. */
export function sensesIn(query: string, usersWords = new Set<string>()): Sense[] {
  const text = withoutAccents(query)
    .replace(COUNTING, "")
    .replaceAll(/'s\b|(?<=[A-Za-z])-(?=[a-z]{2})/g, " ");
  const tokens = (text.match(/[A-Z]\d(?!\d)|[A-Za-z]+|\d+|\+\+|::|[<>]=|⁻¹|\S/gu) ?? []).flatMap((token) =>
    /^[A-Za-z]/.test(token) ? split(token) : [token.toLowerCase()],
  );
  const senses: Sense[] = [];
  while (tokens.length > 0) {
    const phrases = Array.from({ length: LONGEST_PHRASE }, (_, index) => tokens.slice(0, LONGEST_PHRASE - index));
    senses.push(...meaningOf(tokens.splice(0, phrases.find(lookUp)?.length ?? 1), usersWords));
  }
  return senses;
}

function lookUp(phrase: string[]): Sense[] | undefined {
  const isStopWord = phrase.length === 1 && STOP_WORDS.has(phrase[0]!);
  return SENSES.get(phrase.join(" ")) ?? (isStopWord ? undefined : SENSES_BY_STEMS.get(phrase.map(stem).join(" ")));
}

/** A word as it is typed is a lesser meaning, unless the user's own names have it, as a function `double` would. */
function meaningOf(phrase: string[], usersWords: Set<string>): Sense[] {
  // One word of a longer phrase would find what has nothing to do with it.
  const typed = phrase.length > 1 ? [] : phrase.filter((word) => /^[a-z\d]{2,}$/.test(word) && !STOP_WORDS.has(word));
  const senses = lookUp(phrase) ?? typed.map((word) => ({ usual: [word], lesser: abbreviationsOf(word) }));
  const theUsers = typed.map(stem).filter((word) => usersWords.has(word));
  return senses.map(({ usual, lesser }) => ({
    usual: [...new Set([...usual.map(stem), ...theUsers])],
    lesser: [...lesser, ...typed].map(stem),
  }));
}

/** Names often cut a word short: `diag`, `irred`, `proj`. */
function abbreviationsOf(word: string): string[] {
  return [4, 5, 6].filter((length) => length < word.length - 1).map((length) => word.slice(0, length));
}
