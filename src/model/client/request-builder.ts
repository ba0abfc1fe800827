import { createHash } from "node:crypto";
import type { CacheMarker } from "../api/api.ts";
import { effortFor, leastUsefulTokens, PRICED_PARAMETERS } from "../endpoint.ts";
import type { Call, Message, Tool } from "../model.ts";
import { affordableTokens, type Price, withLongCache, worstCaseNanos } from "../prices/price.ts";
import { isHigh } from "../providers.ts";
import type { Choices } from "./capabilities.ts";
import type { Client } from "./client.ts";
import type { Request } from "./http.ts";
import { mostInputTokens, type PrefixUsage, sendable } from "./prompt.ts";

export interface PricedRequest extends Request, Choices {
  /** As the caller gave them. */
  messages: Message[];
  tools: Tool[];
  price: Price;
  /** The most that it can cost. */
  nanos: number;
}

export interface Question extends Pick<Call, "goal" | "messages" | "tools" | "cacheKey" | "difficulty"> {
  role: string;
  /** Lowers the endpoint's output limit. */
  maxTokens?: number;
}

/** The smallest call that every provider takes. */
export const TINY_CALL = {
  messages: [{ role: "user", content: "Say OK." }],
  difficulty: 0,
  maxTokens: 16,
} satisfies Partial<Question>;

/** Words a call for one endpoint. Its output limit is lowered to what `available` nanodollars pay for, while that is of use. */
export function buildRequest(
  { endpoint, api, capabilities }: Client,
  call: Question,
  { prefix = null, available = Infinity }: { prefix?: PrefixUsage | null; available?: number } = {},
): PricedRequest {
  const { model, provider, parameters } = endpoint;
  const { price: basePrice, adaptiveThinking, replaysReasoning, rejectedFields } = capabilities;
  const { role, goal, tools = [] } = call;
  const messages = sendable(call.messages, tools.length > 0, replaysReasoning ? model : null).map((message) =>
    provider.emptyReplay && message.role === "assistant" && tools.length > 0
      ? { replay: { model, data: provider.emptyReplay }, ...message }
      : message,
  );

  const cachesLong = wantsLongCache({ endpoint, capabilities }, call);
  const cacheMarker: CacheMarker = cachesLong ? { type: "ephemeral", ttl: "1h" } : { type: "ephemeral" };
  const price = cachesLong ? withLongCache(basePrice) : basePrice;
  const inputTokens = mostInputTokens(messages, { tools, parameters }, prefix);
  const affordable = Math.max(affordableTokens(price, inputTokens, available), leastUsefulTokens(endpoint));
  const wanted = effortFor(endpoint, call.difficulty, affordable);
  const maxTokens = Math.min(wanted.maxTokens, capabilities.mostTokens, call.maxTokens ?? Infinity);
  const effort = capabilities.nearestEffort(wanted.effort);

  const cacheKey = createHash("sha256")
    .update(call.cacheKey ?? goal.key)
    .digest("hex")
    .slice(0, 32);
  const usual = provider.fields({ model, effort, maxTokens, cacheKey, adaptiveThinking, cacheMarker });
  const fields = Object.entries({ stream: true, ...usual, ...parameters }).filter(
    ([name, value]) => value !== undefined && !rejectedFields.has(name),
  );
  const priceLimit = provider.priceLimit?.(price.ceiling(inputTokens), parameters) ?? {};
  const isPriced = (name: string): boolean =>
    name in priceLimit || (name in parameters && PRICED_PARAMETERS.includes(name));
  return {
    body: {
      model,
      ...Object.fromEntries(fields),
      ...priceLimit,
      ...api.prompt(messages, tools, cacheMarker),
      [capabilities.limitField]: maxTokens,
    },
    headers: { "x-prove-role": role, "x-prove-goal": encodeURIComponent(Buffer.from(goal.name).toString()) },
    messages: call.messages,
    tools,
    effort,
    maxTokens,
    price,
    basePrice,
    cachesLong,
    nanos: worstCaseNanos(price, inputTokens, maxTokens),
    optional: fields.map(([name]) => name).filter((name) => !isPriced(name)),
  };
}

/** The hour costs more for what a turn adds, and a miss for the whole prompt. A call with no tools is seldom followed up. */
function wantsLongCache(
  { endpoint, capabilities }: Pick<Client, "endpoint" | "capabilities">,
  call: Question,
): boolean {
  if (!capabilities.takesLongCache) return false;
  if (endpoint.cacheLife) return endpoint.cacheLife === "1h";
  const isConversation = Boolean(call.tools?.length) || call.messages.some(({ role }) => role === "assistant");
  const { effort } = effortFor(endpoint, call.difficulty, Infinity);
  return isConversation && (capabilities.hasSlowTurns || isHigh(effort));
}
