import { UsageError } from "../errors.ts";
import { flatPrice, listedPrice, type Price } from "./prices.ts";
import { isLoopback, type Provider, PROVIDERS, recognise } from "./providers.ts";
import type { EndpointSettings } from "./settings.ts";

/** One model at one address, as a role uses it. */
export interface Endpoint {
  model: string;
  url: URL;
  /** The address without its query, fit to be shown. */
  address: string;
  provider: Provider;
  keyVariable: string | null;
  key: string | null;
  price: Price;
  effort: string | null;
  /** The output limit for the easiest goal and for the hardest. */
  maxTokens: { least: number; most: number };
  parameters: Record<string, unknown>;
}

/** A role inherits the key only at the same server, and the price and parameters only for the same model. */
export function resolveEndpoint(common: EndpointSettings, role: EndpointSettings, env: NodeJS.ProcessEnv): Endpoint {
  const commonUrl = urlOf(common);
  const url = role.baseUrl || role.provider ? urlOf(role, commonUrl) : commonUrl;
  const sameServer = url.origin === commonUrl.origin;
  const model = role.model ?? common.model ?? "";
  const sameModel = sameServer && model === (common.model ?? model);

  const commonVariable = common.keyVariable ?? defaultKeyVariable(commonUrl, env);
  const usualVariable = PROVIDERS[recognise(url)].keyVariable ?? null;
  const taken = usualVariable === commonVariable;
  const keyVariable = role.keyVariable ?? (sameServer ? commonVariable : taken ? null : usualVariable);

  return {
    model,
    url,
    address: `${url.origin}${url.pathname}`.replace(/\/+$/, ""),
    provider: PROVIDERS[role.provider ?? (sameServer ? common.provider : undefined) ?? recognise(url)],
    keyVariable,
    key: (keyVariable && env[keyVariable]?.trim()) || null,
    price: priceOf(model, url, role.price ?? (sameModel ? common.price : undefined)),
    effort: role.effort ?? common.effort ?? null,
    maxTokens: tokenLimits(model, role.maxTokens ?? common.maxTokens),
    parameters: { ...(sameModel ? common.parameters : {}), ...role.parameters },
  };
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

function priceOf(model: string, url: URL, given: EndpointSettings["price"]): Price {
  if (given) return flatPrice("given", ...given);
  // An unknown server may be a gateway to the model's maker.
  const listed = listedPrice(model, url.href) ?? (recognise(url) === "generic" ? listedPrice(model) : null);
  if (listed) return listed;
  if (isLoopback(url)) return flatPrice("loopback", 0, 0);
  throw new UsageError(
    `No price is known for ${model} at ${url.host}, so the budget could not be kept. Give --price IN,OUT in dollars per million tokens, or --base-url if it is served elsewhere.`,
  );
}

/** Models that spend many output tokens on reasoning before they answer. */
const REASONING =
  /(^|\/)o\d|gpt-([5-9]|oss)|claude-[a-z]+-[4-9]|gemini-(2\.5|[3-9])|deepseek|prover|qwen3|think|reason/i;

function tokenLimits(model: string, given: number | undefined): Endpoint["maxTokens"] {
  if (given) return { least: given, most: given };
  return REASONING.test(model) ? { least: 16_000, most: 64_000 } : { least: 4_000, most: 16_000 };
}

/** The effort and the output limit rise in three steps, since a change of either can cost the prefix cache. */
export function effortFor({ effort, maxTokens }: Endpoint, difficulty: number): { effort: string; maxTokens: number } {
  const step = difficulty >= 2 / 3 ? 2 : difficulty >= 1 / 3 ? 1 : 0;
  const level = effort ?? (["low", "medium", "high"] as const)[step];
  // A high effort that the user asked for needs room from the first call.
  const room = ["high", "xhigh", "max"].includes(level) ? 2 : step;
  return { effort: level, maxTokens: Math.min(maxTokens.least * 2 ** room, maxTokens.most) };
}
