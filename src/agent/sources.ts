/** The user's definitions, as a model is shown them. */
import type { UserSource } from "../workbench/workbench.ts";
import { paragraphs } from "./text/markdown.ts";

/** Each source once, nearest first, without those that are `shown` already. Beyond `limit` characters, only the names. */
export function sourcesText(sources: UserSource[], shown: string, limit: number): string {
  const nearestFirst = sources.toSorted((a, b) => a.distance - b.distance);
  const unseen = [...new Map(nearestFirst.map((one) => [one.name, one])).values()].filter(
    ({ source }) => !shown.includes(source),
  );
  let room = limit;
  const fitting = unseen.filter(({ source }) => (room -= source.length) >= 0);
  const left = unseen.slice(fitting.length).map(({ name }) => name);
  return paragraphs(
    // A source does not show the namespace around it.
    ...fitting.map(({ name, source }) => (source.includes(name) ? source : `-- ${name}\n${source}`)),
    left.length > 0 && `-- There is no room for these: ${left.join(", ")}`,
  );
}
