import type { Database } from "../../store/database.ts";
import { bestSketch } from "../../store/graph/sketches.ts";
import { firstRow, rows } from "../../store/rows.ts";
import { citedByLast, declared } from "../source/outline.ts";
import { RUNNING } from "./runs.ts";
import { ABOUT_GOAL, type Hold, holdOf } from "./steering.ts";

/** `planned` has a sketch that Lean accepts, whose lemmas are not all verified. `unsolved` has been tried in vain so far. */
export type GoalState = "verified" | "refuted" | "assumed" | "running" | "planned" | "unsolved" | "ready" | Hold;

export interface GoalRow {
  key: string;
  name: string;
  statement: string;
  informal: string | null;
  counterexample: string | null;
  attempts: number;
  state: GoalState;
}

export interface Blueprint {
  /** Null for a proof that was written whole, with its lemmas. */
  sketchId: number | null;
  /** The goal, then its lemmas, nearest first. */
  nodes: GoalRow[];
  /** A lemma that is not `needed` was stated for other lemmas to cite. */
  edges: { from: string; to: string; needed: boolean }[];
  /** Whether the deepest lemmas were left out. Their own pages go on. */
  cut: boolean;
}

const MAX_NODES = 400;

export const GOAL_COLUMNS = `
  goals.key, goals.statement, goals.informal, goals.counterexample, goals.attempts,
  CASE WHEN EXISTS (SELECT 1 FROM lemmas WHERE goal_key = goals.key) THEN 'verified'
       WHEN EXISTS (SELECT 1 FROM lemmas WHERE goal_key = goals.negation_key) OR goals.counterexample IS NOT NULL
         THEN 'refuted'
       WHEN ${holdOf(ABOUT_GOAL)} IS NOT NULL THEN ${holdOf(ABOUT_GOAL)}
       WHEN goals.key IN (SELECT goal_key FROM runs CROSS JOIN calls ON run_id = runs.id AND state = 'sent'
                          WHERE ${RUNNING}) THEN 'running'
       WHEN EXISTS (SELECT 1 FROM sketches WHERE goal_key = goals.key AND state != 'dead'
                    AND step NOT IN ('automation', 'partial')) THEN 'planned'
       WHEN goals.attempts > 0 THEN 'unsolved'
       ELSE 'ready' END AS state`;

/** The lemmas of a sketch, under the names that it gives them. */
export function lemmasOfSketch(db: Database, id: number): (GoalRow & { needed: boolean })[] {
  return rows<GoalRow & { needed: boolean; assumed: boolean }>(
    db,
    `SELECT ${GOAL_COLUMNS}, holes.name, needed AS "needed:flag", assumed AS "assumed:flag"
     FROM holes JOIN goals ON goals.key = holes.goal_key WHERE sketch_id = @id ORDER BY position`,
    { id },
  ).map(({ assumed, ...lemma }) => (assumed && lemma.state !== "verified" ? { ...lemma, state: "assumed" } : lemma));
}

/** The sketch that solved a goal or is its best hope, and so on down through its lemmas. */
export function blueprintOf(db: Database, root: GoalRow): Blueprint | null {
  const nodes = new Map([[root.key, root]]);
  const edges: Blueprint["edges"] = [];
  let cut = false;
  // The loop also visits the nodes that it adds.
  for (const goal of nodes.values()) {
    const id = leadingSketch(db, goal, root.key);
    for (const { needed, ...lemma } of id === undefined ? helpersOf(db, goal) : lemmasOfSketch(db, id)) {
      if (!nodes.has(lemma.key) && nodes.size < MAX_NODES) nodes.set(lemma.key, lemma);
      if (nodes.has(lemma.key)) edges.push({ from: goal.key, to: lemma.key, needed });
      else cut = true;
    }
  }
  return edges.length === 0
    ? null
    : { sketchId: leadingSketch(db, root, root.key) ?? null, nodes: [...nodes.values()], edges, cut };
}

/** The one that `prove plan` prints. Only the root shows a dead one, for want of any other. */
function leadingSketch(db: Database, { key, state }: GoalRow, rootKey: string): number | undefined {
  if (state === "refuted" || state === "assumed") return undefined;
  const best = bestSketch(db, key);
  // A goal that was proved another way has that proof's lemmas, and not those of a sketch that came to nothing.
  const fits = state !== "verified" || best?.state === "solved";
  return fits && (best?.death === null || key === rootKey) ? best?.id : undefined;
}

/** The lemmas that came within a goal's proof, were verified with it, and are cited by the goal itself. */
function helpersOf(db: Database, { key }: GoalRow): (GoalRow & { needed: boolean })[] {
  const { proof = "" } =
    firstRow<{ proof: string }>(db, "SELECT proof FROM lemmas WHERE goal_key = @key", { key }) ?? {};
  const used = new Set(citedByLast(proof));
  const names = declared(proof)
    .slice(0, -1)
    .filter((name) => used.has(name));
  if (names.length === 0) return [];
  const siblings = rows<GoalRow & { needed: boolean }>(
    db,
    `SELECT ${GOAL_COLUMNS}, goals.name, TRUE AS "needed:flag" FROM lemmas JOIN goals ON goals.key = goal_key
     WHERE target_id = (SELECT target_id FROM lemmas WHERE goal_key = @key) AND goal_key != @key
     ORDER BY lemmas.rowid`,
    { key },
  );
  return names.flatMap((wanted) => siblings.findLast(({ name }) => name.split(".").at(-1) === wanted) ?? []);
}

/** The lemmas that still want a proof. */
export function lemmasLeft(blueprint: Blueprint | null): GoalRow[] {
  return blueprint?.nodes.slice(1).filter(({ state }) => state !== "verified") ?? [];
}
