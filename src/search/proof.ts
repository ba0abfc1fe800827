import type { Answers } from "../lean/protocol.ts";

/** A sketch with no hole left to work on. */
export interface Proof {
  text: string;
  /** The user's `sorry`s and axioms that it rests on. */
  assumes: string[];
  /** The lemmas of a person's plan that it rests on. */
  assumed: string[];
  answers: Answers;
  /** Null while it is being confirmed. */
  attemptId: number | null;
  role: string;
}
