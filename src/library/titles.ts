/** The names that books give to theorems. Mathlib's docstrings have them in bold, or as somebody's lemma. */
import type { Entry } from "./protocol.ts";
import { wordsOf } from "./words.ts";

const TITLE = /\*\*[^*]{3,80}\*\*|\p{Lu}[\p{L}-]+['’]s? \p{L}+|\p{Lu}\p{L}+[-–]\p{Lu}\p{L}+/gu;
/** People vary these at will: Bézout has a lemma and an identity. */
const GENERIC = new Set(
  wordsOf("the a an of for on in to and s theorem lemma identity inequality formula rule law principle property"),
);

const titles = new WeakMap<Entry, string[][]>();

export function tellingWords(text: string): string[] {
  return [...new Set(wordsOf(text))].filter((word) => !GENERIC.has(word));
}

/** From 0 to 1, how much of a query is one of the entry's titles. */
export function titledShare(asked: string[], entry: Entry): number {
  if (!titles.has(entry)) titles.set(entry, (entry.doc.match(TITLE) ?? []).map(tellingWords));
  const quoted = titles.get(entry)!.filter((title) => title.every((word) => asked.includes(word)));
  return Math.max(0, ...quoted.map(({ length }) => length)) / Math.max(1, asked.length);
}
