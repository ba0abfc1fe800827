/** Goals in the state that the graph gives them, and the blueprint below one. */
import { isViable, statusOf } from "../../graph/status.ts";
import { StoredGraph } from "../../graph/stored-graph.ts";
import type { Database } from "../database.ts";
import type { Edge } from "../graph/events.ts";
import { bestSketch } from "../graph/sketches.ts";
import { column, sql } from "../graph/statement.ts";
import { searchStore } from "../search-store.ts";
import { RUNNING } from "./live.ts";
import { ABOUT_GOAL, type Hold, holdOf } from "./steering.ts";

/** `planned` has a sketch that Lean accepts, whose lemmas are not all verified. `unsolved` has been tried in vain so far. */
export type GoalState =
  "verified" | "refuted" | "conditional" | "assumed" | "running" | "planned" | "unsolved" | "ready" | Hold;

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

const SETTLED = { proved: "verified", refuted: "refuted" } as const;

/** Reads each goal once, so it is for one look at the store. */
export class GoalReader {
  readonly graph: StoredGraph;
  readonly #inFlight: Set<string>;

  constructor(readonly db: Database) {
    this.graph = new StoredGraph(searchStore(db));
    const inFlight = `SELECT goal_key FROM runs CROSS JOIN calls ON run_id = runs.id AND state = 'sent' WHERE ${RUNNING}`;
    this.#inFlight = new Set(column<string>(db, inFlight));
  }

  find(key: string | null | undefined): GoalRow | undefined {
    const node = key && this.graph.find(key);
    if (!node) return undefined;
    const { name, statement, informal } = node.goal;
    const query = `SELECT attempts, ${holdOf(ABOUT_GOAL)} AS hold FROM goals WHERE key = ?`;
    const { attempts, hold } = sql<{ attempts: number; hold: Hold | null }>(this.db, query).get(key)!;
    const status = statusOf(this.graph, key);
    const state =
      status === "proved" || status === "refuted" ? SETTLED[status] : (hold ?? this.#progress(key, attempts));
    const counterexample = status === "refuted" ? node.counterexample : null;
    return { key, name, statement, informal, counterexample, attempts, state };
  }

  lemmasOfSketch(key: string, id: number): Lemma[] {
    return this.lemmasOf(this.graph.sketchesOf(key).find((sketch) => sketch.id === id)!.holes);
  }

  /** Under the names that the edges give them. */
  lemmasOf(holes: Edge[]): Lemma[] {
    return holes.map(({ key, name, needed, assumed }) => {
      const lemma = this.find(key)!;
      return { ...lemma, name, needed, state: assumed && lemma.state !== "verified" ? "assumed" : lemma.state };
    });
  }

  #progress(key: string, attempts: number): GoalState {
    if (this.#inFlight.has(key)) return "running";
    if (statusOf(this.graph, key) === "conditional") return "conditional";
    const plans = this.graph.sketchesOf(key).filter(({ step }) => step !== "automation" && step !== "partial");
    if (plans.some((sketch) => isViable(this.graph, sketch))) return "planned";
    return attempts > 0 ? "unsolved" : "ready";
  }
}

type Lemma = GoalRow & { needed: boolean };

/** The sketch that solved a goal or that its work stands at, and so on down through its lemmas. */
export function blueprintOf(goals: GoalReader, root: GoalRow | undefined): Blueprint | null {
  if (!root) return null;
  const nodes = new Map([[root.key, root]]);
  const edges: Blueprint["edges"] = [];
  let cut = false;
  // The loop also visits the nodes that it adds.
  for (const goal of nodes.values()) {
    const id = leadingSketch(goals.db, goal, root.key);
    const below = id === undefined ? helpersOf(goals, goal) : goals.lemmasOfSketch(goal.key, id);
    for (const { needed, ...lemma } of below) {
      if (!nodes.has(lemma.key) && nodes.size < MAX_NODES) nodes.set(lemma.key, lemma);
      if (nodes.has(lemma.key)) edges.push({ from: goal.key, to: lemma.key, needed });
      else cut = true;
    }
  }
  if (edges.length === 0) return null;
  return { sketchId: leadingSketch(goals.db, root, root.key) ?? null, nodes: [...nodes.values()], edges, cut };
}

/** The one that `prove plan` prints. Only the root shows a dead one or automation's, for want of any other. */
function leadingSketch(db: Database, { key, state }: GoalRow, rootKey: string): number | undefined {
  const best = state === "refuted" || state === "assumed" ? undefined : bestSketch(db, key);
  // A goal that was proved another way has that proof's lemmas, and not those of a sketch that came to nothing.
  if (state === "verified") return best?.state === "solved" ? best.id : undefined;
  return key === rootKey || (best?.state !== "dead" && best?.step !== "automation") ? best?.id : undefined;
}

/** A stored proof holds the lemmas that it needs, and no others. Those that one of them holds too stand below that one. */
function helpersOf(goals: GoalReader, { key }: GoalRow): Lemma[] {
  const held = sql<{ key: string; name: string; header: string; proof: string }>(
    goals.db,
    `SELECT names.goal_key AS key, names.name, names.header, helper.proof
     FROM lemmas CROSS JOIN targets ON targets.id = lemmas.target_id CROSS JOIN files ON files.id = file_id
     CROSS JOIN lemma_names AS names ON names.location = files.location AND instr(lemmas.proof, names.header)
     CROSS JOIN lemmas AS helper ON helper.goal_key = names.goal_key
     WHERE lemmas.goal_key = @key AND names.goal_key != @key GROUP BY names.goal_key ORDER BY helper.rowid`,
  ).all({ key });
  const direct = held.filter((one) => !held.some((other) => other !== one && other.proof.includes(one.header)));
  return goals.lemmasOf(direct.map((one) => ({ key: one.key, name: one.name, needed: true, assumed: false })));
}

/** The lemmas that still want a proof. */
export function lemmasLeft(blueprint: Blueprint | null): GoalRow[] {
  return blueprint?.nodes.slice(1).filter(({ state }) => state !== "verified") ?? [];
}

/** Whether a lemma needs work of its own. One that is planned or conditional only waits for others. */
export function isStuck({ state }: GoalRow): boolean {
  return ["ready", "running", "unsolved", "paused"].includes(state);
}
