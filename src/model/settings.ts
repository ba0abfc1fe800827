import { z } from "zod";
import { ROLES } from "./model.ts";
import { EFFORTS, PROVIDER_NAMES } from "./providers.ts";

/** Where the makers of genai-prices publish their table. */
export const PRICES_URL = "https://genai-prices.pydantic.dev/v1/prices";

const dollars = z.number().nonnegative();
const count = z.int().positive();

/** `IN,OUT[,CACHED]`, as text or as a list. */
const price = z.preprocess(
  (value) => (typeof value === "string" ? value.split(",").map((part) => (part.trim() ? Number(part) : NaN)) : value),
  z.custom<[input: number, output: number, cached?: number]>(
    (value) => z.array(dollars).min(2).max(3).safeParse(value).success,
    "expected IN,OUT or IN,OUT,CACHED in dollars per million tokens, such as 1.25,10",
  ),
);

/** Fields that the reservation rests on. */
const RESERVED = ["model", "messages", "input", "n", "max_tokens", "max_completion_tokens", "max_output_tokens"];

const endpointSettings = z
  .strictObject({
    model: z.string().trim().min(1),
    agent: z.string().trim().min(1),
    baseUrl: z.url({ protocol: /^https?$/, error: "expected an address that starts with http:// or https://" }),
    keyVariable: z.string().regex(/^[A-Za-z_]\w*$/, "expected the name of an environment variable, not the key itself"),
    provider: z.enum(PROVIDER_NAMES),
    price,
    effort: z.enum(EFFORTS),
    maxTokens: count,
    /** Added to each request as they are. */
    parameters: z
      .record(z.string(), z.unknown())
      .refine((fields) => RESERVED.every((name) => !(name in fields)), `may not set ${RESERVED.join(", ")}`),
  })
  .partial();

export const modelSettings = z
  .strictObject({
    ...endpointSettings.shape,
    roles: z.partialRecord(z.enum(ROLES), endpointSettings),
    pricesUrl: z.union(
      [z.literal("off"), z.url({ protocol: /^https?$/ })],
      "expected off, or an address that starts with http:// or https://",
    ),
    budget: dollars,
    targetBudget: dollars,
    maxCalls: count,
    concurrency: count,
    /** Seconds of silence after which a call is given up. */
    stall: z.number().positive(),
  })
  .partial();

export type EndpointSettings = z.infer<typeof endpointSettings>;
export type ModelSettings = z.infer<typeof modelSettings>;
