/** Blueprints as files for a person to edit. */
import { LEAN_EXTENSION, shown } from "../files/disk.ts";
import { copyPath } from "../files/output.ts";
import type { Task } from "../search/task.ts";
import { bestSketch, type RankedSketch } from "../store/graph/sketches.ts";
import { goalKeyOf } from "../store/targets.ts";
import type { RunContext } from "./context.ts";
import { copyAt } from "./copies.ts";
import type { LoadedFile } from "./load.ts";

const HOW_TO_EDIT = `-- Edit the lemmas and proofs below, then hand this file back with --plan. Each \`sorry\` becomes a goal.
-- To cite a known result without proving it, begin its docstring with the word ASSUMED.
`;

/** A sketch as a Lean file, with the proofs that are finished. */
export function planFile({ draft, text }: RankedSketch): string {
  return `${HOW_TO_EDIT}${draft ?? text}`;
}

/** Writes a target's best blueprint beside the place of its solved copy. Gives its path, or null if it has none. */
export function writePlan({ id, source, target }: Task, file: LoadedFile, run: RunContext): string | null {
  const { db, settings } = run;
  const sketch = bestSketch(db, goalKeyOf(db, id) ?? "");
  if (!sketch || sketch.step === "automation") return null;
  const name = target.name.replace(/[^\p{L}\p{N}_.'@-]/gu, encodeURIComponent);
  const path = copyPath(source.path, settings).replace(LEAN_EXTENSION, () => `.${name}.plan.lean`);
  const plan = copyAt(path, file, run);
  plan.write(Buffer.from(planFile(sketch)));
  return shown(plan.path);
}
