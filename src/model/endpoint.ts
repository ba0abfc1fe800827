import { UsageError } from "../errors.ts";
import { AGENT_PREFIX } from "../results.ts";
import type { Listing } from "./prices/listing.ts";
import { flatPrice, type Price } from "./prices/price.ts";
import { type Effort, isHigh, isLoopback, type Provider, PROVIDERS, recognise } from "./providers.ts";
import type { EndpointSettings } from "./settings.ts";

export interface AgentCommand {
  /** For the shell. */
  command: string;
  /** The variables in which the user keeps API keys, beside the usual ones. */
  keyVariables: string[];
}

/** One model at one address, as a role uses it. */
export interface Endpoint {
  model: string;
  /** Set if the user's coding agent plays the model. Its command then stands for the address. */
  agent: AgentCommand | null;
  url: URL;
  /** The address without its query, fit to be shown. */
  address: string;
  provider: Provider;
  keyVariable: string | null;
  key: string | null;
  price: Price;
  effort: Effort | null;
  /** The output limit for the easiest goal and for the hardest. */
  maxTokens: { least: number; most: number };
  /** How long a cached prompt is asked to last. Null leaves it to each call. */
  cacheLife: "5m" | "1h" | null;
  parameters: Record<string, unknown>;
}

/** Request fields that can change the price. */
export const PRICED_PARAMETERS = ["service_tier", "speed", "inference_geo", "cache_control"];
/** Their values that do not. */
const STANDARD_PRICE = ["default", "standard", "standard_only", "global", "5m"];

/** Any model may reason before it answers, and a limit that a model cannot reach is lowered when it is refused. */
const OUTPUT_TOKENS = { least: 16_000, most: 64_000 };
/** With less room than this, a reply is seldom finished. */
const LEAST_USEFUL_TOKENS = 2000;
const RISING_EFFORTS = ["low", "medium", "high"] as const;

/** A role inherits the key only at the same server, and the price and parameters only for the same model. */
export function resolveEndpoint(
  common: EndpointSettings,
  role: EndpointSettings,
  env: NodeJS.ProcessEnv,
  listing: Listing,
): Endpoint {
  const commonUrl = urlOf(common);
  const url = role.baseUrl || role.provider ? urlOf(role, commonUrl) : commonUrl;
  const sameServer = url.origin === commonUrl.origin;
  const model = role.model ?? common.model ?? "";
  const sameModel = sameServer && model === (common.model ?? model);

  const commonVariable = common.keyVariable ?? defaultKeyVariable(commonUrl, env);
  const usualVariable = PROVIDERS[recognise(url)].keyVariable ?? null;
  const taken = usualVariable === commonVariable;
  const keyVariable = role.keyVariable ?? (sameServer ? commonVariable : taken ? null : usualVariable);
  const provider = PROVIDERS[role.provider ?? (sameServer ? common.provider : undefined) ?? recognise(url)];
  const parameters = { ...(sameModel ? common.parameters : {}), ...role.parameters };
  const cacheLife = provider.cachesOnRequest?.(model) ? takeCacheLife(parameters) : "5m";
  const price = role.price ?? (sameModel ? common.price : undefined);
  const maxTokens = role.maxTokens ?? common.maxTokens;

  return {
    model,
    agent: null,
    url,
    address: `${url.origin}${url.pathname}`.replace(/\/+$/, ""),
    provider,
    keyVariable,
    key: (keyVariable && env[keyVariable]?.trim()) || null,
    price: price ? flatPrice("given", price, provider.cacheWriteFactor) : priceOf(model, url, parameters, listing),
    effort: role.effort ?? common.effort ?? null,
    maxTokens: maxTokens ? { least: maxTokens, most: maxTokens } : OUTPUT_TOKENS,
    cacheLife,
    parameters,
  };
}

export function agentEndpoint(agent: AgentCommand): Endpoint {
  return {
    model: `${AGENT_PREFIX}${agent.command}`,
    agent,
    url: new URL("acp:stdio"),
    address: agent.command,
    provider: PROVIDERS.generic,
    keyVariable: null,
    key: null,
    price: flatPrice("agent", [0, 0]),
    effort: null,
    maxTokens: OUTPUT_TOKENS,
    cacheLife: "5m",
    parameters: {},
  };
}

