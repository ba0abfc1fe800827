import type { Database } from "../database.ts";
import { rows } from "../rows.ts";

export interface Spending {
  name: string;
  calls: number;
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  costUsd: number;
}

export interface Tally {
  name: string;
  amount: number;
}

export interface Costs {
  byRole: Spending[];
  byModel: Spending[];
  byStep: Spending[];
  verdicts: Tally[];
  failureKinds: Tally[];
  /** Targets by the breadth and by the depth of their search. */
  breadth: Tally[];
  depth: Tally[];
}

function spendingBy(column: string, source: string): string {
  return `SELECT ${column} AS name, sum(calls) AS calls, sum(input_tokens) AS inputTokens,
                 sum(cached_tokens) AS cachedTokens, sum(output_tokens) AS outputTokens, sum(cost_nanos) / 1e9 AS costUsd
          FROM ${source} GROUP BY name ORDER BY costUsd DESC, calls DESC`;
}

export function spendingByRole(db: Database, targetIds: number[]): Spending[] {
  const source = "call_totals WHERE target_id IN (SELECT value FROM json_each(@ids)) AND calls > 0";
  return rows(db, spendingBy("role", source), { ids: JSON.stringify(targetIds) });
}

/** Of one run, or with null of all. */
export function costsOf(db: Database, runId: number | null): Costs {
  const inScope = runId === null ? "TRUE" : "run_id = @runId";
  const query = <Row>(sql: string): Row[] => rows(db, sql, { runId });
  const spending = (column: string): Spending[] => query(spendingBy(column, `run_spending WHERE ${inScope}`));
  const attempts = (column: string): Tally[] =>
    query(`SELECT ${column} AS name, sum(attempts) AS amount FROM run_verdicts
           WHERE ${inScope} AND name != '' GROUP BY name ORDER BY amount DESC`);
  const targets = (column: string): Tally[] =>
    inBands(
      query(`SELECT size, count(*) AS amount FROM (
               SELECT max(${column}) AS size FROM targets JOIN files ON files.id = file_id
               WHERE ${runId === null ? "TRUE" : "targets.run_id = @runId"} GROUP BY location, name
             ) GROUP BY size`),
    );
  return {
    byRole: spending("role"),
    byModel: spending("model"),
    byStep: spending("step"),
    verdicts: attempts("verdict"),
    failureKinds: attempts("failure_kind"),
    breadth: targets("breadth"),
    depth: targets("depth"),
  };
}

/** Sizes up to 3 stand alone. Above, each band is twice as wide as the last. */
function inBands(sizes: { size: number; amount: number }[]): Tally[] {
  const bands = new Map<string, number>();
  for (const { size, amount } of sizes) {
    const low = 2 ** Math.floor(Math.log2(size));
    const name = size < 4 ? `${size}` : `${low}–${2 * low - 1}`;
    bands.set(name, (bands.get(name) ?? 0) + amount);
  }
  return Array.from(bands, ([name, amount]) => ({ name, amount }));
}
