import { realpathSync, rmSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { AGENT_PREFIX, type RunTotals, type Stopped } from "../results.ts";
import type { Database } from "./database.ts";
import { codeOf, explainFaults } from "./faults.ts";
import { rows } from "./rows.ts";

/** Over rows of `call_totals`. */
export const UNPRICED_CALLS = `total(iif(model GLOB '${AGENT_PREFIX}*', calls, 0))`;

export interface RunSpec {
  command: string;
  signature: string;
  model: string | null;
  budgetUsd: number;
  checker: string;
}

/** A run that this process holds. */
export interface HeldRun {
  id: number;
  resumed: boolean;
  /** Its time before this start. */
  seconds: number;
  release: () => void;
  /** Takes the lock again after the store has moved to a new file. */
  relock: () => void;
}

/** Resumes the latest run with this signature that was cut short and that no process holds, or else starts one. */
export function holdRun(db: Database, spec: RunSpec): HeldRun {
  const values = { ...spec, folder: process.cwd(), now: new Date().toISOString() };
  return db.transaction((): HeldRun => {
    const unfinished = db
      .prepare<[string], { id: number; seconds: number }>(
        `SELECT id, seconds FROM runs
         WHERE signature = ? AND coalesce(stopped, 'interrupted') IN ('interrupted', 'provider') ORDER BY id DESC`,
      )
      .all(spec.signature);
    for (const { id, seconds } of unfinished) {
      const release = lock(db, id);
      if (!release) continue;
      db.prepare(
        `UPDATE runs SET stopped = NULL, command = :command, model = :model, budget_usd = :budgetUsd,
                         checker = :checker, folder = :folder, updated_at = :now WHERE id = :id`,
      ).run({ ...values, id });
      return { id, resumed: true, seconds, ...holding(db, id, release) };
    }
    const { lastInsertRowid } = db
      .prepare(
        `INSERT INTO runs (command, signature, model, budget_usd, checker, folder, started_at, updated_at)
         VALUES (:command, :signature, :model, :budgetUsd, :checker, :folder, :now, :now)`,
      )
      .run(values);
    const id = Number(lastInsertRowid);
    return { id, resumed: false, seconds: 0, ...holding(db, id, lock(db, id)) };
  })();
}

function holding(db: Database, id: number, first: (() => void) | null): Pick<HeldRun, "release" | "relock"> {
  let release = first;
  return {
    release: () => release?.(),
    relock() {
      release?.();
      release = lock(db, id);
    },
  };
}

/** A lock on an empty file, because the system frees it when its process dies. A stored process id could mislead. */
function lock(db: Database, runId: number): (() => void) | null {
  const path = `${realpathSync(db.name)}-run${runId}`;
  return explainFaults(db.name, () => {
    const file = new Sqlite(path, { timeout: 0 });
    try {
      file.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    } catch (error) {
      file.close();
      if (codeOf(error) === "SQLITE_BUSY") return null;
      throw error;
    }
    return () => {
      rmSync(path, { force: true });
      file.close();
    };
  });
}

export interface LiveRun {
  id: number;
  model: string | null;
  signature: string;
  /** The real paths of the files that it has loaded. */
  locations: string[];
}

/** The runs that some process holds. Call it in a write transaction, so that no run is taken up meanwhile. */
export function liveRuns(db: Database): LiveRun[] {
  const unfinished = rows<LiveRun>(
    db,
    `SELECT id, model, signature, (SELECT json_group_array(location) FROM files WHERE run_id = runs.id) AS "locations:json"
     FROM runs WHERE stopped IS NULL ORDER BY id`,
  );
  return unfinished.filter(({ id }) => {
    const release = lock(db, id);
    release?.();
    return !release;
  });
}

export function setBudget(db: Database, id: number, usd: number): void {
  db.prepare("UPDATE runs SET budget_usd = ? WHERE id = ?").run(usd, id);
}

export function setChecker(db: Database, id: number, checker: string): void {
  db.prepare("UPDATE runs SET checker = ? WHERE id = ?").run(checker, id);
}

/** Records that the run is alive, or with `stopped` how it ended. */
export function markRun(db: Database, id: number, seconds: number, stopped: Stopped | null): void {
  db.prepare("UPDATE runs SET seconds = ?, stopped = ?, updated_at = ? WHERE id = ?").run(
    seconds,
    stopped,
    new Date().toISOString(),
    id,
  );
}

/** What the calls in flight may cost at most. It is no part of what is spent. */
export function reservedUsd(db: Database, id: number): number {
  const sum = "SELECT total(cost_nanos) / 1e9 FROM calls WHERE run_id = ? AND state = 'sent'";
  return db.prepare<[number], number>(sum).pluck().get(id)!;
}

/** What the other runs of the store have cost, with the calls that a kill left in flight. */
export function spentBeside(db: Database, id: number): number {
  const sum = "SELECT total(cost_usd) FROM run_costs WHERE run_id != ?";
  return db.prepare<[number], number>(sum).pluck().get(id)!;
}

export function runTotals(db: Database, id: number): RunTotals {
  return db
    .prepare(
      `SELECT * FROM
         (SELECT total(cost_nanos) / 1e9 AS costUsd, total(calls) AS modelCalls, total(input_tokens) AS inputTokens,
                 total(cached_tokens) AS cachedTokens, total(output_tokens) AS outputTokens,
                 ${UNPRICED_CALLS} AS unpricedCalls
          FROM call_totals WHERE run_id = :id),
         (SELECT total(lean_checks) AS leanChecks, total(remote_checks) AS remoteChecks
          FROM targets WHERE run_id = :id)`,
    )
    .get({ id }) as RunTotals;
}
