import type { EventEmitter } from "node:events";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { type Operation, SCHEMAS } from "../agent/tools.ts";
import { currentTargets } from "../store/read/targets.ts";
import { findFiles } from "../files/find.ts";
import { annotationsOf, type Extra, withProgress } from "../mcp-tool.ts";
import { compute } from "../workbench/compute.ts";
import type { Shared } from "./session.ts";
import { targetsPage } from "./targets.ts";
import type { AgentTools } from "./tools.ts";

const INSTRUCTIONS =
  "Fills the sorrys in Lean 4 files. `targets` lists them. Work on one with `check` and the other tools, which run in a warm Lean just above that theorem. One `check` may prove any number of theorems that are about the same definitions, each under its own name. Lemmas and definitions that Lean accepts are kept. A whole proof is verified by an independent judge and written to a solved copy, and the file itself is left as it is.";

const PLACE = {
  file: z.string().describe("The path of a Lean file."),
  theorem: z
    .string()
    .optional()
    .describe("The name of a declaration with a sorry in it, as `targets` lists it. By default the last that is open."),
};

export function createServer(
  { db, settings, lean }: Shared,
  tools: AgentTools,
  notices: EventEmitter<{ line: [string] }>,
  version: string,
): McpServer {
  const server = new McpServer({ name: "prove", version }, { instructions: INSTRUCTIONS });
  const named = new Set<string>();

  /** Progress starts at once for files that are new, and repeats what Lean's side last said, as of a build. */
  const answer = (extra: Extra, files: string[], work: () => Promise<string>): Promise<CallToolResult> => {
    const fresh = files.find((file) => !named.has(file));
    for (const file of files) named.add(file);
    let news = fresh ? `Loading ${fresh}.` : null;
    const hear = (line: string): void => void (news = line);
    notices.on("line", hear);
    return withProgress(extra, work, () => news).finally(() => notices.off("line", hear));
  };

  const { compute: computing, ...inLean } = SCHEMAS;
  const program = { description: computing.description, inputSchema: computing, annotations: annotationsOf("compute") };
  server.registerTool("compute", program, ({ code }, extra) => answer(extra, [], () => compute(code, extra.signal)));

  for (const [name, { shape, description }] of Object.entries(inLean)) {
    const tool = { description, inputSchema: z.object({ ...PLACE, ...shape }), annotations: annotationsOf(name) };
    server.registerTool(name, tool, ({ file, theorem, ...args }, extra) =>
      answer(extra, [file], () => tools.run(file, theorem, { name, args } as Operation, extra.signal)),
    );
  }

  const listing = {
    description:
      "The declarations with a sorry in these files, folders or globs. If the result has `nextCursor`, call again with it as `cursor` for the next page.",
    inputSchema: { files: z.array(z.string()).min(1), cursor: z.string().optional() },
    annotations: annotationsOf("targets"),
  };
  server.registerTool("targets", listing, ({ files, cursor }, extra) =>
    answer(extra, files, async () =>
      JSON.stringify(await targetsPage(findFiles(files, settings.out), cursor, lean, extra.signal)),
    ),
  );

  const standing = {
    description: "Each target of the project, as it stands now. A stale one had a result before an edit.",
    annotations: annotationsOf("status"),
  };
  server.registerTool("status", standing, () => {
    const targets = currentTargets(db).map(({ file, name, status, reason }) => ({ file, name, status, reason }));
    return { content: [{ type: "text", text: JSON.stringify({ targets }) }] };
  });
  return server;
}
