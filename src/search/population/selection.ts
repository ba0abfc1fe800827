/** Choices within a population. */

import type { Rating } from "./rating.ts";
import { similarity } from "./similarity.ts";

export interface Member extends Rating {
  text: string;
  visits: number;
}

/** Sketches more alike than this are one idea. */
const NEAR_DUPLICATE = 0.85;

export function strongestFirst<T extends Rating>(members: T[]): T[] {
  return members.toSorted((a, b) => b.elo - a.elo);
}

/** The best `size`, leaving out any that is a near-duplicate of a better one. */
export function eliteOf<T extends Member>(members: T[], size: number): T[] {
  const elite: T[] = [];
  for (const member of strongestFirst(members)) {
    if (elite.length === size) break;
    if (elite.every(({ text }) => similarity(text, member.text) < NEAR_DUPLICATE)) elite.push(member);
  }
  return elite;
}

/** P-UCB: the rating scaled to the range from 0 to 1, plus a bonus for having been a parent seldom. */
export function drawParent<T extends Member>(elite: T[], exploration: number): T | undefined {
  const elos = elite.map(({ elo }) => elo);
  const [low, high] = [Math.min(...elos), Math.max(...elos)];
  const visits = elite.reduce((sum, member) => sum + member.visits, 0);
  const score = (member: T): number =>
    (high > low ? (member.elo - low) / (high - low) : 0.5) + (exploration * Math.sqrt(visits)) / (member.visits + 1);
  return elite.toSorted((a, b) => score(b) - score(a))[0];
}

/** Who meets in the next comparison: the least certain first, and the best to measure them against. */
export function matchOf<T extends Rating>(members: T[], size: number): T[] {
  const uncertain = members.toSorted((a, b) => b.doubt - a.doubt).slice(0, Math.ceil(size / 2));
  return [...new Set([...uncertain, ...strongestFirst(members)])].slice(0, size);
}

export function shuffled<T>(items: T[], random: () => number): T[] {
  return items
    .map((item) => ({ item, order: random() }))
    .toSorted((a, b) => a.order - b.order)
    .map(({ item }) => item);
}
