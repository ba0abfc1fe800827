import type { Database } from "../../store/database.ts";
import { rows } from "../../store/rows.ts";
import type { Run } from "./runs.ts";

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
  run: Run;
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

export function costsOf(db: Database, run: Run): Costs {
  const query = <Row>(sql: string): Row[] => rows(db, sql, { id: run.id });
  const spending = (column: string): Spending[] => query(spendingBy(column, "run_spending WHERE run_id = @id"));
  const attempts = (column: string): Tally[] =>
    query(`SELECT ${column} AS name, sum(attempts) AS amount FROM run_verdicts
           WHERE run_id = @id AND name != '' GROUP BY name ORDER BY amount DESC`);
  const targets = (column: string): Tally[] =>
    inBands(query(`SELECT ${column} AS size, count(*) AS amount FROM targets WHERE run_id = @id GROUP BY size`));
  return {
    run,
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
