import type { Database } from "../store/database.ts";
import { bestSketch } from "../store/graph/sketches.ts";

const HOW_TO_EDIT = `-- Edit the lemmas and proofs below, then hand this file back with --plan. Each \`sorry\` becomes a goal.
-- To cite a known result without proving it, begin its docstring with the word ASSUMED.
`;

/** A goal's best blueprint as a Lean file, with the proofs that are finished. Null if it has none. */
export function planFile(db: Database, goalKey: string): string | null {
  const draft = bestSketch(db, goalKey)?.draft;
  return draft ? `${HOW_TO_EDIT}${draft}` : null;
}
