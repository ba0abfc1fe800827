import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ToolCall } from "@agentclientprotocol/sdk";
import { onTestFinished } from "vitest";
import { shellWord } from "../../src/format.ts";
import { ROOT } from "./cli.ts";

export type Step =
  | { tool: string; args: Record<string, unknown> }
  | { say: string }
  /** Announces a call, and asks for permission by its id alone. */
  | { ask: Omit<ToolCall, "toolCallId"> }
  | { error: string }
  | { next: "end" | "crash" | "hang" };

export interface Script {
  /** By words of the goal, what each of its sessions does. The last is repeated, and "" is for any goal. */
  sessions: Record<string, Step[][]>;
  loggedOut?: boolean;
}

/** A line of what the agent saw. */
export type Entry = Partial<{
  start: object;
  tools: object[];
  prompt: string;
  goal: string;
  pid: number;
  result: string;
  permission: string;
  hangs: true;
}>;

export function scriptedAgent(script: Script) {
  const folder = mkdtempSync(join(tmpdir(), "prove-script-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "script.json");
  writeFileSync(file, JSON.stringify(script));
  return {
    command: [process.execPath, join(ROOT, "test/support/scripted-agent.js"), file].map(shellWord).join(" "),
    seen<Key extends keyof Entry>(key: Key): NonNullable<Entry[Key]>[] {
      const lines = existsSync(`${file}.log`) ? readFileSync(`${file}.log`, "utf8").trim().split("\n") : [];
      return lines.map((line) => (JSON.parse(line) as Entry)[key]).filter((value) => value !== undefined);
    },
  };
}
