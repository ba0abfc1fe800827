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

/** What a provider's own request fields are made from. */
export interface Particulars {
  model: string;
  effort: string;
  maxTokens: number;
  /** The same for calls that share a prefix. */
  cacheKey: string;
  /** The dearest dollars per million tokens that the reservation allows for. */
  ceiling: { input: number; output: number };
}

/** How one provider differs from the others. */
export interface Provider {
  api: "chat" | "responses";
  /** Its own address, by which it is recognised. */
  baseUrl?: string;
  /** Where its users keep their key. */
  keyVariable?: string;
  /** The name of the output limit that it obeys. */
  limitField: string;
  /** Asks for reasoning, usage, caching and a fixed price. A field that the model rejects is dropped. */
  fields(call: Particulars): Record<string, unknown>;
  /** The field of an assistant message that it wants back in the next turn. */
  replays?: string;
  warning?: string;
}

const WITH_USAGE = { stream_options: { include_usage: true } };

const generic: Provider = {
  api: "chat",
  limitField: "max_tokens",
  fields: ({ effort }) => ({ ...WITH_USAGE, reasoning_effort: effort }),
};

const THINKING_SHARE: Record<string, number> = { none: 0, minimal: 0, low: 0.25, medium: 0.5 };

/** Claude takes an effort from version 4.6 on, and before that a number of thinking tokens from 1,024. */
function thinking({ model, effort, maxTokens }: Particulars): Record<string, unknown> {
  const tokens = Math.floor(maxTokens * (THINKING_SHARE[effort] ?? 0.75));
  if (tokens < 1024) return {};
  return /claude-[a-z]+-(4-[6-9]|[5-9])\b/.test(model)
    ? { thinking: { type: "adaptive" }, output_config: { effort } }
    : { thinking: { type: "enabled", budget_tokens: tokens } };
}

export const PROVIDERS: Record<ProviderName, Provider> = {
  openai: {
    api: "responses",
    baseUrl: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
    limitField: "max_output_tokens",
    fields: ({ effort, cacheKey }) => ({
      reasoning: { effort },
      store: false,
      include: ["reasoning.encrypted_content"],
      prompt_cache_key: cacheKey,
      service_tier: "default",
    }),
  },
  anthropic: {
    ...generic,
    baseUrl: "https://api.anthropic.com/v1",
    keyVariable: "ANTHROPIC_API_KEY",
    fields: (call) => ({ ...WITH_USAGE, ...thinking(call) }),
    warning:
      "Anthropic's compatible endpoint has no prefix cache, so each turn pays for the whole conversation. Claude through OpenRouter has one.",
  },
  gemini: {
    ...generic,
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyVariable: "GEMINI_API_KEY",
    replays: "extra_content",
  },
  deepseek: { ...generic, baseUrl: "https://api.deepseek.com", keyVariable: "DEEPSEEK_API_KEY" },
  openrouter: {
    ...generic,
    baseUrl: "https://openrouter.ai/api/v1",
    keyVariable: "OPENROUTER_API_KEY",
    fields: ({ model, effort, cacheKey, ceiling }) => ({
      reasoning: { effort },
      session_id: cacheKey,
      cache_control: model.startsWith("anthropic/") ? { type: "ephemeral" } : undefined,
      provider: { max_price: { prompt: ceiling.input, completion: ceiling.output } },
    }),
    replays: "reasoning_details",
  },
  vllm: generic,
  "llama.cpp": { ...generic, fields: (call) => ({ ...generic.fields(call), cache_prompt: true }) },
  ollama: {
    ...generic,
    baseUrl: "http://localhost:11434/v1",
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
