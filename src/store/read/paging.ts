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

/** A stretch of a list that is at hand whole. */
export function stretchOf<Item extends { id: number }>(all: Item[], window: Window): Stretch<Item> {
  return stretch(all.slice(all.findIndex(({ id }) => id === window.after) + 1), window);
}

/** `found` holds one item more than is shown, if there is more. */
export function stretch<Item extends { id: number }>(found: Item[], { size }: Window): Stretch<Item> {
  const items = found.slice(0, size);
  return { items, next: found.length > size ? items.at(-1)!.id : null };
}
