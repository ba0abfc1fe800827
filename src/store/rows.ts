import type { Database } from "./database.ts";

type Values = Record<string, string | number | null>;

/** The rows of a query. A column aliased as `"name:json"` or `"name:flag"` comes back as `name`, parsed or boolean. */
export function rows<Row>(db: Database, sql: string, values: Values = {}): Row[] {
  return Array.from(eachRow<Row>(db, sql, values));
}

export function firstRow<Row>(db: Database, sql: string, values: Values = {}): Row | undefined {
  return rows<Row>(db, `${sql} LIMIT 1`, values)[0];
}

/** The same, one at a time, for more rows than memory should hold. */
export function* eachRow<Row>(db: Database, sql: string, values: Values = {}): Generator<Row> {
  const statement = db.prepare<Values, unknown[]>(sql).raw();
  const columns = statement.columns().map(({ name }) => name.split(":"));
  for (const cells of statement.iterate(values)) {
    yield Object.fromEntries(columns.map(([name, type], index) => [name, decode(cells[index], type)]));
  }
}

function decode(cell: unknown, type: string | undefined): unknown {
  if (type === "flag") return Boolean(cell);
  return type === "json" && typeof cell === "string" ? JSON.parse(cell) : cell;
}
