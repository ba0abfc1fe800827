import type { CompletionUsage } from "openai/resources/completions";
import type { Message, ToolCall } from "../model.ts";
import type { Usage } from "../prices/price.ts";
import { type Api, argumentsText, isJsonObject, newCallId, OPENAI_CLIENT, usageOf } from "./api.ts";

interface CallPiece {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | object | null };
  /** Holds Gemini's signature of the reasoning that led to the call. */
  extra_content?: unknown;
}

interface Delta extends Record<string, unknown> {
  content?: string | { text?: string }[] | null;
  refusal?: string | null;
  tool_calls?: CallPiece[] | null;
}

interface ChatUsage extends CompletionUsage {
  prompt_cache_hit_tokens?: number;
  cost?: number;
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: number };
}

interface Chunk {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; error?: unknown }[];
  usage?: ChatUsage | null;
  system_fingerprint?: string;
}

/** The fields of an assistant message that go back to the server, and those of each of its tool calls. */
interface Replay extends Record<string, unknown> {
  tool_calls?: object[];
}

const FAILED = ["error", "aborted", "insufficient_system_resource"];
const DECLINED = /^(content_filter|refusal|safety|prohibited_content|recitation)/i;
const SIGNED_REASONING = ["reasoning_details", "extra_content"];
/** Servers use these only between tool calls. */
const PLAIN_REASONING = ["reasoning_content", "reasoning"];

/** Chat Completions, which nearly every server speaks. */
export const chat: Api<Chunk> = {
  ...OPENAI_CLIENT,
  path: "/chat/completions",

  prompt: (messages, tools) => ({
    messages: messages.map(chatMessage),
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: "function", function: tool })) }),
  }),

  reader(draft, { hasTools }) {
    const replay: Replay = {};
    const replayed = hasTools ? [...SIGNED_REASONING, ...PLAIN_REASONING] : SIGNED_REASONING;
    const calls = new StreamedCalls(draft.toolCalls);

    return ({ choices, usage, system_fingerprint }) => {
      draft.dropsMessages ||= system_fingerprint === "fp_ollama";
      if (usage) draft.usage = readUsage(usage) ?? draft.usage;
      const choice = choices?.[0];
      if (!choice) return;

      const delta = choice.delta ?? choice.message ?? {};
      const { content } = delta;
      const text = Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");
      draft.text += text;
      draft.writing ||= text !== "";
      if (delta.refusal) draft.declined = (draft.declined ?? "") + delta.refusal;
      for (const piece of delta.tool_calls ?? []) {
        const position = calls.add(choice.delta ? piece : { ...piece, index: undefined });
        if (piece.extra_content) (replay.tool_calls ??= [])[position] = { extra_content: piece.extra_content };
        draft.writing = false;
      }
      draft.begun ||= Boolean(text || delta.reasoning || delta.reasoning_content || draft.toolCalls.length);

      for (const field of replayed) if (delta[field]) replay[field] = joinPieces(replay[field], delta[field]);
      // OpenRouter sends the same reasoning in both forms.
      if (replay.reasoning_details) delete replay.reasoning;
      if (Object.keys(replay).length > 0) draft.replay = replay;

      const reason = choice.finish_reason ?? (choice.delta ? null : choice.message && "stop");
      if (!reason) return;
      if (DECLINED.test(reason)) draft.declined ??= reason;
      if (FAILED.includes(reason)) draft.error = choice.error ?? `the reply ended with "${reason}"`;
      else draft.ending = reason === "length" ? "truncated" : "complete";
    };
  },
};

function chatMessage({ role, content, toolCalls = [], toolCallId, replay }: Message): object {
  if (role === "tool") return { role, tool_call_id: toolCallId, content };
  const { tool_calls: extras, ...reasoning } = (Array.isArray(replay?.data) ? {} : (replay?.data ?? {})) as Replay;
  const calls = toolCalls.map(({ id, name, arguments: text }, position) => ({
    ...extras?.[position],
    id,
    type: "function",
    function: { name, arguments: argumentsText(text) },
  }));
  return { ...reasoning, role, content: content || null, ...(calls.length > 0 && { tool_calls: calls }) };
}

/** Joins the pieces of tool calls. Some servers give no index, or 0 for every call, and some give no id, or the same for all. */
class StreamedCalls {
  private readonly positions = new Map<number | undefined, number>();
  /** As the server gave them. */
  private readonly ids = new Map<number | undefined, string>();

  constructor(private readonly calls: ToolCall[]) {}

  /** Returns the position of the call that the piece belongs to. */
  add({ index, id, function: { name, arguments: given } = {} }: CallPiece): number {
    const text = typeof given === "string" ? given : given ? JSON.stringify(given) : "";
    let call = this.calls[this.positions.get(index) ?? -1];
    const isAnother =
      name && (index === undefined || (id && id !== this.ids.get(index)) || name !== (call?.name || name));
    const followsWhole = text.trimStart().startsWith("{") && isJsonObject(call?.arguments ?? "");
    if (!call || isAnother || followsWhole) {
      const isFresh = id && this.calls.every((other) => other.id !== id);
      call = { id: isFresh ? id : newCallId(), name: name || (call?.name ?? ""), arguments: "" };
      this.positions.set(index, this.calls.push(call) - 1);
    }
    if (id) this.ids.set(index, id);
    call.name ||= name ?? "";
    call.arguments += text;
    return this.positions.get(index)!;
  }
}

function readUsage(usage: ChatUsage): Usage | null {
  // With the user's own key at the upstream provider, OpenRouter's `cost` is only its fee.
  const upstream = usage.is_byok ? (usage.cost_details?.upstream_inference_cost ?? NaN) : 0;
  return usageOf({
    input: usage.prompt_tokens,
    cached: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens,
    cacheWrites: usage.prompt_tokens_details?.cache_write_tokens,
    output: usage.completion_tokens,
    reasoning: usage.completion_tokens_details?.reasoning_tokens,
    total: usage.total_tokens,
    usd: (usage.cost ?? 0) + upstream,
  });
}

interface ReasoningPiece {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
}

/** Reasoning is streamed in pieces, as text or as a list of blocks, and has to go back whole. */
function joinPieces(earlier: unknown, later: unknown): unknown {
  if (typeof earlier === "string" && typeof later === "string") return earlier + later;
  if (!Array.isArray(later)) return later;
  const blocks: ReasoningPiece[] = Array.isArray(earlier) ? earlier : [];
  for (const piece of later as ReasoningPiece[]) {
    const last = blocks.at(-1);
    const field = piece.type === "reasoning.text" ? "text" : piece.type === "reasoning.summary" ? "summary" : null;
    if (field && last && last.type === piece.type && last.index === piece.index) {
      Object.assign(last, piece, { [field]: (last[field] ?? "") + (piece[field] ?? "") });
    } else blocks.push(piece);
  }
  return blocks;
}