/** The user's `cache_control` sets how long our own markers last. Sent beside them, it would be one too many. */
function takeCacheLife(parameters: Record<string, unknown>): Endpoint["cacheLife"] {
  const setting = parameters.cache_control as { ttl?: unknown } | undefined;
  delete parameters.cache_control;
  if (!setting) return null;
  return setting.ttl === "1h" ? "1h" : "5m";
}

function urlOf({ baseUrl, provider }: EndpointSettings, inherited?: URL): URL {
  const address = baseUrl ?? PROVIDERS[provider ?? "openai"].baseUrl ?? inherited;
  if (!address) throw new UsageError(`The provider ${provider} has no address of its own. Give one with --base-url.`);
  const url = new URL(address);
  if (url.username || url.password) {
    throw new UsageError(`The address of ${url.host} holds a password. Put the key in OPENAI_API_KEY instead.`);
  }
  return url;
}

/** The provider's own variable comes first, so that a key for OpenAI stays away from it. */
function defaultKeyVariable(url: URL, env: NodeJS.ProcessEnv): string {
  const usual = PROVIDERS[recognise(url)].keyVariable;
  return usual && (env[usual] || !env.OPENAI_API_KEY) ? usual : "OPENAI_API_KEY";
}

function priceOf(model: string, url: URL, parameters: Record<string, unknown>, listing: Listing): Price {
  // An unknown server may be a gateway to the model's maker. It is not trusted to pass on a discount.
  const lookUp = (tier?: string): Price | null =>
    listing.find(model, url.href, tier) ??
    (recognise(url) === "generic" ? listing.find(model, undefined, tier === "flex" ? undefined : tier) : null);

  const standard = lookUp();
  if (standard) {
    const changed = PRICED_PARAMETERS.filter((name) => !keepsPrice(parameters[name]));
    if (changed.length === 0) return standard;
    const tiered = changed.join() === "service_tier" && lookUp(String(parameters.service_tier));
    if (tiered) return tiered;
    const settings = changed.map((name) => `${name} = ${JSON.stringify(parameters[name])}`).join(" and ");
    throw new UsageError(
      `No price is known for ${model} with ${settings}, so the budget could not be kept. Give --price IN,OUT in dollars per million tokens, or take that out of parameters.`,
    );
  }
  if (isLoopback(url)) return flatPrice("loopback", [0, 0]);
  throw new UsageError(
    `No price is known for ${model} at ${url.host}, so the budget could not be kept. Give --price IN,OUT in dollars per million tokens, or --base-url if it is served elsewhere.`,
  );
}

function keepsPrice(value: unknown): boolean {
  const setting = typeof value === "object" ? (value as { ttl?: unknown } | null)?.ttl : value;
  return setting === undefined || STANDARD_PRICE.includes(setting as string);
}

/** The lowest output limit at which a call is still made, when the budget pays for no more. */
export function leastUsefulTokens({ maxTokens }: Endpoint): number {
  return Math.min(maxTokens.least, LEAST_USEFUL_TOKENS);
}

/**
 * The effort and the output limit rise in three steps, since a change of either can cost the prefix cache.
 * An effort is lowered when `affordable` tokens are less than half of its usual room.
 */
export function effortFor(
  { effort: given, maxTokens: { least, most } }: Endpoint,
  difficulty: number,
  affordable: number,
): { effort: Effort; maxTokens: number } {
  const limitAt = (step: number): number => Math.min(least * 2 ** step, most);
  let step = difficulty >= 2 / 3 ? 2 : difficulty >= 1 / 3 ? 1 : 0;
  while (step > 0 && limitAt(step) > 2 * affordable) step--;
  const effort = given ?? RISING_EFFORTS[step]!;
  // A high effort that the user asked for needs room from the first call.
  const room = limitAt(isHigh(effort) ? 2 : step);
  return { effort, maxTokens: Math.min(room, affordable) };
}
