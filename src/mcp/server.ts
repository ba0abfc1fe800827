import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { CallToolResult, ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { type Operation, SCHEMAS } from "../agent/tools.ts";
import { currentTargets } from "../dashboard/data/targets.ts";
import { findFiles } from "../files/find.ts";
import { loadFiles } from "../run/load.ts";
import type { Shared } from "./session.ts";
import type { AgentTools } from "./tools.ts";

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

const PROGRESS_MS = 1000;

const INSTRUCTIONS =
  "Fills the sorrys in Lean 4 files. `targets` lists them. Work on one with `check` and the other tools, which run in a warm Lean just above that theorem. Lemmas that Lean accepts are kept. A whole proof is verified by an independent judge and written to a solved copy, and the file itself is left as it is.";

const PLACE = {
  file: z.string().describe("The path of a Lean file."),
  theorem: z.string().describe("The name of a declaration with a sorry in it, as `targets` lists it."),
};

export function createServer(shared: Shared, tools: AgentTools, version: string): McpServer {
  const { db, settings, lean } = shared;
  const server = new McpServer({ name: "prove", version }, { instructions: INSTRUCTIONS });

  for (const [name, { shape, description }] of Object.entries(SCHEMAS)) {
    const inputSchema = z.object({ ...PLACE, ...shape });
    server.registerTool(name, { description, inputSchema }, ({ file, theorem, ...args }, extra) =>
      answer(extra, () => tools.run(file, theorem, { name, args } as Operation, extra.signal)),
    );
  }

  const listing = {
    description: "The declarations with a sorry in these files, folders or globs.",
    inputSchema: { files: z.array(z.string()).min(1) },
  };
  server.registerTool("targets", listing, ({ files: patterns }, extra) =>
    answer(extra, async () => {
      const { files, errors } = await loadFiles(findFiles(patterns, settings.out), lean, extra.signal);
      const targets = files.flatMap((file) =>
        file.targets.map(({ name, line, statement, docstring, obstacle }) => ({
          file: file.name,
          name,
          line,
          statement,
          docstring,
          ...obstacle,
        })),
      );
      return JSON.stringify({ targets, errors });
    }),
  );

  server.registerTool(
    "status",
    { description: "Each target of the project, as its latest run or check left it." },
    (extra) =>
      answer(extra, async () =>
        JSON.stringify({
          targets: currentTargets(db).map(({ file, name, status, reason }) => ({ file, name, status, reason })),
        }),
      ),
  );
  return server;
}

/** Imports and searches can take minutes, and a client that hears nothing gives up. The SDK reports what is thrown. */
async function answer({ _meta, sendNotification }: Extra, work: () => Promise<string>): Promise<CallToolResult> {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  const tell = (): void => {
    if (progressToken === undefined) return;
    sendNotification({
      method: "notifications/progress",
      params: { progressToken, progress: ++progress, message: "Lean is working." },
    }).catch(() => {});
  };
  const timer = setInterval(tell, PROGRESS_MS);
  const text = await work().finally(() => clearInterval(timer));
  return { content: [{ type: "text", text }] };
}
