/** Groups of targets, each with the episodes that it has had on every night. */
import type { Episode } from "../store/episodes.ts";
import type { SearchStore } from "../store/search-store.ts";
import { depthOf, type Trial } from "./policy/odds.ts";

/** The targets of a group have one goal. */
export interface Group extends Trial {
  key: string;
  /** Oldest first. */
  episodes: Episode[];
}

export function newGroup(key: string): Group {
  return { key, episodes: [], depth: 0, chance: 1, isSettled: false };
}

/** By key. An episode that a kill left with no outcome was cut short. */
export function storedGroups(store: Pick<SearchStore, "allEpisodes" | "settledGroups">): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const episode of store.allEpisodes()) {
    const group = groups.get(episode.groupKey) ?? newGroup(episode.groupKey);
    groups.set(group.key, group);
    group.episodes.push({ ...episode, outcome: episode.outcome ?? "cut" });
  }
  const settled = new Set(store.settledGroups());
  for (const group of groups.values()) {
    group.depth = depthOf(group.episodes);
    group.isSettled = settled.has(group.key);
  }
  return groups;
}
