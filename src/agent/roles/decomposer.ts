/** The decomposer writes a blueprint: lemmas left as `sorry`, and a proof of the goal from them. */

import { fenced, paragraphs } from "../text/markdown.ts";

const TASK = `Plan the proof, along the user's hints if there are any. Other provers will each be given one of your lemmas.

First work out the proof informally. Then write the blueprint as one piece of Lean:
- any definitions that the lemmas share;
- the lemmas, each as a \`theorem\` with a docstring that says what it claims and how to prove it, and \`sorry\` for its proof, unless you are sure of one in a line or two. A lemma may use those above it, and its docstring then names them;
- the goal, proved from the lemmas with no \`sorry\` of its own.

Every lemma is tested for counterexamples, so mind the edge cases and give it all the hypotheses that it needs. Each should be one idea, provable in some 20 lines, and general enough for its induction to go through. A lemma that only rewords the goal, or hides all of its difficulty, is refused.`;

export interface LastPlan {
  text: string;
  /** Which lemmas were proved, refuted or stuck. */
  diagnosis: string;
}

export function decompose(last: LastPlan | null): string {
  return paragraphs(
    TASK,
    last && `The last plan:\n${fenced(last.text)}`,
    last?.diagnosis,
    last &&
      "Write a new plan. Correct or drop a false lemma, and split or restate a stuck one. Cite a proved lemma by its name, without stating it again.",
  );
}
