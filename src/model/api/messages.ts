import type Anthropic from "@anthropic-ai/sdk";
import type { Message } from "../model.ts";
import { type Api, argumentsObject, count, type Draft, usageOf } from "./api.ts";

type Block = Anthropic.ContentBlockParam;

interface Turn {
  role: "user" | "assistant";
  content: Block[];
}

const TRUNCATED = ["max_tokens", "model_context_window_exceeded"];

/** Anthropic's Messages API. */
export const messages: Api<Anthropic.RawMessageStreamEvent | Anthropic.Message> = {
  path: "/messages",

  async loadSdk() {
    const { default: Client } = await import("@anthropic-ai/sdk");
    return (options) => new Client({ ...options, streamIdleTimeout: null, openTelemetry: false });
  },

  // Anthropic takes either header. Gateways take one or the other.
  keyHeaders: (key) => ({ authorization: `Bearer ${key}`, "x-api-key": key }),

  prompt(conversation, tools, cacheMarker) {
    const start = conversation.findIndex(({ role }) => role !== "system");
    const breakpoints = cacheBreakpoints(conversation, start);
    const system: Block[] = [];
    const turns: Turn[] = [];
    for (const [index, message] of conversation.entries()) {
      const blocks = blocksOf(message);
      if (breakpoints.includes(index)) blocks.push({ ...blocks.pop(), cache_control: cacheMarker } as Block);
      const role = message.role === "assistant" ? "assistant" : "user";
      if (index < start) system.push(...blocks);
      else if (turns.at(-1)?.role === role) turns.at(-1)!.content.push(...blocks);
      else turns.push({ role, content: blocks });
    }
    const offered = tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters }));
    return { ...(system.length > 0 && { system }), messages: turns, ...(offered.length > 0 && { tools: offered }) };
  },

  reader(draft) {
    const blocks: Anthropic.ContentBlock[] = [];
    const inputs: string[] = [];
    let usage: Partial<Anthropic.MessageDeltaUsage> = {};

    return (event) => {
      switch (event.type) {
        case "message":
          return conclude(draft, event, inputs);
        case "message_start":
          usage = event.message.usage;
          return;
        case "content_block_start":
          blocks[event.index] = event.content_block;
          draft.begun = true;
          return;
        case "content_block_delta": {
          const { index, delta } = event;
          const block = blocks[index];
          draft.writing = delta.type === "text_delta";
          if (delta.type === "input_json_delta") inputs[index] = (inputs[index] ?? "") + delta.partial_json;
          else if (delta.type === "text_delta" && block?.type === "text") block.text += delta.text;
          else if (delta.type === "thinking_delta" && block?.type === "thinking") block.thinking += delta.thinking;
          else if (delta.type === "signature_delta" && block?.type === "thinking") block.signature = delta.signature;
          return;
        }
        case "content_block_stop":
          draft.writing = false;
          return;
        case "message_delta": {
          // Its counts are totals, and are null where the first event's still hold.
          const totals = Object.fromEntries(Object.entries(event.usage ?? {}).filter(([, value]) => value !== null));
          const final = { ...usage, output_tokens: undefined, ...totals };
          return conclude(draft, { ...event.delta, content: blocks, usage: final }, inputs);
        }
        default:
      }
    };
  },
};

/**
 * The messages after which the prompt is cached, of which there may be four: the system prompt and the first message,
 * which other conversations share, the end of the previous call, and the end of this one.
 */
function cacheBreakpoints(conversation: Message[], start: number): number[] {
  const lastReply = conversation.findLastIndex(({ role }) => role === "assistant");
  const indices = [start - 1, start, lastReply - 1, conversation.length - 1];
  return indices.filter((index) => conversation[index]?.role !== "assistant");
}

function blocksOf({ role, content, toolCalls = [], toolCallId = "", replay }: Message): Block[] {
  if (role === "tool") return [{ type: "tool_result", tool_use_id: validId(toolCallId), content }];
  if (Array.isArray(replay?.data)) return [...(replay.data as Block[])];
  const calls = toolCalls.map(({ id, name, arguments: text }): Block => {
    return { type: "tool_use", id: validId(id), name, input: argumentsObject(text) };
  });
  return content ? [{ type: "text", text: content }, ...calls] : calls;
}

/** Another provider's ids may hold characters that this one refuses. */
function validId(id: string): string {
  return id.replace(/[^\w-]/g, "_");
}

interface Whole extends Pick<Anthropic.Message, "content" | "stop_reason" | "stop_details"> {
  usage?: Partial<Anthropic.MessageDeltaUsage>;
}

/** `inputs` holds the streamed arguments of each block that is a tool call. */
function conclude(draft: Draft, { content, stop_reason, stop_details, usage }: Whole, inputs: string[]): void {
  const [cached, cacheWrites] = [count(usage?.cache_read_input_tokens), count(usage?.cache_creation_input_tokens)];
  draft.usage = usageOf({
    input: count(usage?.input_tokens) + cached + cacheWrites,
    cached,
    cacheWrites,
    output: usage?.output_tokens,
    reasoning: usage?.output_tokens_details?.thinking_tokens,
  });
  draft.ending = TRUNCATED.includes(stop_reason ?? "") ? "truncated" : "complete";
  if (stop_reason === "refusal") {
    draft.declined = ["refusal", stop_details?.category, stop_details?.explanation].filter(Boolean).join(": ");
  }
  draft.text = content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n\n");
  draft.toolCalls = [];

  const replay = content.flatMap((block, index): Block[] => {
    if (block.type === "text") return block.text.trim() ? [{ type: "text", text: block.text }] : [];
    // Thinking that was cut off has no signature, and would be refused.
    if (block.type === "thinking") return block.signature ? [block] : [];
    if (block.type === "redacted_thinking") return [block];
    if (block.type !== "tool_use") return [];
    const call = { id: block.id, name: block.name, arguments: inputs[index] || JSON.stringify(block.input ?? {}) };
    draft.toolCalls.push(call);
    return blocksOf({ role: "assistant", content: "", toolCalls: [call] });
  });
  // A turn may not end in thinking.
  const isThinking = (block?: Block): boolean => block?.type === "thinking" || block?.type === "redacted_thinking";
  while (isThinking(replay.at(-1))) replay.pop();
  if (replay.some(isThinking)) draft.replay = replay;
}
