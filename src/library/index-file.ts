/** The index of declarations: one SQLite file for all projects, in which each module is whole or absent. */
import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "better-sqlite3";
import type { Entry, Module } from "./protocol.ts";
import { columnsOf } from "./reading.ts";

/** An entry's id is its module's id, shifted by this, plus its place there. */
const MODULE_BITS = 20;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS modules (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);
  CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, name TEXT NOT NULL, json TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS entries_by_name ON entries (name);
  CREATE TABLE IF NOT EXISTS citations (name TEXT, module INTEGER, count INTEGER, PRIMARY KEY (name, module)) WITHOUT ROWID;
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (name, statement, doc, content = '', tokenize = 'ascii');
  CREATE VIRTUAL TABLE IF NOT EXISTS features USING fts5 (hashes, content = '', tokenize = 'ascii');
  CREATE VIRTUAL TABLE IF NOT EXISTS words_counts USING fts5vocab (words, 'row');
  CREATE VIRTUAL TABLE IF NOT EXISTS features_counts USING fts5vocab (features, 'row');`;

const VISIBLE = "IN (SELECT value FROM json_each(:modules))";

export type Table = "words" | "features";

export function isDamage(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code);
}

export function removeIndex(path: string): void {
  for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true });
}

export class IndexFile {
  readonly #db: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  readonly #frequencies = new Map<string, number>();
  #mostCited: { key: string; entries: Entry[] } | undefined;

  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true });
    this.#db = new Sqlite(path, { timeout: 30_000 });
    this.#db.pragma("journal_mode = WAL");
    this.#db.pragma("synchronous = NORMAL");
    this.#db.exec(SCHEMA);
  }

  idOf({ key }: Module): number | undefined {
    return this.#values<number>("SELECT id FROM modules WHERE key = :key", { key })[0];
  }

  /** A module that another run has added meanwhile is left as it is. */
  add(modules: Module[], entries: Entry[][]): void {
    const addAll = (): void => modules.forEach((module, index) => this.#addModule(module, entries[index]!));
    this.#db.transaction(addAll).immediate();
    this.#frequencies.clear();
  }

  #addModule({ key }: Module, entries: Entry[]): void {
    const [module] = this.#values<number>("INSERT OR IGNORE INTO modules (key) VALUES (:key) RETURNING id", { key });
    if (module === undefined) return;
    const citations = new Map<string, number>();
    for (const [place, entry] of entries.entries()) {
      const id = module * 2 ** MODULE_BITS + place;
      this.#sql("INSERT INTO entries VALUES (?, ?, ?)").run(id, entry.name, JSON.stringify(entry));
      // A deprecated name is found only by asking for exactly that.
      if (entry.successor !== null) continue;
      this.#sql("INSERT INTO words (rowid, name, statement, doc) VALUES (?, ?, ?, ?)").run(id, ...columnsOf(entry));
      this.#sql("INSERT INTO features (rowid, hashes) VALUES (?, ?)").run(id, entry.features.join(" "));
      for (const name of entry.premises) citations.set(name, (citations.get(name) ?? 0) + 1);
    }
    for (const [name, count] of citations) this.#sql("INSERT INTO citations VALUES (?, ?, ?)").run(name, module, count);
  }

  /** The best entries of these modules by BM25. Each must have one term of every group. */
  matching(table: Table, groups: string[][], modules: number[], limit: number): Entry[] {
    if (groups.length === 0) return [];
    const match = groups.map((terms) => `(${terms.map((term) => `"${term}"`).join(" OR ")})`).join(" AND ");
    const rank = table === "words" ? "bm25(words, 4, 1, 2)" : "bm25(features)";
    const best = `SELECT rowid AS id, ${rank} AS score FROM ${table}
                  WHERE ${table} MATCH :match AND (rowid >> ${MODULE_BITS}) ${VISIBLE} ORDER BY score LIMIT :limit`;
    const sql = `SELECT json FROM (${best}) JOIN entries USING (id) ORDER BY score`;
    return this.#entries(sql, { match, limit, modules: JSON.stringify(modules) });
  }

  named(names: string[], modules: number[]): Entry[] {
    const sql = `SELECT json FROM entries
                 WHERE name IN (SELECT value FROM json_each(:names)) AND (id >> ${MODULE_BITS}) ${VISIBLE}`;
    return this.#entries(sql, { names: JSON.stringify(names), modules: JSON.stringify(modules) });
  }

  entriesOf(module: number): Entry[] {
    const sql = `SELECT json FROM entries WHERE id >= :module << ${MODULE_BITS} AND id < (:module + 1) << ${MODULE_BITS}`;
    return this.#entries(sql, { module });
  }

  /** How many proofs in these modules cite each of the names. */
  citations(names: string[], modules: number[]): Map<string, number> {
    const sql = `SELECT name, sum(count) FROM citations
                 WHERE name IN (SELECT value FROM json_each(:names)) AND +module ${VISIBLE} GROUP BY name`;
    const rows = this.#sql(sql)
      .raw()
      .all({ names: JSON.stringify(names), modules: JSON.stringify(modules) });
    return new Map(rows as [string, number][]);
  }

  /** The theorems that the proofs of these modules cite most. */
  mostCited(modules: number[], limit: number): Entry[] {
    const sql = `SELECT name FROM citations WHERE +module ${VISIBLE} GROUP BY name ORDER BY sum(count) DESC LIMIT :limit`;
    const key = JSON.stringify(modules);
    if (this.#mostCited?.key !== key) {
      this.#mostCited = { key, entries: this.named(this.#values(sql, { modules: key, limit }), modules) };
    }
    return this.#mostCited.entries;
  }

  /** How many entries have the term. */
  frequency(table: Table, term: string): number {
    const key = `${table} ${term}`;
    const sql = `SELECT doc FROM ${table}_counts WHERE term = :term`;
    if (!this.#frequencies.has(key)) this.#frequencies.set(key, this.#values<number>(sql, { term })[0] ?? 0);
    return this.#frequencies.get(key)!;
  }

  wordsFrom(initial: string): string[] {
    return this.#values("SELECT term FROM words_counts WHERE term >= :initial AND term < :initial || '~'", { initial });
  }

  close(): void {
    this.#db.close();
  }

  #entries(sql: string, parameters: object): Entry[] {
    return this.#values<string>(sql, parameters).map((json) => JSON.parse(json) as Entry);
  }

  #values<Value>(sql: string, parameters: object): Value[] {
    return this.#sql(sql).pluck().all(parameters) as Value[];
  }

  #sql(sql: string): Sqlite.Statement {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.#db.prepare(sql));
    return this.#statements.get(sql)!;
  }
}
