/** A run's files and targets. */
import type { Doubt, Status } from "../results.ts";
import type { Database } from "./database.ts";
import { replaceFindings } from "./findings.ts";

export interface FileRow {
  runId: number;
  path: string;
  location: string;
  text?: string;
  /** Of its row in `loads`. */
  digest?: string;
  targets?: { name: string; start: number; end: number }[];
  error?: string;
  environment?: { version: string; dependencies: Record<string, string> };
}

/** A resumed run keeps its rows. */
export function saveFile(db: Database, { environment, targets = [], ...file }: FileRow): number {
  const spans = JSON.stringify(targets.map(({ name, start, end }) => ({ name, start, end })));
  const lean = environment && { version: environment.version, dependencies: JSON.stringify(environment.dependencies) };
  return db
    .prepare(
      `INSERT INTO files (run_id, path, location, text, spans, error, lean_version, dependencies, digest)
       VALUES (:runId, :path, :location, :text, :spans, :error, :version, :dependencies, :digest)
       ON CONFLICT DO UPDATE SET location = :location, text = :text, spans = :spans, error = :error,
                                 lean_version = :version, dependencies = :dependencies, digest = :digest,
                                 solution_path = NULL, edits = '[]'
       RETURNING id`,
    )
    .pluck()
    .get({
      text: null,
      digest: null,
      error: null,
      version: null,
      dependencies: null,
      spans,
      ...file,
      ...lean,
    }) as number;
}

export function saveSolution(db: Database, fileId: number, path: string, edits: unknown[]): void {
  db.prepare("UPDATE files SET solution_path = ?, edits = ? WHERE id = ?").run(path, JSON.stringify(edits), fileId);
}

export interface TargetRow {
  runId: number;
  fileId: number;
  name: string;
  kind: string;
  line: number;
  statement: string;
  docstring: string | null;
  attributes?: string;
  subjects?: { id: string }[];
  /** Of the file with all that it depends on. */
  digest?: string;
  hints: string[];
  findings: Doubt[];
  status: Status;
  reason: string | null;
}

/** A resumed run keeps a target's figures, but not its status: that has to come from the judge again. */
export function saveTarget(db: Database, target: TargetRow): number {
  const subjects = JSON.stringify(target.subjects?.map(({ id }) => id) ?? []);
  const id = db
    .prepare(
      `INSERT INTO targets (run_id, file_id, name, kind, line, statement, docstring, hints, status, reason, digest,
                            attributes, subjects)
       VALUES (:runId, :fileId, :name, :kind, :line, :statement, :docstring, :hints, :status, :reason, :digest,
               :attributes, :subjects)
       ON CONFLICT DO UPDATE SET kind = :kind, line = :line,
                                 statement = :statement, docstring = :docstring, hints = :hints,
                                 status = :status, reason = :reason, answer = NULL, axioms = '[]', step = NULL,
                                 digest = :digest, attributes = :attributes, subjects = :subjects
       RETURNING id`,
    )
    .pluck()
    .get({ digest: null, attributes: "", ...target, hints: JSON.stringify(target.hints), subjects }) as number;
  replaceFindings(db, id, target.findings);
  return id;
}

export interface Settlement {
  status: Status;
  reason: string | null;
  answer: string | null;
  axioms: string[];
  assumes?: string[];
  finding: object | null;
  untidied: string | null;
}

export function settleTarget(
  db: Database,
  id: number,
  { axioms, assumes = [], finding, ...settlement }: Settlement,
): void {
  db.prepare(
    `UPDATE targets SET status = :status, reason = :reason, answer = :answer, axioms = :axioms, finding = :finding,
                        assumes = :assumes, untidied = :untidied, settled_at = coalesce(settled_at, :now) WHERE id = :id`,
  ).run({
    ...settlement,
    axioms: JSON.stringify(axioms),
    assumes: JSON.stringify(assumes),
    finding: finding && JSON.stringify(finding),
    now: new Date().toISOString(),
    id,
  });
}

/** Takes back a target's status. Its finding stays. */
export function reopen(db: Database, id: number, reason: string): void {
  db.prepare("UPDATE targets SET status = 'open', reason = ?, answer = NULL, axioms = '[]' WHERE id = ?").run(
    reason,
    id,
  );
}

/** Says why a target stays open. One that the judge has spoken on keeps the judge's reason. */
export function leaveOpen(db: Database, id: number, reason: string): void {
  db.prepare("UPDATE targets SET reason = ? WHERE id = ? AND status = 'open'").run(reason, id);
}

export function leaveUnexplainedOpen(db: Database, runId: number, reason: string): void {
  db.prepare("UPDATE targets SET reason = ? WHERE run_id = ? AND status = 'open' AND reason IS NULL").run(
    reason,
    runId,
  );
}

export function saveHints(db: Database, id: number, hints: string[]): void {
  db.prepare("UPDATE targets SET hints = ? WHERE id = ?").run(JSON.stringify(hints), id);
}

/**
 * Whether a model or an agent had a hand in a settled target: it was asked about its goal, wrote code for it when asked
 * about a teammate, or proved a lemma that its proof names.
 */
export function modelHadAHand(db: Database, id: number): boolean {
  const byModel = "(attempts.call_id IS NOT NULL OR attempts.role = 'agent')";
  const query = `SELECT EXISTS (SELECT 1 FROM calls WHERE target_id = targets.id OR goal_key = targets.goal_key)
      OR EXISTS (SELECT 1 FROM attempts WHERE (target_id = targets.id OR goal_key = targets.goal_key) AND ${byModel})
      OR EXISTS (SELECT 1 FROM lemma_names JOIN lemmas USING (goal_key) JOIN attempts ON attempts.id = attempt_id
                 WHERE ${byModel} AND instr(coalesce(untidied, finding ->> 'text'), 'theorem ' || lemma_names.name || ' '))
    FROM targets WHERE id = ?`;
  return db.prepare(query).pluck().get(id) === 1;
}

export function goalKeyOf(db: Database, id: number): string | null {
  return db.prepare("SELECT goal_key FROM targets WHERE id = ?").pluck().get(id) as string | null;
}
