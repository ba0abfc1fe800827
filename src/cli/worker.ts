import { Command } from "commander";
import { serveChecks } from "../cluster/worker.ts";
import { UsageError } from "../errors.ts";
import { LocalLean } from "../lean/local.ts";
import type { Flags } from "../config/flags.ts";
import { resolveSettings } from "../config/settings.ts";
import { checkerOption, jobsOption } from "./options.ts";
import { note } from "./terminal.ts";

export const command = new Command("worker")
  .description("Check candidates for runs on other machines. Start it in a copy of the Lake project.")
  .option("--redis <url>", "the Valkey or Redis server that the runs use")
  .addOption(jobsOption())
  .addOption(checkerOption())
  .action(async (flags: Flags) => {
    const { redis, jobs, checker } = resolveSettings(flags);
    if (!redis) throw new UsageError("A worker needs a server: give --redis URL.");
    const lean = new LocalLean({ jobs, checker, notify: note });
    const stop = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
    try {
      await serveChecks({ url: redis, lean, folder: process.cwd(), signal: stop.signal, notify: note });
    } finally {
      await lean.close();
    }
  });
