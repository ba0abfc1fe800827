import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { type Database, openDatabase } from "../../src/store/database.ts";
import { ROOT } from "../support/cli.ts";
import { storedNight } from "./fixture.ts";

const workspace = storedNight();
const db = openDatabase(workspace.path("runs/prove.db"));
const manual = readFileSync(join(ROOT, "docs/sql.md"), "utf8");
const queries = Array.from(
  manual.matchAll(/### (.*)\n\n```sql\n([^]*?)```/g),
  ([, title, sql]) => [title!, sql!] as const,
);
const noShell = (await execa("sqlite3", ["-version"], { reject: false })).failed && !process.env.CI;

function value(sql: string) {
  return db.prepare(sql).pluck().get();
}

/** Without comments and layout. */
function schema(store: Database) {
  const texts = store
    .prepare<[], string>("SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name")
    .pluck()
    .all();
  return texts.map((sql) => sql.replace(/(\s|--.*)+/g, ""));
}

test("a store of the first release opens, and ends up with the schema of a new one", () => {
  expect(schema(db), "A released format changes only through a new migration").toEqual(
    schema(openDatabase(":memory:")),
  );
  expect(db.pragma("foreign_key_check")).toEqual([]);
});

test("schema.sql is the schema that the migrations make", () => {
  const written = new Sqlite(":memory:").exec(readFileSync(join(ROOT, "src/store/schema.sql"), "utf8"));
  expect(schema(written)).toEqual(schema(openDatabase(":memory:")));
});

test.each(["solved_lemmas", "target_results", "run_costs", "attempt_log"])("%s has the manual's columns", (view) => {
  const columns = db.prepare(`SELECT * FROM ${view}`).columns();
  expect(manual).toMatch(new RegExp(`\`${view}\`.*\`${columns.map(({ name }) => name).join(", ")}\``));
});

test("the views and the running totals agree with the rows that they stand for", () => {
  const bill = value("SELECT sum(cost_nanos) / 1e9 FROM calls") as number;
  expect(bill).toBeGreaterThan(0);
  expect(value("SELECT sum(cost_usd) FROM run_costs")).toBeCloseTo(bill, 9);
  expect(value("SELECT sum(cost_usd) FROM target_results")).toBeCloseTo(bill, 9);
  expect(value("SELECT sum(cost_usd) FROM attempt_log")).toBeCloseTo(
    value("SELECT sum(cost_nanos) / 1e9 FROM calls WHERE id IN (SELECT call_id FROM attempts)") as number,
    9,
  );
  expect(value("SELECT sum(cached_tokens) FROM run_costs")).toBe(value("SELECT sum(cached_tokens) FROM calls"));
  expect(value("SELECT sum(attempts) FROM run_verdicts")).toBe(value("SELECT count(*) FROM attempt_log"));
  expect(value("SELECT count(*) FROM run_progress")).toBe(value("SELECT count(*) FROM solved_lemmas"));
  expect(value("SELECT sum(times_reused) FROM solved_lemmas")).toBe(value("SELECT count(*) FROM reuses"));
});

test("the manual has queries", () => expect(queries).not.toEqual([]));

describe.each(queries)("%s", (_, sql) => {
  test("has an answer", () => expect(db.prepare(sql).all()).not.toEqual([]));

  test.skipIf(noShell)("has the same in the sqlite3 shell", async () => {
    const { stdout } = await execa("sqlite3", ["-readonly", "-json", db.name, sql]);
    const alike = (rows: object[]) =>
      rows
        .map((row) => JSON.stringify(row, (_key, cell) => (typeof cell === "number" ? cell.toFixed(3) : cell)))
        .toSorted();
    expect(alike(JSON.parse(stdout))).toEqual(alike(db.prepare<[], object>(sql).all()));
  });
});
