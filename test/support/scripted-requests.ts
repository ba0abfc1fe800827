/** Reads a request in any of the three APIs, and refuses what the real ones refuse. */
import { type ApiName, type ScriptedCall, THINKING } from "./scripted-formats.ts";

type Json = Record<string, any>;

export interface ScriptedMessage {
  role: string;
  content: string;
  /** Those of an assistant message. */
  calls?: ScriptedCall[];
  /** The call that a `tool` message answers. */
  callId?: string;
}

export interface Conversation {
  messages: ScriptedMessage[];
  tools: { name: string; description: string; parameters: unknown }[];
}

export class InvalidRequest extends Error {}

function demand(condition: unknown, complaint: string): asserts condition {
  if (!condition) throw new InvalidRequest(complaint);
}

function textOf(content: string | Json[] | null | undefined): string {
  return Array.isArray(content) ? content.map(({ text }) => text ?? "").join("") : (content ?? "");
}

function readChat({ messages, tools = [] }: Json): Conversation {
  return {
    tools: tools.map((tool: Json) => tool.function),
    messages: messages.map(({ role, content, tool_calls, tool_call_id }: Json) => {
      demand(typeof content === "string" || tool_calls, "content must be a string");
      demand(tool_calls?.length !== 0, "tool_calls must not be an empty list");
      const calls: ScriptedCall[] | undefined = tool_calls?.map((call: Json) => ({ id: call.id, ...call.function }));
      for (const call of calls ?? []) demand(isJson(call.arguments), "the arguments of a call are not JSON");
      return { role, content: textOf(content), ...(calls && { calls }), ...(tool_call_id && { callId: tool_call_id }) };
    }),
  };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function readResponses({ input, tools = [] }: Json): Conversation {
  const messages: ScriptedMessage[] = [];
  let hasReasoning = false;
  for (const [index, item] of (input as Json[]).entries()) {
    if (item.type === "reasoning") {
      demand(item.encrypted_content, `Item with id '${item.id}' not found, since nothing is stored`);
      demand(input[index + 1]?.id, `Item '${item.id}' was provided without its required following item`);
      hasReasoning = true;
    } else if (item.type === "function_call") {
      demand(hasReasoning || !item.id, `Item '${item.id}' was provided without the item that led to it`);
      if (messages.at(-1)?.role !== "assistant") messages.push({ role: "assistant", content: "" });
      (messages.at(-1)!.calls ??= []).push({ id: item.call_id, name: item.name, arguments: item.arguments });
    } else if (item.type === "function_call_output") {
      messages.push({ role: "tool", content: item.output, callId: item.call_id });
      hasReasoning = false;
    } else messages.push({ role: item.role, content: textOf(item.content) });
  }
  return {
    messages,
    tools: tools.map(({ name, description, parameters }: Json) => ({ name, description, parameters })),
  };
}

function readMessages(body: Json): Conversation {
  const { system = [], messages: turns, tools = [], thinking, max_tokens } = body;
  demand(max_tokens > (thinking?.budget_tokens ?? 0), "the output limit must exceed the budget for thinking");
  demand(breakpointsIn(body) <= 4, "at most 4 blocks may be cache breakpoints");
  demand(turns.at(-1).role === "user", "the conversation must end with a user message");
  const messages = (system as Json[]).map(({ text }): ScriptedMessage => ({ role: "system", content: text }));
  for (const { role, content } of turns as { role: string; content: Json[] }[]) {
    demand((role === "user" || role === "assistant") && content.length > 0, "a message is empty or has no valid role");
    for (const block of content) {
      demand(block.type !== "text" || block.text.trim(), "text content blocks must be non-empty");
      demand(block.type !== "tool_use" || /^[\w-]+$/.test(block.id), "the id of a call holds a wrong character");
      demand(block.type !== "tool_use" || block.input.constructor === Object, "the input of a call must be an object");
      const isSigned = block.thinking === THINKING && block.signature.startsWith("signature_");
      demand(block.type !== "thinking" || isSigned, "Invalid `signature` in `thinking` block");
    }
    demand(content.at(-1)!.type !== "thinking", "a message cannot end with its reasoning");
    if (role === "user") messages.push(...content.map(userBlock));
    else messages.push(assistantTurn(content));
  }
  return { messages, tools: tools.map(({ input_schema, ...tool }: Json) => ({ ...tool, parameters: input_schema })) };
}

function userBlock({ type, text, content, tool_use_id }: Json): ScriptedMessage {
  return type === "text" ? { role: "user", content: text } : { role: "tool", content, callId: tool_use_id };
}

function assistantTurn(blocks: Json[]): ScriptedMessage {
  const calls = blocks
    .filter(({ type }) => type === "tool_use")
    .map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) }));
  return { role: "assistant", content: textOf(blocks), ...(calls.length > 0 && { calls }) };
}

export function breakpointsIn({ system = [], messages }: Json): number {
  const blocks: Json[] = [...system, ...messages.flatMap(({ content }: Json) => content)];
  return blocks.filter((block) => block.cache_control).length;
}

/** Each call has to be answered once, before any other message. */
function checkSequence(messages: ScriptedMessage[]): void {
  const unanswered = new Set<string | undefined>();
  for (const { role, calls = [], callId } of [...messages, { role: "end", content: "" }]) {
    if (role === "tool") demand(unanswered.delete(callId), `the result for ${callId} answers no call just before it`);
    else demand(unanswered.size === 0, `no result follows the call ${[...unanswered].join(", ")}`);
    for (const { id } of calls) unanswered.add(id);
  }
}

export function readConversation(api: ApiName, body: Json): Conversation {
  demand(body.tools?.length !== 0, "an empty list is not allowed");
  const conversation = { chat: readChat, responses: readResponses, messages: readMessages }[api](body);
  for (const { name, parameters } of conversation.tools) demand(name && parameters, "a function lacks its schema");
  checkSequence(conversation.messages);
  return conversation;
}
