import type { CacheMarker } from "./api/api.ts";
import type { Rates } from "./prices/price.ts";

export const PROVIDER_NAMES = [
  "openai",
  "anthropic",
  "gemini",
  "deepseek",
  "openrouter",
  "vllm",
  "llama.cpp",
  "ollama",
  "generic",
] as const;

export type ProviderName = (typeof PROVIDER_NAMES)[number];

export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

export type Effort = (typeof EFFORTS)[number];

export function isHigh(effort: Effort): boolean {
  return EFFORTS.indexOf(effort) >= EFFORTS.indexOf("high");
}

/** What a provider's own request fields are made from. */
export interface CallOptions {
  model: string;
  effort: Effort;
  maxTokens: number;
  /** The same for calls that share a prefix. */
  cacheKey: string;
  /** False once the endpoint has refused it. */
  adaptiveThinking: boolean;
  cacheMarker: CacheMarker;
}

/** How one provider differs from the others. */
export interface Provider {
  api: "chat" | "responses" | "messages";
  /** Its own address, by which it is recognised. */
  baseUrl?: string;
  /** Where its users keep their key. */
  keyVariable?: string;
  /** The name of the output limit that it obeys. */
  limitField: string;
  /** The field that holds the effort. */
  effortField: string;
  /** Asks for reasoning, usage, caching and a fixed price. A field that the model rejects is dropped. */
  fields(call: CallOptions): Record<string, unknown>;
  /** The fields that bar dearer rates than these. They win over the user's parameters. */
  priceLimit?(ceiling: Rates, parameters: Record<string, unknown>): Record<string, unknown>;
  /** What a write to its cache may cost, as a multiple of a given input price. */
  cacheWriteFactor?: number;
  /** Whether it caches only what is marked, and for five minutes unless more is paid. */
  cachesOnRequest?(model: string): boolean;
  /** Whether it leaves out the oldest messages of a prompt that is too long, and does not say so. */
  dropsMessages?: boolean;
  /** What it demands, between tool calls, in an assistant message that came without reasoning. */
  emptyReplay?: object;
  warning?: string;
}

const generic: Provider = {
  api: "chat",
  limitField: "max_tokens",
  effortField: "reasoning_effort",
  fields: ({ effort }) => ({ stream_options: { include_usage: true }, reasoning_effort: effort }),
};

const BEFORE_CLAUDE_4_6 = /claude-(3|[a-z]+-4([-.][0-5])?(?![-.]?\d{1,2}\b))/;
const THINKING_SHARE: Partial<Record<Effort, number>> = { none: 0, minimal: 0, low: 0.25, medium: 0.5 };
const LEAST_THINKING_TOKENS = 1024;

/** Claude takes an effort from version 4.6 on, and before that a number of thinking tokens. */
function thinking({ model, effort, maxTokens, adaptiveThinking }: CallOptions): Record<string, unknown> {
  const tokens = Math.floor(maxTokens * (THINKING_SHARE[effort] ?? 0.75));
  if (!adaptiveThinking || BEFORE_CLAUDE_4_6.test(model)) {
    return tokens < LEAST_THINKING_TOKENS ? {} : { thinking: { type: "enabled", budget_tokens: tokens } };
  }
  if (THINKING_SHARE[effort] === 0) return { output_config: { effort: "low" } };
  return { thinking: { type: "adaptive" }, output_config: { effort } };
}

function isRoutedClaude(model: string): boolean {
  return model.startsWith("anthropic/");
}

export const PROVIDERS: Record<ProviderName, Provider> = {
  openai: {
    api: "responses",
    baseUrl: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
    limitField: "max_output_tokens",
    effortField: "reasoning",
    fields: ({ effort, cacheKey }) => ({
      reasoning: { effort },
      store: false,
      include: ["reasoning.encrypted_content"],
      prompt_cache_key: cacheKey,
      service_tier: "default",
    }),
    cacheWriteFactor: 1.25,
  },
  anthropic: {
    api: "messages",
    baseUrl: "https://api.anthropic.com/v1",
    keyVariable: "ANTHROPIC_API_KEY",
    limitField: "max_tokens",
    effortField: "output_config",
    fields: thinking,
    cachesOnRequest: () => true,
    cacheWriteFactor: 1.25,
  },
  gemini: {
    ...generic,
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyVariable: "GEMINI_API_KEY",
  },
  deepseek: {
    ...generic,
    baseUrl: "https://api.deepseek.com",
    keyVariable: "DEEPSEEK_API_KEY",
    emptyReplay: { reasoning_content: "" },
  },
  openrouter: {
    ...generic,
    baseUrl: "https://openrouter.ai/api/v1",
    keyVariable: "OPENROUTER_API_KEY",
    effortField: "reasoning",
    fields: ({ model, effort, cacheKey, cacheMarker }) => ({
      reasoning: { effort },
      session_id: cacheKey,
      cache_control: isRoutedClaude(model) ? cacheMarker : undefined,
    }),
    cachesOnRequest: isRoutedClaude,
    priceLimit: ({ input, output }, { provider }) => ({
      provider: { ...(provider as object), max_price: { prompt: input, completion: output } },
    }),
    cacheWriteFactor: 1.25,
  },
  vllm: generic,
  "llama.cpp": { ...generic, fields: (call) => ({ ...generic.fields(call), cache_prompt: true }) },
  ollama: {
    ...generic,
    baseUrl: "http://localhost:11434/v1",
    dropsMessages: true,
    warning:
      "Ollama silently drops old messages when its context is full. Start it with OLLAMA_CONTEXT_LENGTH=32768 or more.",
  },
  generic,
};

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(hostname);
}

export function recognise(url: URL): ProviderName {
  const host = isLoopback(url) ? `localhost:${url.port}` : url.host;
  return PROVIDER_NAMES.find((name) => URL.parse(PROVIDERS[name].baseUrl ?? "")?.host === host) ?? "generic";
}
