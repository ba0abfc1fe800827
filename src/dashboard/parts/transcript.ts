import { count } from "../../format.ts";
import type { Message, ToolCall } from "../../model/model.ts";
import type { Transcript } from "../../store/calls.ts";
import { leanBlock, plainBlock } from "./code.ts";
import { type Content, folded, html, name, quiet, section } from "./html.ts";

/** The arguments of the tools that hold Lean text. */
const LEAN_ARGUMENTS = ["code", "old", "new", "tactics", "term"];

export function transcriptSections({ prompt, reply }: Transcript): Content {
  const tools = new Map(prompt.flatMap(({ toolCalls = [] }) => toolCalls.map((call) => [call.id, call.name])));
  const messages = prompt.map((message, index) => {
    const { role, content, toolCalls = [], toolCallId = "" } = message;
    const title = role === "tool" ? ["result of ", name(tools.get(toolCallId) ?? "a tool")] : role;
    const size =
      toolCalls.length > 0
        ? `calls ${toolCalls.map((call) => call.name).join(", ")}`
        : count(content.length, "character");
    return folded([title, " ", quiet(size)], body(message), index === prompt.length - 1);
  });
  return [section("Prompt", messages, count(prompt.length, "message")), reply && section("Reply", body(reply))];
}

function body({ content, toolCalls = [] }: Message): Content {
  return [content && plainBlock(content), toolCalls.map(toolCall)];
}

function toolCall(call: ToolCall): Content {
  const values = argumentsOf(call)?.map(([key, value]) => {
    const text = [value]
      .flat()
      .map((one) => (typeof one === "string" ? one : JSON.stringify(one)))
      .join("\n");
    return [html`<p class="remark">${key}</p>`, LEAN_ARGUMENTS.includes(key) ? leanBlock(text) : plainBlock(text)];
  });
  return [html`<h3>Tool call: ${name(call.name)}</h3>`, values ?? plainBlock(call.arguments)];
}

/** Null where the model did not write a JSON object. */
function argumentsOf(call: ToolCall): [string, unknown][] | null {
  try {
    const parsed: unknown = JSON.parse(call.arguments);
    return parsed && typeof parsed === "object" ? Object.entries(parsed) : null;
  } catch {
    return null;
  }
}
