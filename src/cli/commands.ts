import { existsSync } from "node:fs";
import type { Command } from "commander";
import { UsageError } from "../errors.ts";
import { table } from "./terminal.ts";

/** The commands beside `prove FILES…`. Each is the export `command` of the file that has its name. */
const COMMANDS = new Map([
  ["verify", ["ORIGINAL SOLUTION", "gate and judge a proof from anywhere"]],
  ["status", ["", "runs, targets and spending"]],
  ["show", ["NAME", "one target or lemma: blueprint, proof, attempts, cost"]],
  ["plan", ["NAME", "print the best blueprint as a Lean file to edit"]],
  ["search", ["QUERY", "find declarations by words, a name or a pattern"]],
  ["audit", ["FILES…", "doubts about statements: false corners, junk values, slips"]],
  ["bundle", ["NAME --out DIR", "a settled target as a Lake project to hand in"]],
  ["steer", ["[NAME]", "give a live run a hint, a plan, a pause, a new cap, or stop it"]],
  ["dashboard", ["", "the live web dashboard"]],
  ["report", ["--out FILE", "the dashboard as one HTML file"]],
  ["export", ["", "verified proofs and attempts as JSON Lines"]],
  ["doctor", ["", "what was found and what is missing"]],
  ["mcp", ["", "serve the tools and the judge to another agent, over MCP"]],
  ["worker", ["--redis URL", "check candidates for runs on other machines"]],
]);

export function describeCommands(): string {
  return table([...COMMANDS].map(([name, [usage, job = ""]]) => ["", `prove ${name} ${usage}`, job]));
}

/** Loads only the command that `args` name, which keeps the start quick. `--db` and `--json` may stand before it. */
export async function findCommand(args: string[]): Promise<{ command: Command; rest: string[] }> {
  const position = args.findIndex((arg, index) => !/^--(json|db(=.*)?)$/.test(arg) && args[index - 1] !== "--db");
  const name = args[position] ?? "";
  const load = async (file: string): Promise<Command> =>
    ((await import(`./${file}.ts`)) as { command: Command }).command;
  if (!COMMANDS.has(name) && /^[a-z]+$/.test(name) && !existsSync(name))
    throw new UsageError(
      `${name}: no such file, folder or command. The commands are ${[...COMMANDS.keys()].join(", ")}.`,
    );
  if (!COMMANDS.has(name)) return { command: await load("prove"), rest: args };
  return { command: (await load(name)).name(`prove ${name}`), rest: args.toSpliced(position, 1) };
}
