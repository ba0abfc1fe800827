/** Attributes as text: what `--tagged` looks for, and what a listing counts. */
import type { Status } from "../results.ts";

export interface TagCount {
  tag: string;
  targets: number;
  statuses: Partial<Record<Status, number>>;
}

/** Any one of `tagged` is enough. One with commas needs all its parts, in any order. */
export function holdsTag(text: string, tagged: string[]): boolean {
  if (tagged.length === 0) return true;
  const held = spaced(text);
  return tagged.some((tag) => tag.split(",").every((part) => held.includes(spaced(part))));
}

/** The commonest first. */
export function countTags(targets: { attributes: string; status: Status }[]): TagCount[] {
  const counts = new Map<string, TagCount>();
  for (const { attributes, status } of targets) {
    for (const tag of tagsIn(attributes)) {
      const count = counts.get(tag) ?? { tag, targets: 0, statuses: {} };
      count.targets++;
      count.statuses[status] = (count.statuses[status] ?? 0) + 1;
      counts.set(tag, count);
    }
  }
  return [...counts.values()].toSorted((a, b) => b.targets - a.targets || a.tag.localeCompare(b.tag, "en"));
}

/** Each attribute up to its first string, bracket or comment, since what follows is seldom shared. */
function tagsIn(attributes: string): Set<string> {
  let text = attributes.slice("@[".length, -"]".length);
  text = text.replace(/"(?:[^"\\]|\\.)*"|\/-.*?-\/|--[^\n]*/gs, "\0");
  const innermost = /[([{⟨][^()[\]{}⟨⟩]*[)\]}⟩]/g;
  while (text.search(innermost) >= 0) text = text.replace(innermost, "\0");
  const tags = text.split(",").flatMap((attribute) => attribute.split("\0").map(spaced).find(Boolean) ?? []);
  return new Set(tags);
}

function spaced(text: string): string {
  return text.trim().replace(/\s+/g, " ");
}
