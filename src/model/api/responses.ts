import type { Response, ResponseStreamEvent } from "openai/resources/responses/responses";
import { type Api, type Draft, usageOf } from "./api.ts";

/** OpenAI's Responses, without stored state: the encrypted reasoning travels with the conversation. */
export const responses: Api<ResponseStreamEvent | Response> = {
  path: "/responses",

  conversation: (messages) => ({
    input: messages.flatMap(({ role, content, replay }) => replay?.data ?? { role, content }),
  }),

  absorb(draft, event) {
    if (!("type" in event)) return conclude(draft, event);
    switch (event.type) {
      case "response.output_item.added":
        // The stream may now be silent for as long as the model reasons.
        draft.begun = true;
        draft.text = "";
        return;
      case "response.output_text.delta":
        draft.begun = true;
        draft.text += event.delta;
        return;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        return conclude(draft, event.response);
      case "error":
        draft.error = event;
        return;
      default:
    }
  },
};

function conclude(draft: Draft, { status, error, output = [], usage }: Partial<Response>): void {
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

  const parts = output.flatMap((item) => (item.type === "message" ? item.content : []));
  if (parts.length > 0) draft.text = parts.map((part) => ("text" in part ? part.text : part.refusal)).join("\n\n");
  draft.ending = status === "incomplete" ? "truncated" : "complete";
  // Reasoning is only taken back with its encrypted content, and with the message that it led to.
  const whole = output.every((item) => item.type !== "reasoning" || item.encrypted_content);
  if (whole && parts.length > 0 && draft.ending === "complete") draft.replay = output;
}
