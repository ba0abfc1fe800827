/** What rests on what, across a project. */
import type { Database } from "../database.ts";
import { AS_SHOWN } from "../graph/sketches.ts";
import { rows } from "../rows.ts";
import { GoalReader, type GoalRow, isStuck } from "./blueprint.ts";
import type { Standing } from "./standing.ts";

/** The target `from` rests on the target `to`. */
export interface Dependency {
  from: Standing;
  to: Standing;
}

/** An open lemma, with the targets that wait for it. */
export interface Blocker extends GoalRow {
  targets: Standing[];
}

const BLOCKERS_SHOWN = 8;

/** The goal of a row of `targets`. A run that did not get to a target has noted none, so an earlier run's is taken. */
export const GOAL_KEY = `
  coalesce(targets.goal_key,
           (SELECT goal_key FROM targets AS same
            WHERE same.name = targets.name AND same.statement = targets.statement AND same.goal_key IS NOT NULL
              AND (SELECT location FROM files WHERE id = same.file_id) = (SELECT location FROM files WHERE id = targets.file_id)
            ORDER BY same.id DESC))`;

const CHOSEN = `SELECT targets.id, assumes, subjects, ${GOAL_KEY} AS key
                FROM json_each(@ids) CROSS JOIN targets ON targets.id = value`;

/** Joins a goal `key` to the needed holes of its leading blueprint. Its rivals are not what it waits for. */
const HOLES = `
  CROSS JOIN sketches AS leading ON leading.state != 'dead' AND leading.step != 'automation'
    AND leading.id = (SELECT id FROM sketches WHERE goal_key = key ORDER BY ${AS_SHOWN} LIMIT 1)
  CROSS JOIN holes ON holes.sketch_id = leading.id AND needed`;

/** From the user's `sorry`s that a proof uses or that block a statement, and blueprints that have a target as a lemma. */
export function dependencies(db: Database, targets: Standing[]): Dependency[] {
  const idsOf = (some: Standing[]): string => JSON.stringify(some.map(({ id }) => id));
  const facts = rows<{ id: number; key: string | null; assumes: string[]; cites: string[] | null; subjects: string[] }>(
    db,
    `SELECT id, key, assumes AS "assumes:json", subjects AS "subjects:json",
            (SELECT lemmas.assumes FROM lemmas WHERE goal_key = key) AS "cites:json"
     FROM (${CHOSEN})`,
    { ids: idsOf(targets) },
  );
  // In a finished proof, a lemma that states another target is a coincidence.
  const plans = rows<{ id: number; keys: string[] }>(
    db,
    `SELECT chosen.id, json_group_array(holes.goal_key) AS "keys:json" FROM (${CHOSEN}) AS chosen ${HOLES} GROUP BY chosen.id`,
    { ids: idsOf(targets.filter(({ status }) => status === "open")) },
  );
  const planned = new Map(plans.map(({ id, keys }) => [id, keys]));
  const byId = new Map(targets.map((target) => [target.id, target]));
  const byKey = new Map(facts.map(({ id, key }) => [key, byId.get(id)!]));
  const byName = new Map<string, Standing[]>();
  for (const target of targets) byName.set(target.name, [...(byName.get(target.name) ?? []), target]);

  return facts.flatMap(({ id, assumes, cites, subjects }) => {
    const from = byId.get(id)!;
    const blocking = from.status === "blocked" ? subjects.map(nameOfSubject) : [];
    const named = [...assumes, ...(cites ?? []), ...blocking].map((name) => {
      const bearers = byName.get(name) ?? [];
      return bearers.length === 1 ? bearers[0] : bearers.find(({ location }) => location === from.location);
    });
    const used = new Set([...named, ...(planned.get(id) ?? []).map((key) => byKey.get(key))]);
    return [...used].flatMap((to) => (to && to !== from ? { from, to } : []));
  });
}

/** Lean's id of a subject is its file or module, a space, and its name. */
export function nameOfSubject(id: string): string {
  return /(?:«[^»]*»|\S)+$/.exec(id)![0];
}

/** The open lemmas with no blueprint of their own that the most targets wait for, directly or through other targets. */
export function blockers(db: Database, targets: Standing[], edges: Dependency[]): Blocker[] {
  const open = new Map(targets.filter(({ status }) => status === "open").map((target) => [target.id, target]));
  const lemmas = rows<{ key: string; name: string; ids: number[]; attempts: number }>(
    db,
    `WITH RECURSIVE below (id, key, name) AS (
       SELECT id, key, NULL FROM (${CHOSEN})
       UNION
       SELECT below.id, holes.goal_key, holes.name FROM below ${HOLES}
       WHERE NOT assumed AND NOT EXISTS (SELECT 1 FROM lemmas WHERE goal_key = holes.goal_key)
     )
     SELECT key, max(below.name) AS name, json_group_array(DISTINCT id) AS "ids:json", attempts FROM below JOIN goals USING (key)
     WHERE below.name IS NOT NULL GROUP BY key`,
    { ids: JSON.stringify([...open.keys()]) },
  );
  const dependents = new Map<Standing, Standing[]>();
  for (const { from, to } of edges) {
    if (from.status !== "proved") dependents.set(to, [...(dependents.get(to) ?? []), from]);
  }
  const ranked = lemmas
    .map(({ ids, ...lemma }) => {
      const waiting = new Set(ids.map((id) => open.get(id)!));
      // The loop also visits the targets that it adds.
      for (const target of waiting) for (const dependent of dependents.get(target) ?? []) waiting.add(dependent);
      return { ...lemma, targets: [...waiting] };
    })
    .toSorted((a, b) => b.targets.length - a.targets.length || b.attempts - a.attempts);

  const goals = new GoalReader(db);
  const found: Blocker[] = [];
  for (const { key, name, targets: waiting } of ranked) {
    if (found.length === BLOCKERS_SHOWN) break;
    const goal = goals.find(key)!;
    if (isStuck(goal)) found.push({ ...goal, name, targets: waiting });
  }
  return found;
}
