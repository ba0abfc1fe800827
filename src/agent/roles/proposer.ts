/** The proposer writes a whole proof. Each function gives the task that ends its first message. */

import type { Goal } from "../../lean/protocol.ts";
import { fenced, paragraphs } from "../text/markdown.ts";

const GIVE_UP =
  'If you find that this lemma is false, or too hard as it is stated, make no call and answer with a line "Give up: " and your reason. The planner will read it.';

export function prove(goal: Goal, { refutable, mayGiveUp }: { refutable: boolean; mayGiveUp: boolean }): string {
  const escape = ` If it is false, prove \`theorem ${goal.id}.disproof : ¬ (the whole statement)\` instead.`;
  return paragraphs(`Prove the goal, with no \`sorry\`.${refutable ? escape : ""}`, mayGiveUp && GIVE_UP);
}

export function disprove(name: string): string {
  return `This goal is the negation of \`${name}\`, which has resisted proof. Formal statements are often wrong at the edges: zero, empty collections, subtraction or division on \`Nat\`, a missing hypothesis. Look for a counterexample. If you find one, give it on a line that starts with "Counterexample:", and prove the goal. If you are confident that \`${name}\` is true, say so in one sentence and write no Lean.`;
}

/** `ahead` is the start of a proof that Lean has accepted, and the goals that it leaves. */
export function followHint(hint: string, ahead: { text: string; left: string[] } | null): string {
  return paragraphs(
    `Earlier tries have failed. Prove the goal by this strategy:\n${hint}`,
    ahead && `Lean accepts this start:\n${fenced(ahead.text)}`,
    ahead && `It leaves:\n${fenced(ahead.left.join("\n\n"))}`,
    "A lemma that you cannot prove yet may be left as `sorry`, if it is true and easier than the goal.",
  );
}

export interface Parent {
  text: string;
  /** Which of its holes are closed, and what went wrong with the others. */
  holes: string;
  critique: string | null;
}

/** Drawn at random for each child, so that the children of one parent differ. */
export const NUDGES = [
  "Split its hardest open lemma into smaller ones.",
  "Restate its open lemmas so that they are easier to prove: generalise, strengthen an induction, or add the hypotheses that are at hand.",
  "Combine its best idea with one from another sketch.",
  "Keep its proved lemmas, and take a different route for the rest.",
];

export function mutate(parent: Parent, inspirations: string[], nudge: string): string {
  return paragraphs(
    ...inspirations.map((text) => `Another sketch, for inspiration:\n${fenced(text)}`),
    `The sketch to improve, which Lean accepts apart from its \`sorry\`s:\n${fenced(parent.text)}`,
    parent.holes,
    parent.critique && `A critique of it: ${parent.critique}`,
    `Write a better sketch, or a whole proof. ${nudge} Leave proved lemmas as \`sorry\` with their statements unchanged, and their proofs are filled in. Any other \`sorry\` must be true and easier than the goal. To hand in a sketch that you have checked, reply with no tool call.`,
  );
}
