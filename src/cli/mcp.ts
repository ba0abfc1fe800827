import { EventEmitter, once } from "node:events";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { Command } from "commander";
import type { Flags } from "../config/flags.ts";
import { resolveSettings } from "../config/settings.ts";
import { LocalLean } from "../lean/local.ts";
import { createServer } from "../mcp/server.ts";
import { AgentTools } from "../mcp/tools.ts";
import { VERSION } from "../release.ts";
import { openDatabase } from "../store/database.ts";
import { allowNativeOption, checkerOption, dbOption, jobsOption } from "./options.ts";
import { interruption } from "./signals.ts";
import { note } from "./terminal.ts";

export const command = new Command("mcp")
  .description("Serve the tools and the judge to another agent, as an MCP server on standard input and output.")
  .addOption(dbOption())
  .option("--out <dir>", "where solved copies go (default: runs/solved)")
  .addOption(jobsOption())
  .addOption(checkerOption())
  .addOption(allowNativeOption())
  .action(serve);

async function serve(flags: Flags): Promise<void> {
  const settings = resolveSettings(flags);
  const db = openDatabase(settings.db, note);
  const notices = new EventEmitter<{ line: [string] }>().setMaxListeners(0).on("line", note);
  const notify = (line: string): void => void notices.emit("line", line);
  const lean = new LocalLean({ jobs: settings.jobs, checker: settings.checker, notify });
  const shared = { db, settings, lean, notify };
  const tools = new AgentTools(shared);
  const server = createServer(shared, tools, notices, VERSION);
  const left = Promise.race([once(process.stdin, "end"), once(interruption(), "abort")]);
  try {
    await server.connect(new StdioServerTransport());
    await left;
  } finally {
    await tools.close();
    await server.close();
    await lean.close();
    db.close();
  }
}
