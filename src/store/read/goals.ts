import type { Database } from "../database.ts";
import { firstRow, rows } from "../rows.ts";
import {
  type AttemptRow,
  type CommonError,
  commonestErrors,
  type Failure,
  failuresAmong,
  latestCallId,
  listAttempts,
  type Scope,
} from "./attempts.ts";
import { type Blueprint, blueprintOf, GoalReader, type GoalRow, lemmasLeft } from "./blueprint.ts";
import { type EpisodeRow, latestEpisodes } from "./episodes.ts";
import { type LemmaRow, lemmaOfGoal, type TargetLink } from "./lemmas.ts";
import { stretch, type Stretch } from "./paging.ts";
import { hasEvolved, type SketchRow, sketchesTried } from "./sketches.ts";
import { commandsSent, type SentCommand } from "./steering.ts";

/** What the search has made of a goal, be it a target or a lemma. */
export interface Work {
  blueprint: Blueprint | null;
  otherSketches: SketchRow[];
  /** The goal whose population can be looked at. */
  evolvedKey: string | null;
  commonestErrors: CommonError[];
  failures: Failure[];
  latestCallId: number | null;
  /** Of the goals that are still open, newest first. */
  lessons: { goal: string; text: string }[];
  latestAttempts: Stretch<AttemptRow>;
  episodes: EpisodeRow[];
}

/** How many of the latest attempts the errors and the lessons are drawn from. */
export const RECENT_ATTEMPTS = 200;

export interface Goal extends GoalRow {
  negationKey: string | null;
}

export interface GoalDetail extends Goal, Work {
  lemma: LemmaRow | null;
  proof: string | null;
  /** The verified proof of its negation. */
  disproof: string | null;
  costUsd: number;
  /** The target that last worked on it or planned it. */
  serves: TargetLink | null;
  sent: SentCommand[];
}

export function findGoal(db: Database, key: string | null): Goal | undefined {
  const goals = new GoalReader(db);
  const goal = goals.find(key);
  return goal && { ...goal, negationKey: goals.graph.goal(goal.key).negationKey };
}

/** `root` is missing for a target that the search has not opened. */
export function workOn(db: Database, root: GoalRow | undefined, scope: Scope): Work {
  const blueprint = blueprintOf(new GoalReader(db), root);
  const recent = listAttempts(db, scope, { after: null, size: RECENT_ATTEMPTS }).items;
  const keys = [root?.key, ...lemmasLeft(blueprint).map(({ key }) => key), ...recent.map(({ goalKey }) => goalKey)];
  return {
    blueprint,
    otherSketches: root ? sketchesTried(db, root.key).filter(({ id }) => id !== blueprint?.sketchId) : [],
    evolvedKey: root && hasEvolved(db, root.key) ? root.key : null,
    commonestErrors: commonestErrors(recent),
    failures: failuresAmong(db, recent),
    latestCallId: latestCallId(db, scope),
    lessons: rows(
      db,
      `SELECT name AS goal, text FROM lessons JOIN goals ON goals.key = goal_key
       WHERE goal_key IN (SELECT value FROM json_each(@keys)) AND goal_key NOT IN (SELECT goal_key FROM lemmas)
       GROUP BY text ORDER BY max(lessons.id) DESC LIMIT 6`,
      { keys: JSON.stringify(keys) },
    ),
    latestAttempts: stretch(recent, { after: null, size: 12 }),
    episodes: latestEpisodes(db, scope),
  };
}

export function describeGoal(db: Database, key: string): GoalDetail | undefined {
  const goal = findGoal(db, key);
  if (!goal) return undefined;
  const facts = firstRow<Pick<GoalDetail, "proof" | "disproof" | "costUsd" | "serves">>(
    db,
    `SELECT (SELECT proof FROM lemmas WHERE goal_key = @key) AS proof,
            (SELECT proof FROM lemmas WHERE goal_key = @negationKey) AS disproof,
            (SELECT total(cost_nanos) / 1e9 FROM calls WHERE goal_key = @key AND state != 'sent') AS costUsd,
            (SELECT json_object('id', id, 'name', name, 'runId', run_id) FROM targets WHERE id = coalesce(
               (SELECT target_id FROM attempts WHERE goal_key = @key ORDER BY id DESC LIMIT 1),
               (SELECT max(target_id) FROM holes JOIN sketches ON sketches.id = sketch_id
                JOIN attempts ON attempts.id = attempt_id WHERE holes.goal_key = @key),
               (SELECT target_id FROM lemmas WHERE goal_key = @key))) AS "serves:json"`,
    { key, negationKey: goal.negationKey },
  )!;
  const work = workOn(db, goal, { goalKey: key });
  return {
    ...goal,
    ...facts,
    ...work,
    lemma: lemmaOfGoal(db, key) ?? null,
    sent: commandsSent(db, { goalKey: key }),
  };
}
