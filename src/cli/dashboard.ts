import { once } from "node:events";
import { Command } from "commander";
import { type Dashboard, serveDashboard } from "../dashboard/server.ts";
import { messageOf, UsageError } from "../errors.ts";
import { shown } from "../files/disk.ts";
import { resolveSettings } from "../config/settings.ts";
import { openReadOnly } from "../store/database.ts";
import { codeOf } from "../store/faults.ts";
import { dbOption, jsonOption } from "./options.ts";
import { note, print, printJson } from "./terminal.ts";

const USUAL_PORT = 7768;

export const command = new Command("dashboard")
  .description("Serve the live dashboard on loopback, and print its URL.")
  .option("--port <n>", `0 for any free port (default: ${USUAL_PORT}, or any if that is taken)`, parsePort)
  .addOption(dbOption())
  .addOption(jsonOption())
  .action(async (flags: { port?: number; db?: string; json?: boolean }) => {
    const store = resolveSettings({ db: flags.db }).db;
    // A file that is no store is refused here, not on every page.
    openReadOnly(store).close();
    const dashboard = await listen(store, flags.port);
    const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
    const url = `${dashboard.url}?token=${dashboard.token}`;
    if (flags.json) printJson({ url });
    else print(url);
    note(
      `Showing ${shown(store)}. Whoever has the token in the address can read the store and steer runs. Ctrl-C stops the dashboard, and no run.`,
    );
    await stopped;
    await dashboard.close();
  });

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new UsageError(`--port takes a number from 0 to 65535, not ${JSON.stringify(text)}.`);
}

async function listen(store: string, port: number | undefined): Promise<Dashboard> {
  try {
    return await serveDashboard(store, port ?? USUAL_PORT);
  } catch (error) {
    if (port === undefined) return listen(store, 0);
    const cause = codeOf(error) === "EADDRINUSE" ? "it is already in use" : messageOf(error);
    throw new UsageError(`Cannot listen on port ${port}: ${cause}. Choose another with --port, or 0 for any.`);
  }
}
