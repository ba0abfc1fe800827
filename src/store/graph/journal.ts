/** The one place that writes the proof graph to the store, and the way to read it back as events. */
import type { Database } from "../database.ts";
import type { Edge, GraphEvent, Proof, SketchNode, StoredGoal } from "./events.ts";
import { column, sql } from "./statement.ts";

/** The target whose search caused an event, and when. */
export interface Origin {
  targetId: number;
  at: string;
}

/** Call it in the transaction that writes the sketch. */
export function nextSketchId(db: Database): number {
  return column<number>(db, "SELECT coalesce(max(id), 0) + 1 FROM sketches")[0]!;
}

export function writeEvent(db: Database, event: GraphEvent, origin: Origin): void {
  const run = (text: string, values: object = event): void => void sql(db, text).run({ ...values, ...origin });
  switch (event.kind) {
    case "goal":
      return run(
        `INSERT INTO goals (key, name, statement, header, preamble, informal, definitions, created_at)
         VALUES (@key, @name, @statement, @header, @preamble, @informal, @definitions, @at)
         ON CONFLICT DO UPDATE SET informal = coalesce(informal, excluded.informal)`,
        { ...event.goal, definitions: JSON.stringify(event.goal.definitions?.map(({ name }) => name) ?? []) },
      );
    case "negation":
      return run("UPDATE goals SET negation_key = @negationKey WHERE key = @key");
    case "counterexample":
      return run("UPDATE goals SET counterexample = @counterexample WHERE key = @key");
    case "lesson":
      return run("INSERT INTO lessons (goal_key, text, created_at) VALUES (@key, @text, @at)");
    case "proof":
      return run(
        `INSERT INTO proofs (goal_key, text, assumes, assumed, role) SELECT @key, @text, @assumes, @assumed, @role
         WHERE NOT EXISTS (SELECT 1 FROM proofs WHERE goal_key = @key AND text = @text)`,
        { ...event, ...cellsOf(event.proof) },
      );
    case "verified":
      return run(
        `INSERT OR IGNORE INTO lemmas (goal_key, target_id, attempt_id, proof, assumes, found_by, cost_nanos, solved_at)
         VALUES (@key, @targetId, @attemptId, @text, @assumes, @role,
                 (SELECT coalesce(sum(cost_nanos), 0) FROM calls WHERE goal_key = @key AND state != 'sent'), @at)`,
        { ...event, ...cellsOf(event.proof) },
      );
    case "withdrawn":
      run("DELETE FROM proofs WHERE goal_key = @key AND text = @text");
      return run("DELETE FROM lemmas WHERE goal_key = @key AND proof = @text");
    case "sketch":
      run(
        `INSERT INTO sketches (id, goal_key, attempt_id, parent_id, role, step, text, draft, created_at)
         VALUES (@id, @key, @attemptId, @parentId, @role, @step, @text, @draft, @at)`,
        event.sketch,
      );
      for (const [position, { key, name, needed }] of event.sketch.holes.entries()) {
        run(
          "INSERT INTO holes (sketch_id, position, goal_key, name, needed) VALUES (@id, @position, @key, @name, @needed)",
          { id: event.sketch.id, position, key, name, needed: Number(needed) },
        );
      }
      return;
    case "sketch-changed": {
      const assignments = Object.keys(event.changes).map((name) => `${name.replace("Id", "_id")} = @${name}`);
      return run(`UPDATE sketches SET ${assignments.join(", ")} WHERE id = @id`, { ...event.changes, id: event.id });
    }
    case "assumed":
      return run(
        `UPDATE holes SET assumed = goal_key IN (SELECT value FROM json_each(@holes))
         WHERE sketch_id IN (SELECT id FROM sketches WHERE goal_key = @key)`,
        { key: event.key, holes: JSON.stringify(event.holes) },
      );
  }
}

/** The events that bring an empty graph to what the store holds about one goal. None if it holds nothing. */
export function readEvents(db: Database, key: string): GraphEvent[] {
  const row = sql<StoredGoal & { negationKey: string | null; counterexample: string | null }>(
    db,
    `SELECT key, name, header, preamble, statement, informal, negation_key AS negationKey, counterexample
     FROM goals WHERE key = ?`,
  ).get(key);
  if (!row) return [];
  const { negationKey, counterexample, ...goal } = row;
  const events: GraphEvent[] = [{ kind: "goal", goal }];
  if (negationKey) events.push({ kind: "negation", key, negationKey });
  if (counterexample) events.push({ kind: "counterexample", key, counterexample });
  for (const text of column<string>(db, "SELECT text FROM lessons WHERE goal_key = ? ORDER BY id", key)) {
    events.push({ kind: "lesson", key, text });
  }
  const proofs = "SELECT text, assumes, assumed, role FROM proofs WHERE goal_key = ? ORDER BY id";
  for (const cells of sql<ProofCells>(db, proofs).all(key)) events.push({ kind: "proof", key, proof: proofOf(cells) });
  const lemma = sql<ProofCells & { attemptId: number | null }>(
    db,
    `SELECT proof AS text, assumes, '[]' AS assumed, found_by AS role, attempt_id AS attemptId
     FROM lemmas WHERE goal_key = ?`,
  ).get(key);
  if (lemma) events.push({ kind: "verified", key, proof: proofOf(lemma), attemptId: lemma.attemptId });
  return [...events, ...sketchesOf(db, key).map((sketch) => ({ kind: "sketch" as const, sketch }))];
}

function sketchesOf(db: Database, key: string): SketchNode[] {
  const sketches = sql<Omit<SketchNode, "holes">>(
    db,
    `SELECT id, goal_key AS key, attempt_id AS attemptId, role, step, text, state, cause, death, draft, review, elo,
            visits, parent_id AS parentId
     FROM sketches WHERE goal_key = ? ORDER BY id`,
  );
  const holes = sql<Edge>(
    db,
    "SELECT goal_key AS key, name, needed, assumed FROM holes WHERE sketch_id = ? ORDER BY position",
  );
  return sketches.all(key).map((sketch) => ({
    ...sketch,
    holes: holes.all(sketch.id).map((hole) => ({ ...hole, needed: !!hole.needed, assumed: !!hole.assumed })),
  }));
}

type ProofCells = Record<keyof Proof, string>;

function cellsOf({ text, assumes, assumed, role }: Proof): ProofCells {
  return { text, assumes: JSON.stringify(assumes), assumed: JSON.stringify(assumed), role };
}

function proofOf({ text, assumes, assumed, role }: ProofCells): Proof {
  return { text, assumes: JSON.parse(assumes), assumed: JSON.parse(assumed), role };
}
