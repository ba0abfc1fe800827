/** Names, docstrings and queries as lists of stemmed words. Only letters and digits come out, so none is FTS syntax. */
import { stemmer } from "stemmer";
import type { Entry } from "./protocol.ts";
import { NAME_WORDS, STOP_WORDS } from "./vocabulary.ts";

/** One thing that a query asks for. Any of its `words` will do, and `usual` are those that names have for it. */
export interface Concept {
  words: string[];
  usual: string[];
}

const LONGEST_PHRASE = 5;
/** In "two primes" and "one of them" the number is no part of the statement. */
const COUNTING = /\b(two|three) (?=(\w+ )?\w{3,}s\b)|\bone of\b/gi;
const DOC_CHARACTERS = 1000;

type Fields = Record<"name" | "statement" | "doc", string[]>;

const fields = new WeakMap<Entry, Fields>();
const stems = new Map<string, string>();

function stem(word: string): string {
  if (!stems.has(word)) stems.set(word, stemmer(word));
  return stems.get(word)!;
}

function withoutAccents(text: string): string {
  return text.replace(/[À-ž]/g, (letter) => letter.normalize("NFD")[0]!);
}

function split(text: string): string[] {
  return (withoutAccents(text).match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** `Nat.minFac_dvd` is `nat`, `min`, `fac`, `dvd`. */
export function wordsOf(text: string): string[] {
  return split(text).map(stem);
}

/** With each word in camel case also whole, as people type it in lower case. */
function searchable(text: string): string[] {
  const joined = (text.match(/[A-Za-z]+/g) ?? []).filter((word) => /.[A-Z]/.test(word));
  return [...wordsOf(text), ...joined.map((word) => stem(word.toLowerCase()))];
}

export function fieldsOf(entry: Entry): Fields {
  if (!fields.has(entry)) {
    fields.set(entry, {
      name: searchable(entry.name),
      statement: [...new Set(searchable(entry.constants.join(" ")))],
      doc: wordsOf(entry.doc.slice(0, DOC_CHARACTERS)),
    });
  }
  return fields.get(entry)!;
}

/** In the order of the query. A thing that it names twice is there twice. */
export function conceptsOf(query: string): Concept[] {
  const tokens = (
    withoutAccents(query)
      .replace(COUNTING, "")
      .match(/[A-Za-z]+|\d+|\+\+|::|[<>]=|⁻¹|\S/gu) ?? []
  ).flatMap((token) => (/^[A-Za-z]+$/.test(token) ? split(token) : [token.toLowerCase()]));
  const concepts: Concept[] = [];
  while (tokens.length > 0) {
    const phrases = Array.from({ length: LONGEST_PHRASE }, (_, index) => tokens.slice(0, LONGEST_PHRASE - index));
    const meaningOf = (words: string[]): string[] | undefined =>
      NAME_WORDS.get(words.join(" ")) ?? NAME_WORDS.get(words.join(" ").replace(/s$/, ""));
    const phrase = tokens.splice(0, phrases.find(meaningOf)?.length ?? 1);
    const literal = phrase.filter((word) => /^[a-z\d]{2,}$/.test(word) && !STOP_WORDS.has(word));
    // One word of a longer phrase would find what has nothing to do with it.
    const typed = phrase.length === 1 ? literal.map(stem) : [];
    const usual = meaningOf(phrase)?.map(stem) ?? typed;
    if (usual.length > 0) concepts.push({ words: [...new Set([...usual, ...typed])], usual });
  }
  return concepts;
}
