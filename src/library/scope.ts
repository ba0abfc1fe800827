/** What one file can see of the index, with its own declarations. */
import type { IndexFile, Table } from "./index-file.ts";
import type { Entry } from "./protocol.ts";

/** The ranking uses only differences of rarity, so the size of the library need not be exact. */
const LIBRARY_SIZE = 300_000;
/** A query reads about so many of the index's postings, from its rarest terms on. */
const POSTINGS = 12_000;
const WELL_KNOWN = 4000;

/** What tactics and linters keep for themselves, outside the namespaces that are not indexed at all. */
const MACHINERY = /(^|\.)(Tactic|Simproc|LibraryNote|Linter|CodeAction)(\.|$)/;

export class Scope {
  constructor(
    readonly index: IndexFile,
    readonly modules: number[],
    readonly own: Entry[],
  ) {}

  /** The inverse document frequency of having any of the terms. */
  rarity(table: Table, terms: string[]): number {
    return Math.max(0.5, Math.log(LIBRARY_SIZE / (10 + this.#frequency(table, terms))));
  }

  /** Entries that have a term of each group. The file's own are always among them. */
  withAll(table: Table, groups: string[][], limit: number): Entry[] {
    const matching = this.index.matching(table, groups, this.modules, limit);
    return [...this.own, ...matching.filter(({ name }) => !MACHINERY.test(name))];
  }

  /** Entries that have some of the rarer terms. */
  withSome(table: Table, groups: string[][], limit: number): Entry[] {
    const rarest = this.#rarest(table, groups, POSTINGS);
    return this.withAll(table, rarest.length > 0 ? [rarest] : [], limit);
  }

  /** Entries that have some of the rarer words. Here the common ones count too, which costs little in so few. */
  withMost(groups: string[][], others: string[], limit: number): Entry[] {
    const rarest = this.#rarest("words", groups, 2 * POSTINGS);
    const all = [...new Set([...groups.flat(), ...others])];
    return this.withAll(
      "words",
      [rarest, all].filter((words) => words.length > 0),
      limit,
    );
  }

  /** The library's everyday lemmas. Their words are so common that a search by rare words passes them over. */
  wellKnown(): Entry[] {
    return this.index
      .mostCited(this.modules, WELL_KNOWN)
      .filter(({ name, successor }) => successor === null && !MACHINERY.test(name));
  }

  named(names: string[]): Entry[] {
    return this.index.named(names, this.modules);
  }

  /** From 0 to about 1, by the number of proofs that cite it. What the user wrote counts as well known. */
  popularity(entries: Entry[]): (entry: Entry) => number {
    const counts = this.index.citations(
      entries.map(({ name }) => name),
      this.modules,
    );
    const own = new Set(this.own);
    return (entry) => (own.has(entry) ? 1 : Math.log1p(counts.get(entry.name) ?? 0) / Math.log(1000));
  }

  #rarest(table: Table, groups: string[][], postings: number): string[] {
    let read = 0;
    return groups
      .filter((terms) => this.#frequency(table, terms) > 0)
      .toSorted((a, b) => this.#frequency(table, a) - this.#frequency(table, b))
      .filter((terms, index) => (read += this.#frequency(table, terms)) <= postings || index === 0)
      .flat();
  }

  #frequency(table: Table, terms: string[]): number {
    return terms.reduce((sum, term) => sum + this.index.frequency(table, term), 0);
  }
}

export function distinct(entries: Entry[]): Entry[] {
  return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
}

export function bestFirst<Item>(items: Item[], scoreOf: (item: Item) => number): Item[] {
  return items
    .map((item) => ({ item, score: scoreOf(item) }))
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
