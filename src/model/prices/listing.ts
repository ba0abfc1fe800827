/** The tables that a run takes its prices from. None of them can make a model cheaper than another says it is. */
import { dearer, multiplied, type Price } from "./price.ts";
import { listedPrice, type PriceTable, shippedTable } from "./table.ts";

export interface Listing {
  /** As `listedPrice`. */
  find(model: string, baseUrl?: string, tier?: string): Price | null;
  /** One line for the user. */
  describe(): string;
}

/** Introductory prices have ended with a doubling. */
const STALE = { days: 30, factor: 2 };
const DAY_MS = 24 * 3600_000;

/** The shipped table and a downloaded one, as they count at the time `now`. */
export function listingOf(downloaded: PriceTable | null, now: number): Listing {
  const tables = (): PriceTable[] => [shippedTable(), ...(downloaded ? [downloaded] : [])];
  const newest = (): number => Math.max(...tables().map(({ date }) => Date.parse(date)));
  const days = (): number => Math.max(0, Math.floor((now - newest()) / DAY_MS));
  return {
    find(...query) {
      const prices = tables().flatMap((table) => listedPrice(table, ...query) ?? []);
      if (prices.length === 0) return null;
      return multiplied(prices.reduce(dearer), days() > STALE.days ? STALE.factor : 1);
    },
    describe() {
      const date = new Date(newest()).toISOString().slice(0, 10);
      const margin = days() > STALE.days ? `, so they count ${STALE.factor} times in case they have risen` : "";
      return `Prices: from genai-prices of ${date}, ${days()} days old${margin}. --price overrides them.`;
    },
  };
}
