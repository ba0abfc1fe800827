/** The MCP server that an agent gets. It lives in the run, and the agent's own child process only relays to it. */
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import type { McpServerStdio } from "@agentclientprotocol/sdk";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { annotationsOf, withProgress } from "../../mcp-tool.ts";
import { VERSION } from "../../release.ts";
import type { Tool } from "../model.ts";
import { SERVER_NAME } from "./prompt.ts";

/** Every agent takes a server on standard input and output. */
const RELAY = `const socket = require("node:net").connect(process.argv[1]);
socket.on("error", () => {}).on("close", () => process.stdout.write("", () => process.exit()));
process.stdin.pipe(socket).pipe(process.stdout, { end: false });`;

/** Listens on the socket at `path` until the signal. */
export async function serveTools(
  path: string,
  tools: Tool[],
  call: (name: string, args: object) => Promise<string>,
  signal: AbortSignal,
): Promise<McpServerStdio> {
  const listed = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: { ...parameters, type: "object" as const },
    annotations: annotationsOf(name),
  }));
  const serve = (socket: Socket): void => {
    const { server } = new McpServer({ name: SERVER_NAME, version: VERSION }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listed }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) =>
      withProgress(extra, () => call(params.name, params.arguments ?? {})),
    );
    signal.addEventListener("abort", () => socket.destroy());
    socket.on("error", () => {}).on("close", () => void server.close());
    void server.connect(new StdioServerTransport(socket, socket));
  };
  await once(createServer(serve).listen({ path, signal }), "listening", { signal });
  return { name: SERVER_NAME, command: process.execPath, args: ["-e", RELAY, path], env: [] };
}
