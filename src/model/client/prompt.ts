import type { Message } from "../model.ts";

/** What an answered call reported, whose prompt was the first `messages` messages of this one. */
export interface PrefixUsage {
  id: number;
  sentAt: string;
  messages: number;
  input: number;
  output: number;
}

/** Allow for what the provider's chat template adds, and for its instructions on calling tools. */
const TEMPLATE_TOKENS = { plain: 256, tools: 1024 };
/** A server that reports fewer tokens than this allows has left some out, such as those that it had cached. */
const MOST_BYTES_PER_TOKEN = 16;
/** Prose has about four, and Lean fewer. */
const MOST_CHARACTERS_PER_TOKEN = 6;

/**
 * The messages as providers accept them: none is empty, tool calls are plain text where no tools are offered, and only
 * `model` gets its own reasoning back.
 */
export function sendable(messages: Message[], hasTools: boolean, model: string | null): Message[] {
  const asText = !hasTools && messages.some(({ role }) => role === "tool");
  return (asText ? messages.map(withoutTools) : messages).map(({ replay, content, ...message }) => ({
    ...message,
    content: content.trim() ? content : message.toolCalls?.length ? "" : "(empty)",
    ...(replay?.model === model && { replay }),
  }));
}

function withoutTools({ role, content, toolCalls = [] }: Message): Message {
  const calls = toolCalls.map((call) => `${call.name} ${call.arguments}`);
  return { role: role === "tool" ? "user" : role, content: [content, ...calls].filter(Boolean).join("\n\n") };
}

/**
 * The most tokens that a prompt can count. No token is shorter than a byte, and a prefix that the server has counted
 * before counts the same again. `rest` holds the tools and whatever else the server may add to the prompt.
 */
export function mostInputTokens(
  messages: Message[],
  rest: { tools: unknown[]; parameters: unknown },
  prefix: PrefixUsage | null,
): number {
  const fixed = bytes(rest) + TEMPLATE_TOKENS[rest.tools.length > 0 ? "tools" : "plain"];
  const all = bytes(messages);
  if (!prefix) return fixed + all;

  const visible = messages.map((message) => ({ ...message, replay: undefined }));
  if (prefix.input * MOST_BYTES_PER_TOKEN < bytes(visible.slice(0, prefix.messages))) return fixed + all;
  // Reasoning that goes back counts as the tokens that the model wrote, however it is encoded.
  const reasoning = messages[prefix.messages]?.replay ? prefix.output : 0;
  return fixed + Math.min(all, prefix.input + bytes(visible.slice(prefix.messages))) + reasoning;
}

/** Whether a server that counted `counted` tokens for this prompt has left some of it out. */
export function wasCut(messages: Message[], prefix: PrefixUsage | null, counted: number): boolean {
  // After a user's message, templates leave out the reasoning that they had kept between tool calls.
  const hasOnlyGrown = prefix && (messages.at(-1)?.role === "tool" || !messages.some(({ replay }) => replay));
  const leastAdded = (from: number): number => {
    const texts = messages.slice(from).map(({ role, content }) => (role === "assistant" ? "" : content));
    return texts.join(" ").replace(/(\W)\1+/g, "$1").length / MOST_CHARACTERS_PER_TOKEN;
  };
  return counted < Math.max(leastAdded(0), hasOnlyGrown ? prefix.input + leastAdded(prefix.messages) : 0);
}

function bytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}
