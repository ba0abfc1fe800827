import { localGoal } from "./goals.ts";
import type { TargetSearch } from "./state.ts";

/** Of the file's other targets. A target has all of its own. */
const NEIGHBOURS_LEMMAS = 100;

/** Makes the lemmas of earlier runs and of the file's other targets citable, as far as they can be stated here. */
export async function loadLemmas(target: TargetSearch): Promise<void> {
  const { search, task, lemmas, workbench } = target;
  const { site } = target.root!;
  const stored = search.store.namedLemmas(task.id, NEIGHBOURS_LEMMAS).filter(({ name }) => !lemmas.has(name));
  if (stored.length === 0) return;
  const statements = stored.map(({ header, preamble }) => ({ header, preamble }));
  const known = new Set(lemmas.keys());
  for (const goal of (await workbench.lookUp("state", { ...site.place, lemmas: statements })) ?? []) {
    if (goal && !known.has(goal.id))
      lemmas.set(goal.id, { goal, local: localGoal(target, site, goal, { parent: null, siblings: [] }) });
  }
}
