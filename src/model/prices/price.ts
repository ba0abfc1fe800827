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
  source: "given" | "table" | "loopback" | "agent";
  /** The most that a call with a prompt of up to so many tokens can be charged, at any hour. */
  ceiling(inputTokens: number): Rates;
  usd(usage: Usage): number;
}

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

export function dearer(one: Price, other: Price): Price {
  return {
    source: one.source,
    ceiling(tokens) {
      const [a, b] = [one.ceiling(tokens), other.ceiling(tokens)];
      const most = (rate: keyof Rates): number => Math.max(a[rate], b[rate]);
      return { input: most("input"), cacheWrite: most("cacheWrite"), output: most("output") };
    },
    usd: (usage) => Math.max(one.usd(usage), other.usd(usage)),
  };
}

/** A write to Claude's cache costs twice the input price if it is to last an hour. */
export function withLongCache(price: Price): Price {
  return {
    source: price.source,
    ceiling(tokens) {
      const rates = price.ceiling(tokens);
      return { ...rates, cacheWrite: 2 * rates.input };
    },
    usd: (usage) =>
      price.usd({ ...usage, cacheWrites: 0 }) + (usage.cacheWrites * price.ceiling(usage.input).input) / 1e6,
  };
}
