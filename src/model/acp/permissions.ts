/** An agent may use our tools, and nothing else that it asks about. */
import type { PermissionOption, RequestPermissionResponse, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { isObject } from "../api/api.ts";
import type { Tool } from "../model.ts";
import { SERVER_NAME } from "./prompt.ts";

/** The protocol does not say whose tool a call is. Agents show it in the name, each in its own way. */
const NAMINGS = [
  `(?:mcp(?:__|[._:/] ?))?${SERVER_NAME}(?:__|[._:/-] ?)(\\w+)`,
  `(\\w+) \\(${SERVER_NAME}(?: MCP Server)?\\)`,
].map((naming) => new RegExp(`^(?:Tool: )?${naming}$`, "i"));

export function isOurs({ name, title, kind, rawInput }: Partial<ToolCallUpdate>, tools: Tool[]): boolean {
  const label = name ?? title ?? "";
  const input = isObject(rawInput) ? rawInput : {};
  // The title of a shell command is the command, which the model chooses.
  if ("command" in input || "cmd" in input) return false;
  const qualified = NAMINGS.map((naming) => naming.exec(label)?.[1]).find(Boolean);
  const tool = tools.find((one) => one.name === (qualified ?? label));
  if (!tool) return false;
  if (qualified) return kind !== "execute" || input.server === SERVER_NAME || label.startsWith("mcp");
  // Agents have a `read`, an `edit` and a `search` of their own.
  const known = Object.keys(tool.parameters.properties ?? {});
  const fits = Object.keys(input).every((key) => known.includes(key));
  return fits && (kind ? kind === "other" : rawInput !== undefined);
}

/** A lasting permission is never given, since the agent would write it into the user's settings. */
export function decide(isAllowed: boolean, options: PermissionOption[]): RequestPermissionResponse {
  const option = options.find(({ kind }) => kind === (isAllowed ? "allow_once" : "reject_once"));
  return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
}
