import { calcPrice, type ModelPrice, type PriceOptions } from "@pydantic/genai-prices";

/** `cached` and `cacheWrites` are parts of `input`, and `reasoning` of `output`. */
export interface Usage {
  input: number;
  cached: number;
  cacheWrites: number;
  output: number;
  reasoning: number;
  /** The bill, where the provider states it. */
  usd?: number | undefined;
}

/** Dollars per million tokens. */
export interface Rates {
  input: number;
  cacheWrite: number;
  output: number;
}

export interface Price {
  source: "given" | "table" | "loopback";
  /** The most that a call with a prompt of up to so many tokens can be charged, at any hour. */
  ceiling(inputTokens: number): Rates;
  usd(usage: Usage): number;
}

/** The table does not say how old it is. A test fails when the package is updated and this is not. */
export const PRICE_TABLE = { name: "genai-prices", version: "0.1.13", published: "2026-10-15" };

/** Money is counted in billionths of a dollar, so that sums are exact. */
export const NANOS = 1e9;

export function toNanos(usd: number): number {
  return Math.round(usd * NANOS);
}

/** Assumes that nothing is read from the cache, and that the whole prompt is written to it. */
export function worstCaseNanos(price: Price, inputTokens: number, outputTokens: number): number {
  const { input, cacheWrite, output } = price.ceiling(inputTokens);
  return toNanos((inputTokens * Math.max(input, cacheWrite) + outputTokens * output) / 1e6);
}

/** The largest output limit whose worst case is within `nanos`. */
export function affordableTokens(price: Price, inputTokens: number, nanos: number): number {
  const { output } = price.ceiling(inputTokens);
  if (output === 0) return Infinity;
  const tokens = Math.floor((nanos - worstCaseNanos(price, inputTokens, 0)) / ((output * NANOS) / 1e6));
  // Rounding may put the last token over.
  return worstCaseNanos(price, inputTokens, tokens) > nanos ? tokens - 1 : tokens;
}

/** A write to the cache costs `writeFactor` times the input price. */
export function flatPrice(
  source: Price["source"],
  [input, output, cached = input]: [input: number, output: number, cached?: number],
  writeFactor = 1,
): Price {
  const cacheWrite = input * writeFactor;
  return {
    source,
    ceiling: () => ({ input: Math.max(input, cached), cacheWrite, output }),
    usd(usage) {
      const plain = usage.input - usage.cached - usage.cacheWrites;
      return (plain * input + usage.cached * cached + usage.cacheWrites * cacheWrite + usage.output * output) / 1e6;
    },
  };
}

export function multiplied(price: Price, factor: number): Price {
  return {
    source: price.source,
    ceiling(tokens) {
      const { input, cacheWrite, output } = price.ceiling(tokens);
      return { input: input * factor, cacheWrite: cacheWrite * factor, output: output * factor };
    },
    usd: (usage) => price.usd(usage) * factor,
  };
}

/** Looks among the models of the provider at `baseUrl`, or among all. Null also if the service tier is not listed. */
export function listedPrice(model: string, baseUrl?: string, tier?: string): Price | null {
  const options: PriceOptions = { providerApiUrl: baseUrl, priceContext: tier ? { service_tier: tier } : undefined };
  const listed = calcPrice({}, model, options);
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
    Math.max(...possible.map((rates) => dearestTier(rates[key], tokens)));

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
        options,
      )!.total_price,
  };
}

function dearestTier(rate: ModelPrice[string], tokens: number): number {
  if (typeof rate !== "object") return rate ?? 0;
  return Math.max(rate.base, ...rate.tiers.filter(({ start }) => start <= tokens).map(({ price }) => price));
}
