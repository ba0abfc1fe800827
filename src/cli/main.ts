import { type Command, CommanderError } from "commander";
import { messageOf, UsageError } from "../errors.ts";
import { note, oneLine } from "./terminal.ts";

type Loader = () => Promise<{ command: Command }>;

/** Only the command that is named is loaded, which keeps the start quick. */
const COMMANDS = new Map<string, Loader>([
  // Each is listed in the help of prove.ts.
  ["doctor", () => import("./doctor.ts")],
]);

/** The flags that every command shares may stand before its name. */
function commandPosition(args: string[]): number {
  return args.findIndex((arg, index) => !/^--(json|db(=.*)?)$/.test(arg) && args[index - 1] !== "--db");
}

async function dispatch(args: string[]): Promise<void> {
  const position = commandPosition(args);
  const load = COMMANDS.get(args[position] ?? "");
  const { command } = await (load ? load() : import("./prove.ts"));
  if (load) command.name(`prove ${command.name()}`);
  await command
    .exitOverride()
    .configureOutput({ outputError: (message) => note(`prove: ${oneLine(message).replace(/^error: /, "")}`) })
    .parseAsync(load ? args.toSpliced(position, 1) : args, { from: "user" });
}

function exitStatusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  note(`prove: ${messageOf(error)}`);
  return error instanceof UsageError ? 2 : 1;
}

const streams = [process.stdout, process.stderr];
// A closed terminal or a broken pipe must not end the work.
for (const stream of streams) stream.on("error", () => {});

try {
  await dispatch(process.argv.slice(2));
} catch (error) {
  process.exitCode = exitStatusOf(error);
}
// Exiting would cut off what a pipe has not taken yet.
await Promise.all(streams.map((stream) => new Promise((resolve) => stream.write("", resolve))));
process.exit();
