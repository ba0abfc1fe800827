/** A stretch of a long list. Lists go on from a key, not from an offset, so that a late stretch is as quick as the first. */
export interface Stretch<Item> {
  items: Item[];
  /** The `after` that gives the next stretch. */
  next: number | null;
}

export interface Window {
  after: number | null;
  size: number;
}

/** `found` holds one item more than is shown, if there is more. */
export function stretch<Item extends { id: number }>(found: Item[], { size }: Window): Stretch<Item> {
  const items = found.slice(0, size);
  return { items, next: found.length > size ? items.at(-1)!.id : null };
}
