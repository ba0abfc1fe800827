/** The user's definitions, as a model is shown them. */
import type { UserSource } from "../workbench/workbench.ts";
import { paragraphs } from "./text/markdown.ts";

/** In characters. Beyond it docstrings are left out: they can be half of a prompt, and `read` still gives them. */
const DOCSTRINGS_UP_TO = 12_000;

const bare = (source: string): string => source.replace(/^\/--[^]*?-\/\s*/, "");

/** Each source once, nearest first, without those that are `shown` already. Beyond `limit` characters, only the names. */
export function sourcesText(sources: UserSource[], shown: string, limit: number): string {
  const nearestFirst = sources.toSorted((a, b) => a.distance - b.distance);
  const unseen = [...new Map(nearestFirst.map((one) => [one.name, one])).values()].filter(
    ({ source }) => !shown.includes(bare(source)),
  );
  const isLong = unseen.reduce((sum, { source }) => sum + source.length, 0) > DOCSTRINGS_UP_TO;
  const written = isLong ? unseen.map((one) => ({ ...one, source: bare(one.source) })) : unseen;
  let room = limit;
  const fitting = written.filter(({ source }) => (room -= source.length) >= 0);
  const left = unseen.slice(fitting.length).map(({ name }) => name);
  return paragraphs(
    // A source does not show the namespace around it.
    ...fitting.map(({ name, source }) => (source.includes(name) ? source : `-- ${name}\n${source}`)),
    left.length > 0 && `-- There is no room for these: ${left.join(", ")}`,
  );
}
