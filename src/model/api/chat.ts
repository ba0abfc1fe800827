import type { CompletionUsage } from "openai/resources/completions";
import { type Api, usageOf } from "./api.ts";
import type { Usage } from "../prices.ts";

type Delta = Record<string, unknown> & { content?: string | { text?: string }[] | null };

interface ChatUsage extends CompletionUsage {
  prompt_cache_hit_tokens?: number;
  cost?: number;
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: number };
}

interface Chunk {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; error?: unknown }[];
  usage?: ChatUsage | null;
}

const FAILED = ["error", "aborted", "insufficient_system_resource"];

/** Chat Completions, which nearly every server speaks. */
export const chat: Api<Chunk> = {
  path: "/chat/completions",

  conversation: (messages) => ({
    messages: messages.map(({ role, content, replay }) => ({ ...(replay?.data as object), role, content })),
  }),

  absorb(draft, { choices, usage }, { replays }) {
    if (usage) draft.usage = readUsage(usage) ?? draft.usage;
    const choice = choices?.[0];
    if (!choice) return;

    const delta = choice.delta ?? choice.message ?? {};
    const { content } = delta;
    draft.text += Array.isArray(content) ? content.map(({ text }) => text ?? "").join("") : (content ?? "");
    draft.begun ||= Boolean(content || delta.reasoning || delta.reasoning_content);
    if (replays && delta[replays]) {
      const earlier = (draft.replay as Delta | undefined)?.[replays];
      draft.replay = { [replays]: joinPieces(earlier, delta[replays]) };
    }

    const reason = choice.finish_reason ?? (choice.delta ? null : choice.message && "stop");
    if (!reason) return;
    if (FAILED.includes(reason)) draft.error = choice.error ?? `the reply ended with "${reason}"`;
    else draft.ending = reason === "length" ? "truncated" : "complete";
  },
};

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

interface Piece {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
}

/** A list of reasoning blocks is streamed in pieces, and has to go back whole. */
function joinPieces(earlier: unknown, later: unknown): unknown {
  if (!Array.isArray(later)) return later;
  const blocks: Piece[] = Array.isArray(earlier) ? earlier : [];
  for (const piece of later as Piece[]) {
    const last = blocks.at(-1);
    const field = piece.type === "reasoning.text" ? "text" : piece.type === "reasoning.summary" ? "summary" : null;
    if (field && last && last.type === piece.type && last.index === piece.index) {
      Object.assign(last, piece, { [field]: (last[field] ?? "") + (piece[field] ?? "") });
    } else blocks.push(piece);
  }
  return blocks;
}
