/** What any tool that we serve over MCP does for its client. */
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type {
  CallToolResult,
  ServerNotification,
  ServerRequest,
  ToolAnnotations,
} from "@modelcontextprotocol/sdk/types.js";

export type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

const PROGRESS_MS = 1000;
const RECORDING = ["check", "edit"];

/** A client takes a tool without these for destructive, and an unattended one then cancels its calls. */
export function annotationsOf(tool: string): ToolAnnotations {
  const readOnlyHint = !RECORDING.includes(tool);
  return { readOnlyHint, destructiveHint: false, idempotentHint: tool !== "edit", openWorldHint: false };
}

/** Builds, imports and searches can take minutes, and a client that hears nothing gives up. The SDK reports what is thrown. */
export async function withProgress(
  { _meta, sendNotification }: Extra,
  work: () => Promise<string>,
  news: () => string | null = () => null,
): Promise<CallToolResult> {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  const tell = (): void => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message: news() ?? "Lean is working." };
    sendNotification({ method: "notifications/progress", params }).catch(() => {});
  };
  if (news()) tell();
  const timer = setInterval(tell, PROGRESS_MS);
  const text = await work().finally(() => clearInterval(timer));
  return { content: [{ type: "text", text }] };
}
