import type {
  Response,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";
import type { Message } from "../model.ts";
import { type Api, argumentsText, type Draft, OPENAI_CLIENT, usageOf } from "./api.ts";

/** OpenAI's Responses, without stored state: the encrypted reasoning travels with the conversation. */
export const responses: Api<ResponseStreamEvent | Response> = {
  ...OPENAI_CLIENT,
  path: "/responses",

  prompt: (messages, tools) => ({
    input: messages.flatMap(inputItems),
    // Strict mode is the default, and would make every optional argument required.
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: "function", ...tool, strict: false })) }),
  }),

  reader(draft) {
    const streamed: ResponseOutputItem[] = [];
    return (event) => {
      if (!("type" in event)) return conclude(draft, event, streamed);
      switch (event.type) {
        case "response.output_item.added":
          draft.begun = true;
          draft.writing = false;
          return;
        case "response.output_item.done":
          streamed.push(event.item);
          draft.writing = false;
          return;
        case "response.output_text.delta":
          draft.begun = draft.writing = true;
          draft.text += event.delta;
          return;
        case "response.completed":
        case "response.incomplete":
        case "response.failed":
          return conclude(draft, event.response, streamed);
        case "error":
          draft.error = event;
          return;
        default:
      }
    };
  },
};

function inputItems({ role, content, toolCalls = [], toolCallId = "", replay }: Message): ResponseInputItem[] {
  if (role === "tool") return [{ type: "function_call_output", call_id: toolCallId, output: content }];
  if (Array.isArray(replay?.data)) return replay.data as ResponseInputItem[];
  const calls = toolCalls.map(({ id, name, arguments: text }): ResponseInputItem => {
    return { type: "function_call", call_id: id, name, arguments: argumentsText(text) };
  });
  return content ? [{ role, content }, ...calls] : calls;
}

function conclude(draft: Draft, response: Partial<Response>, streamed: ResponseOutputItem[]): void {
  const { status, error, usage } = response;
  draft.usage = usageOf({
    input: usage?.input_tokens,
    cached: usage?.input_tokens_details?.cached_tokens,
    cacheWrites: usage?.input_tokens_details?.cache_write_tokens,
    output: usage?.output_tokens,
    reasoning: usage?.output_tokens_details?.reasoning_tokens,
    total: usage?.total_tokens,
  });
  if (status === "failed") {
    draft.error = error ?? "the response failed";
    return;
  }

  const output = response.output?.length ? response.output : streamed;
  const parts = output.flatMap((item) => (item.type === "message" ? item.content : []));
  if (parts.length > 0) draft.text = parts.map((part) => ("text" in part ? part.text : part.refusal)).join("\n\n");
  draft.toolCalls = output.flatMap((item) =>
    item.type === "function_call" ? { id: item.call_id, name: item.name, arguments: item.arguments } : [],
  );
  draft.ending = status === "incomplete" ? "truncated" : "complete";
  if (response.incomplete_details?.reason === "content_filter") draft.declined = "content_filter";
  else if (parts.length > 0 && parts.every((part) => part.type === "refusal")) draft.declined = draft.text;
  // Reasoning is only taken back with its encrypted content, and with the item that it led to.
  const isWhole = output.every((item) => item.type !== "reasoning" || item.encrypted_content);
  if (isWhole && parts.length + draft.toolCalls.length > 0 && draft.ending === "complete") draft.replay = output;
}
