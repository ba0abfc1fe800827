import { localGoal } from "./goals.ts";
import type { TargetSearch } from "./state.ts";

/** Of each file's other targets. A target has all of its own. */
const NEIGHBOURS_LEMMAS = 400;

/** Makes citable what earlier runs, the file's other targets and its team have added, as far as it can be stated here. */
export async function loadLemmas(target: TargetSearch): Promise<void> {
  const { search, task, team, lemmas, unstated, workbench } = target;
  const { site } = target.root!;
  const files = new Map([...team.members, target].map((one) => [one.task.location, one.task.id]));
  const isCurrent = loadDefinitions(target, [...files.keys()]);
  for (const [name, { goal }] of lemmas) if (!isCurrent(goal.preamble)) lemmas.delete(name);

  files.delete(task.location);
  const stored = [...files.values(), task.id]
    .flatMap((id) => search.store.namedLemmas(id, NEIGHBOURS_LEMMAS))
    .filter(
      ({ name, header, preamble }) => !lemmas.has(name) && !unstated.has(preamble + header) && isCurrent(preamble),
    );
  if (stored.length === 0) return;
  const statements = stored.map(({ header, preamble }) => ({ header, preamble }));
  const known = new Set(lemmas.keys());
  const goals = (await workbench.lookUp("state", { ...site.place, lemmas: statements })) ?? [];
  for (const [index, goal] of goals.entries()) {
    const { name, header, preamble } = stored[index]!;
    // One that has been renamed is not stated again either.
    if (goal?.id !== name) unstated.add(preamble + header);
    if (goal && !known.has(goal.id))
      lemmas.set(goal.id, { goal, local: localGoal(target, site, goal, { parent: null, siblings: [] }) });
  }
}

/** Gives the test of whether a preamble has none of the definitions that have been revised since. */
function loadDefinitions(target: TargetSearch, locations: string[]): (preamble: string) => boolean {
  const all = target.search.store.definitionsOf(locations);
  const latest = new Map(all.map((one) => [one.id, one]));
  const revised = all.filter(({ id, code }) => latest.get(id)!.code !== code);
  // What rests on a revised definition goes on with its new body.
  const updated = (text: string): string =>
    revised.reduce((now, old) => withBody(now, old.code, latest.get(old.id)!.code), text);
  target.definitions = new Map([...latest].map(([id, one]) => [id, { ...one, preamble: updated(one.preamble) }]));
  return (preamble) => updated(preamble) === preamble;
}

/** Declarations stand between blank lines, so that no body is taken for the start of a longer one. */
export function withBody(text: string, old: string, now: string): string {
  return `${text}\n\n`.replace(`${old}\n\n`, () => `${now}\n\n`).slice(0, -2);
}
