/** How each API words a reply. */

/** `cached` and `cacheWrites` are parts of `input`, and `reasoning` of `output`. */
export interface Tokens {
  input: number;
  cached: number;
  cacheWrites: number;
  output: number;
  reasoning: number;
}

export interface ScriptedCall {
  id: string;
  name: string;
  arguments: string;
}

interface Reply {
  /** Tells this reply's reasoning from any other's. */
  id: number;
  text: string;
  calls: ScriptedCall[];
  truncated: boolean;
  tokens: Tokens | null;
}

export interface Format {
  whole(reply: Reply): object;
  /** The events up to the middle of the text, and the rest. */
  events(reply: Reply): [unknown[], unknown[]];
  error(message: string): object;
}

function halves(text: string): [string, string] {
  return [text.slice(0, text.length / 2), text.slice(text.length / 2)];
}

function chatUsage(tokens: Tokens): object {
  return {
    prompt_tokens: tokens.input,
    completion_tokens: tokens.output,
    total_tokens: tokens.input + tokens.output,
    prompt_tokens_details: { cached_tokens: tokens.cached },
    completion_tokens_details: { reasoning_tokens: tokens.reasoning },
  };
}

function finishReason({ truncated, calls }: Reply): string {
  return truncated ? "length" : calls.length > 0 ? "tool_calls" : "stop";
}

const chat: Format = {
  whole(reply) {
    const calls = reply.calls.map(({ id, ...call }) => ({ id, type: "function", function: call }));
    const message = { role: "assistant", content: reply.text, ...(calls.length > 0 && { tool_calls: calls }) };
    const choices = [{ index: 0, message, finish_reason: finishReason(reply) }];
    return { choices, usage: reply.tokens && chatUsage(reply.tokens) };
  },
  events(reply) {
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      choices: [{ index: 0, delta, finish_reason }],
    });
    const [first, second] = halves(reply.text);
    const calls = reply.calls.flatMap(({ id, name, arguments: text }, index) => [
      { index, id, type: "function", function: { name, arguments: "" } },
      ...halves(text).map((half) => ({ index, function: { arguments: half } })),
    ]);
    const rest = [
      chunk({ content: second }),
      ...calls.map((piece) => chunk({ tool_calls: [piece] })),
      chunk({}, finishReason(reply)),
      ...(reply.tokens ? [{ choices: [], usage: chatUsage(reply.tokens) }] : []),
      "[DONE]",
    ];
    return [[chunk({ content: first })], rest];
  },
  error: (message) => ({ error: { message, type: "server_error" } }),
};

const responses: Format = {
  whole({ id, text, calls, truncated, tokens }) {
    const content = [{ type: "output_text", text }];
    const phase = calls.length > 0 ? "commentary" : "final_answer";
    const message = { type: "message", id: `msg_${id}`, role: "assistant", phase, content };
    return {
      object: "response",
      status: truncated ? "incomplete" : "completed",
      incomplete_details: truncated ? { reason: "max_output_tokens" } : null,
      error: null,
      output: [
        { type: "reasoning", id: `rs_${id}`, summary: [], encrypted_content: "sealed thoughts" },
        ...(text || calls.length === 0 ? [message] : []),
        ...calls.map(({ id, ...call }) => ({ type: "function_call", id: `fc_${id}`, call_id: id, ...call })),
      ],
      usage: tokens && {
        input_tokens: tokens.input,
        output_tokens: tokens.output,
        total_tokens: tokens.input + tokens.output,
        input_tokens_details: { cached_tokens: tokens.cached },
        output_tokens_details: { reasoning_tokens: tokens.reasoning },
      },
    };
  },
  events(reply) {
    const [first, second] = halves(reply.text).map((delta) => ({ type: "response.output_text.delta", delta }));
    const type = reply.truncated ? "response.incomplete" : "response.completed";
    return [[first], [second, { type, response: responses.whole(reply) }]];
  },
  error: (message) => ({
    type: "response.failed",
    response: { status: "failed", output: [], error: { code: "server_error", message } },
  }),
};

export const THINKING = "Let me think.";

function stopReason({ truncated, calls }: Reply): string {
  return truncated ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
}

function messagesUsage({ input, cached, cacheWrites, output, reasoning }: Tokens): object {
  return {
    input_tokens: input - cached - cacheWrites,
    cache_read_input_tokens: cached,
    cache_creation_input_tokens: cacheWrites,
    output_tokens: output,
    output_tokens_details: { thinking_tokens: reasoning },
  };
}

const messages: Format = {
  whole: (reply) => ({
    type: "message",
    role: "assistant",
    content: [
      { type: "thinking", thinking: THINKING, signature: `signature_${reply.id}` },
      { type: "text", text: reply.text },
      ...reply.calls.map(({ id, name, arguments: text }) => ({ type: "tool_use", id, name, input: JSON.parse(text) })),
    ],
    stop_reason: stopReason(reply),
    usage: reply.tokens && messagesUsage(reply.tokens),
  }),
  events(reply) {
    const { tokens } = reply;
    const start = (index: number, content_block: object) => ({ type: "content_block_start", index, content_block });
    const delta = (index: number, delta: object) => ({ type: "content_block_delta", index, delta });
    const stop = (index: number) => ({ type: "content_block_stop", index });
    const [first, second] = halves(reply.text).map((text) => delta(1, { type: "text_delta", text }));
    const usage = tokens && messagesUsage({ ...tokens, output: 1, reasoning: 0 });
    const opening = [
      { type: "message_start", message: { type: "message", role: "assistant", content: [], usage } },
      start(0, { type: "thinking", thinking: "", signature: "" }),
      ...halves(THINKING).map((thinking) => delta(0, { type: "thinking_delta", thinking })),
      delta(0, { type: "signature_delta", signature: `signature_${reply.id}` }),
      stop(0),
      start(1, { type: "text", text: "" }),
      { type: "ping" },
      first,
    ];
    const calls = reply.calls.flatMap(({ id, name, arguments: text }, position) => [
      start(2 + position, { type: "tool_use", id, name, input: {} }),
      ...halves(text).map((partial_json) => delta(2 + position, { type: "input_json_delta", partial_json })),
      stop(2 + position),
    ]);
    const totals = tokens && { ...messagesUsage(tokens), input_tokens: null, cache_read_input_tokens: null };
    const ending = { type: "message_delta", delta: { stop_reason: stopReason(reply) }, usage: totals };
    return [opening, [second, stop(1), ...calls, ending, { type: "message_stop" }]];
  },
  error: (message) => ({ type: "error", error: { type: "overloaded_error", message } }),
};

export const FORMATS = { chat, responses, messages };

export type ApiName = keyof typeof FORMATS;
