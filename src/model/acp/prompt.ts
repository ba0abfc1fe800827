/** An agent takes one text for a prompt. */
import type { Message } from "../model.ts";

/** Of the MCP server that it is handed. */
export const SERVER_NAME = "prove";

const ALONE = "You work unattended, with no files, terminal or network: requests for them are refused.";
const WITH_TOOLS = `${ALONE} Your tools are those of the MCP server \`${SERVER_NAME}\`, and only what they check counts. Go on for as long as you make progress. You are stopped when the task is done.`;
const WITHOUT_TOOLS = `${ALONE} Answer in your message.`;

/** For a new session, which may take up a conversation that another began. */
export function openingOf(messages: Message[], hasTools: boolean): string {
  const goesOn = messages.some(({ role }) => role === "assistant") ? ["Go on from here."] : [];
  return [hasTools ? WITH_TOOLS : WITHOUT_TOOLS, textOf(messages), ...goesOn].join("\n\n");
}

export function textOf(messages: Message[]): string {
  const parts = messages.flatMap(({ role, content, toolCalls = [] }) => {
    if (role === "tool") return `The result:\n${content}`;
    if (role !== "assistant") return content;
    const calls = toolCalls.map((call) => `You called \`${call.name}\` with ${call.arguments}`);
    return content ? [`You wrote:\n${content}`, ...calls] : calls;
  });
  return parts.join("\n\n");
}
