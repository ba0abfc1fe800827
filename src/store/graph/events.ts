/** The changes that the proof graph can undergo. `journal.ts` stores them and reads them back. */
import type { Goal } from "../../lean/protocol.ts";

export type StoredGoal = Pick<Goal, "key" | "name" | "header" | "preamble" | "statement" | "informal">;

/** A sketch with no hole left to work on. */
export interface Proof {
  text: string;
  /** The user's `sorry`s and axioms that it rests on. */
  assumes: string[];
  /** The lemmas that it rests on and that a person's plan assumes. */
  assumed: string[];
  /** Who found it. */
  role: string;
}

/** From a sketch to the goal of one of its holes. */
export interface Edge {
  key: string;
  name: string;
  /** False for a lemma that the sketch states and does not cite. */
  needed: boolean;
  assumed: boolean;
}

/** Why a sketch is dead. */
export type Cause =
  /** Its goal was proved another way. */
  | "superseded"
  /** One of its lemmas is false, or the user has dropped one. */
  | "refuted"
  | "dropped"
  /** The proofs of its holes do not fit together, or the judge refused what they give. */
  | "misfit"
  | "refused"
  /** It was among the weakest of a full population, or it no longer checks. */
  | "weakest"
  | "outdated";

/** What can change about a sketch. */
export interface SketchState {
  state: "alive" | "solved" | "dead";
  cause: Cause | null;
  /** The cause in words, for people and models. */
  death: string | null;
  /** A file with the sketch and the proofs found so far, for `prove plan`. */
  draft: string | null;
  /** The objection to it: empty for none, and null before anyone was asked. */
  review: string | null;
  elo: number | null;
  /** How often it has been a parent. */
  visits: number;
  parentId: number | null;
}

export interface SketchNode extends SketchState {
  id: number;
  key: string;
  attemptId: number;
  role: string;
  step: string;
  text: string;
  holes: Edge[];
}

export type GraphEvent =
  | { kind: "goal"; goal: StoredGoal & Partial<Pick<Goal, "definitions">> }
  | { kind: "negation"; key: string; negationKey: string }
  | { kind: "counterexample"; key: string; counterexample: string }
  | { kind: "lesson"; key: string; text: string }
  | { kind: "proof"; key: string; proof: Proof }
  /** One of the goal's proofs rests on nothing unproved, so the goal is a lemma. */
  | { kind: "verified"; key: string; proof: Proof; attemptId: number | null }
  /** The judge refused a proof that the server had accepted. */
  | { kind: "withdrawn"; key: string; text: string }
  | { kind: "sketch"; sketch: SketchNode }
  | { kind: "sketch-changed"; id: number; changes: Partial<SketchState> }
  /** A person's plan assumes these holes of the goal's sketches, and no others. */
  | { kind: "assumed"; key: string; holes: string[] };
