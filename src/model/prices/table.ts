/** Price tables, in the format of genai-prices. Its package only does the sums, since the prices in it lag by months. */
import { readFileSync } from "node:fs";
import { calcPrice, type ModelPrice, type Provider, updatePrices } from "@pydantic/genai-prices";
import { z } from "zod";
import type { Price } from "./price.ts";

export interface PriceTable {
  /** When it was downloaded. */
  date: string;
  providers: Provider[];
}

/** The same from the sources and from their build. */
export const SHIPPED_TABLE = new URL("../../../src/model/prices/table.json", import.meta.url);

const dollars = z.number().nonnegative();
const tiered = z.object({ base: dollars, tiers: z.array(z.object({ start: z.number(), price: dollars })) });
const rate = z.union([dollars, tiered]).optional();
const rates = z.object({
  input_mtok: rate,
  cache_write_mtok: rate,
  cache_read_mtok: rate,
  output_mtok: rate,
  requests_kcount: rate,
});
const conditional = z.object({ constraint: z.looseObject({}).optional(), prices: rates });
const variant = conditional.extend({ when: z.record(z.string(), z.string()) });
const clause = z.looseObject({});

/** Keeps only what the price of a call rests on. */
const PROVIDERS = z
  .object({
    id: z.string(),
    api_pattern: z.string(),
    model_match: clause.optional(),
    fallback_model_providers: z.array(z.string()).optional(),
    models: z
      .object({
        id: z.string(),
        match: clause,
        prices: z.union([conditional.array().min(1), rates]),
        price_variants: variant
          .array()
          .transform((variants) => variants.filter(({ when }) => "service_tier" in when))
          .optional(),
      })
      .array(),
  })
  .array()
  .min(1);

/** Throws unless this is a list of providers, bare or under `providers`, that the package can work with. */
export function readTable(json: unknown, date: string): PriceTable {
  const parsed = PROVIDERS.safeParse(Array.isArray(json) ? json : (json as Partial<PriceTable> | null)?.providers);
  if (!parsed.success) throw new Error("it is no price table");
  const table = { date, providers: parsed.data as unknown as Provider[] };
  activate(table);
  return table;
}

let shipped: PriceTable | undefined;

export function shippedTable(): PriceTable {
  return (shipped ??= JSON.parse(readFileSync(SHIPPED_TABLE, "utf8")) as PriceTable);
}

function activate({ providers }: PriceTable): void {
  updatePrices(({ setProviderData }) => setProviderData(providers));
}

/** Looks among the models of the provider at `baseUrl`, or among all. Null also if the service tier is not listed. */
export function listedPrice(table: PriceTable, model: string, baseUrl?: string, tier?: string): Price | null {
  activate(table);
  const priceContext = tier ? { service_tier: tier } : undefined;
  const listed = calcPrice({}, model, { providerApiUrl: baseUrl, priceContext });
  if (listed?.model_price.output_mtok === undefined) return null;
  const hasTier = listed.model.price_variants?.some(({ when }) => when.service_tier === tier);
  if (tier && !(hasTier && listed.provider.models.includes(listed.model))) return null;

  // Prices that depend on the hour or start on a later date may apply before the call ends.
  const { prices } = listed.model;
  const others = (Array.isArray(prices) ? prices : []).filter(
    ({ constraint }, _, all) =>
      all.some((entry) => entry.constraint?.type === "time_of_date") ||
      (constraint?.type === "start_date" && Date.parse(constraint.start_date) > Date.now()),
  );
  const possible = [listed.model_price, ...others.map((entry) => entry.prices)];
  const dearest = (key: string, tokens: number): number =>
    Math.max(...possible.map((one) => dearestTier(one[key], tokens)));
  // Another table may be the active one by the time of a call.
  const provider = { ...listed.provider, models: [listed.model] };

  return {
    source: "table",
    ceiling: (tokens) => ({
      input: dearest("input_mtok", tokens),
      cacheWrite: dearest("cache_write_mtok", tokens),
      output: dearest("output_mtok", tokens),
    }),
    usd: ({ input, cached, cacheWrites, output }) =>
      calcPrice(
        { input_tokens: input, cache_read_tokens: cached, cache_write_tokens: cacheWrites, output_tokens: output },
        model,
        { provider, priceContext },
      )!.total_price,
  };
}

function dearestTier(price: ModelPrice[string], tokens: number): number {
  if (typeof price !== "object") return price ?? 0;
  return Math.max(price.base, ...price.tiers.filter(({ start }) => start <= tokens).map((tier) => tier.price));
}
