/** A goal's episodes: reading them, adding one, and the plan that they have chosen. */
import type { Episode } from "../../store/episodes.ts";
import { depthOf } from "../policy/odds.ts";
import { commandsFor, hintsFor } from "../target/commands.ts";
import { isSelected, lineageOf } from "../target/goals.ts";
import { isAlive, placeHoles, sketchesOf } from "../target/sketches.ts";
import { Effort, type LocalGoal, type LocalSketch, type TargetSearch } from "../target/state.ts";

/** Oldest first. */
export function episodesOf({ target, goal, partOf }: LocalGoal): Episode[] {
  return target.group!.episodes.filter(({ goalKey, inProof }) => goalKey === goal.key && inProof === !!partOf);
}

/** How many hints are meant for this very goal. */
export function hintCount(local: LocalGoal): number {
  if (isSelected(local)) return hintsFor(lineageOf(local)).length;
  return commandsFor(local).filter(({ kind }) => kind === "hint").length;
}

export function addEpisode(
  local: LocalGoal,
  given: Pick<Episode, "kind" | "allowance" | "parentId"> & Partial<Episode>,
): Episode {
  const { search, task, group } = local.target;
  const episode = search.store.addEpisode({
    runId: search.runId,
    targetId: task.id,
    groupKey: group!.key,
    goalKey: local.goal.key,
    inProof: !!local.partOf,
    hints: hintCount(local),
    turns: 0,
    calls: 0,
    dollars: 0,
    isFresh: false,
    sketchId: null,
    outcome: null,
    ...given,
  });
  group!.episodes.push(episode);
  return episode;
}

export function saveEpisode({ search, group }: TargetSearch, episode: Episode): void {
  search.store.saveEpisode(episode);
  group!.depth = depthOf(group!.episodes);
}

/** The goal's own, and those of its negation, since a prover may hand in either. */
export function sketchesAbout(local: LocalGoal): LocalSketch[] {
  return [...sketchesOf(local), ...(local.negation?.sketches ?? [])];
}

/** The plan that the goal's episodes chose last, while it lives. */
export function followedPlan(local: LocalGoal): { episode: Episode; sketch: LocalSketch } | null {
  const episode = episodesOf(local).findLast(({ sketchId }) => sketchId !== null);
  const sketch = episode && sketchesAbout(local).find(({ id }) => id === episode.sketchId);
  return sketch && isAlive(sketch) ? { episode, sketch } : null;
}

export function timesFollowed({ group }: TargetSearch, id: number): number {
  return group!.episodes.filter(({ sketchId }) => sketchId === id).length;
}

/** Lets money reach the sketch's holes. */
export function fund(sketch: LocalSketch): void {
  placeHoles(sketch, ({ conversations }) => conversations.length === 0);
  sketch.effort = Effort.paid;
}

/** Follows a plan that no episode of this run has paid for: a person's, or one from the store. */
export function adopt(local: LocalGoal, sketch: LocalSketch): void {
  const planned = { sketchId: sketch.id, outcome: "planned", isFresh: true } as const;
  addEpisode(local, { kind: "plan", allowance: 0, parentId: null, ...planned });
  fund(sketch);
}
