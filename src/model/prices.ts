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
  output: number;
}

export interface Price {
  source: "given" | "table" | "loopback";
  /** The most that a call with a prompt of up to so many tokens can be charged, at any hour. */
  ceiling(inputTokens: number): Rates;
  usd(usage: Usage): number;
}

/** Money is counted in billionths of a dollar, so that sums are exact. */
export const NANOS = 1e9;

export function toNanos(usd: number): number {
  return Math.round(usd * NANOS);
}

export function worstCaseNanos(price: Price, inputTokens: number, outputTokens: number): number {
  const { input, output } = price.ceiling(inputTokens);
  return toNanos((inputTokens * input + outputTokens * output) / 1e6);
}

export function flatPrice(source: Price["source"], input: number, output: number, cached = input): Price {
  return {
    source,
    ceiling: () => ({ input: Math.max(input, cached), output }),
    usd: (usage) => ((usage.input - usage.cached) * input + usage.cached * cached + usage.output * output) / 1e6,
  };
}

/** Looks among the models of the provider at `baseUrl`, or among all. */
export function listedPrice(model: string, baseUrl?: string): Price | null {
  const options: PriceOptions = baseUrl === undefined ? {} : { providerApiUrl: baseUrl };
  const listed = calcPrice({}, model, options);
  if (listed?.model_price.output_mtok === undefined) return null;

  // Prices that depend on the hour or start on a later date may apply before the call ends.
  const { prices } = listed.model;
  const others = (Array.isArray(prices) ? prices : []).filter(
    ({ constraint }, _, all) =>
      all.some((entry) => entry.constraint?.type === "time_of_date") ||
      (constraint?.type === "start_date" && Date.parse(constraint.start_date) > Date.now()),
  );
  const possible = [listed.model_price, ...others.map((entry) => entry.prices)];
  const dearest = (keys: string[], tokens: number): number =>
    Math.max(...possible.flatMap((rates) => keys.map((key) => dearestTier(rates[key], tokens))));

  return {
    source: "table",
    ceiling: (tokens) => ({
      input: dearest(["input_mtok", "cache_write_mtok"], tokens),
      output: dearest(["output_mtok"], tokens),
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
