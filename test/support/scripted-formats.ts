/** `cached` is a part of `input`, and `reasoning` of `output`. */
export interface Tokens {
  input: number;
  cached: number;
  output: number;
  reasoning: number;
}

interface Reply {
  text: string;
  truncated: boolean;
  tokens: Tokens | null;
}

/** How one API words a reply, whole or as events. */
interface Format {
  whole(reply: Reply): unknown;
  delta(text: string): unknown;
  ending(reply: Reply): unknown[];
  error(message: string): unknown;
}

function chatUsage(tokens: Tokens): unknown {
  return {
    prompt_tokens: tokens.input,
    completion_tokens: tokens.output,
    total_tokens: tokens.input + tokens.output,
    prompt_tokens_details: { cached_tokens: tokens.cached },
    completion_tokens_details: { reasoning_tokens: tokens.reasoning },
  };
}

export const chatFormat: Format = {
  whole: ({ text, truncated, tokens }) => ({
    choices: [
      { index: 0, message: { role: "assistant", content: text }, finish_reason: truncated ? "length" : "stop" },
    ],
    usage: tokens && chatUsage(tokens),
  }),
  delta: (content) => ({ choices: [{ index: 0, delta: { content }, finish_reason: null }] }),
  ending: ({ truncated, tokens }) => [
    { choices: [{ index: 0, delta: {}, finish_reason: truncated ? "length" : "stop" }] },
    ...(tokens ? [{ choices: [], usage: chatUsage(tokens) }] : []),
    "[DONE]",
  ],
  error: (message) => ({ error: { message, type: "server_error" } }),
};

export const responsesFormat: Format = {
  whole: ({ text, truncated, tokens }) => ({
    object: "response",
    status: truncated ? "incomplete" : "completed",
    incomplete_details: truncated ? { reason: "max_output_tokens" } : null,
    error: null,
    output: [
      { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed thoughts" },
      {
        type: "message",
        id: "msg_1",
        role: "assistant",
        phase: "final_answer",
        content: [{ type: "output_text", text }],
      },
    ],
    usage: tokens && {
      input_tokens: tokens.input,
      output_tokens: tokens.output,
      total_tokens: tokens.input + tokens.output,
      input_tokens_details: { cached_tokens: tokens.cached },
      output_tokens_details: { reasoning_tokens: tokens.reasoning },
    },
  }),
  delta: (delta) => ({ type: "response.output_text.delta", delta }),
  ending: (reply) => [
    { type: reply.truncated ? "response.incomplete" : "response.completed", response: responsesFormat.whole(reply) },
  ],
  error: (message) => ({
    type: "response.failed",
    response: { status: "failed", output: [], error: { code: "server_error", message } },
  }),
};
