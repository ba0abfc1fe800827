/** What rests on what, across a project. */
import type { Database } from "../../store/database.ts";
import { rows } from "../../store/rows.ts";
import { fullNames } from "../source/outline.ts";
import { GOAL_COLUMNS, type GoalRow } from "./blueprint.ts";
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
const GOAL_KEY = `
  coalesce(targets.goal_key,
           (SELECT goal_key FROM targets AS same
            WHERE same.name = targets.name AND same.statement = targets.statement AND same.goal_key IS NOT NULL
              AND (SELECT location FROM files WHERE id = same.file_id) = (SELECT location FROM files WHERE id = targets.file_id)
            ORDER BY same.id DESC))`;

const CHOSEN = `SELECT targets.id, status, reason, ${GOAL_KEY} AS key FROM json_each(@ids) CROSS JOIN targets ON targets.id = value`;

/** Joins a goal `key` to the holes of its blueprints that are not dead. */
const HOLES = `
  CROSS JOIN sketches ON sketches.goal_key = key AND sketches.state != 'dead' AND sketches.step != 'automation'
  CROSS JOIN holes ON sketch_id = sketches.id AND needed`;

/** From the user's `sorry`s that a proof uses, the names in a verdict's reason, and blueprints that have a target as a lemma. */
export function dependencies(db: Database, targets: Standing[]): Dependency[] {
  const ids = JSON.stringify(targets.map(({ id }) => id));
  const facts = rows<{
    id: number;
    key: string | null;
    assumes: string[] | null;
    reason: string | null;
    holes: string[];
  }>(
    db,
    `SELECT id, key, (SELECT assumes FROM lemmas WHERE goal_key = key) AS "assumes:json",
            iif(status IN ('conditional', 'blocked'), reason, NULL) AS reason,
            (SELECT json_group_array(holes.goal_key) FROM (SELECT 1) ${HOLES}) AS "holes:json"
     FROM (${CHOSEN})`,
    { ids },
  );
  const byId = new Map(targets.map((target) => [target.id, target]));
  const byKey = new Map(facts.map(({ id, key }) => [key, byId.get(id)!]));
  const byName = new Map<string, Standing[]>();
  for (const target of targets) byName.set(target.name, [...(byName.get(target.name) ?? []), target]);

  return facts.flatMap(({ id, assumes, reason, holes }) => {
    const from = byId.get(id)!;
    // A reason sets its names in backticks, or lists them after these words.
    const inReason = fullNames(reason?.split("`")[1] ?? reason?.split("rests on ")[1] ?? "");
    const named = [...(assumes ?? []), ...inReason].map((name) => {
      const bearers = byName.get(name) ?? [];
      return bearers.length === 1 ? bearers[0] : bearers.find(({ location }) => location === from.location);
    });
    // In a finished proof, a lemma that states another target is a coincidence.
    const planned = from.status === "open" ? holes.map((key) => byKey.get(key)) : [];
    const used = new Set([...named, ...planned]);
    return [...used].flatMap((to) => (to && to !== from ? { from, to } : []));
  });
}

/** The open lemmas with no blueprint of their own that the most targets wait for, directly or through other targets. */
export function blockers(db: Database, targets: Standing[], edges: Dependency[]): Blocker[] {
  const open = new Map(targets.filter(({ status }) => status === "open").map((target) => [target.id, target]));
  const lemmas = rows<{ key: string; ids: number[]; attempts: number }>(
    db,
    `WITH RECURSIVE below (id, key, isLemma) AS (
       SELECT id, key, FALSE FROM (${CHOSEN})
       UNION
       SELECT below.id, holes.goal_key, TRUE FROM below ${HOLES}
       WHERE NOT assumed AND NOT EXISTS (SELECT 1 FROM lemmas WHERE goal_key = holes.goal_key)
     )
     SELECT key, json_group_array(id) AS "ids:json", attempts FROM below JOIN goals USING (key)
     WHERE isLemma GROUP BY key`,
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

  const found: Blocker[] = [];
  for (const { key, targets: waiting } of ranked) {
    if (found.length === BLOCKERS_SHOWN) break;
    const [goal] = rows<GoalRow>(db, `SELECT ${GOAL_COLUMNS}, name FROM goals WHERE key = @key`, { key });
    if (goal && !["planned", "refuted", "dropped"].includes(goal.state)) found.push({ ...goal, targets: waiting });
  }
  return found;
}
