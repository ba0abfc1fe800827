#!/usr/bin/env node
import { closeSync } from "node:fs";
import { isatty } from "node:tty";
import { CommanderError } from "commander";
import { messageOf, UsageError } from "../errors.ts";
import { findCommand } from "./commands.ts";
import { note, oneLine } from "./terminal.ts";

async function dispatch(args: string[]): Promise<void> {
  const { command, rest } = await findCommand(args);
  await command
    .exitOverride()
    .configureOutput({ outputError: (message) => note(`prove: ${oneLine(message).replace(/^error: /, "")}`) })
    .parseAsync(rest, { from: "user" });
}

function exitStatusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  note(`prove: ${messageOf(error)}`);
  return error instanceof UsageError ? 2 : 1;
}

const streams = [process.stdout, process.stderr];
// A closed terminal or a broken pipe must not end the work.
for (const stream of streams) stream.on("error", () => {});
// Node aborts at exit if it cannot reset a terminal, so one that has been closed is let go first.
const terminals = [0, 1, 2].filter(isatty);
process.on("exit", () =>
  terminals.filter((descriptor) => !isatty(descriptor)).forEach((descriptor) => closeSync(descriptor)),
);

try {
  await dispatch(process.argv.slice(2));
} catch (error) {
  process.exitCode = exitStatusOf(error);
}
// Exiting would cut off what a pipe has not taken yet.
await Promise.all(streams.map((stream) => new Promise((resolve) => stream.write("", resolve))));
process.exit();
