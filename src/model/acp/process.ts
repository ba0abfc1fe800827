/** The agent's process: in an empty folder, without the providers' keys, and unable to outlive this program. */
import { Readable, Writable } from "node:stream";
import { ndJsonStream, type Stream } from "@agentclientprotocol/sdk";
import { execa } from "execa";
import { watched } from "../../setup/watchdog.js";
import type { AgentCommand } from "../endpoint.ts";

export interface AgentProcess {
  stream: Stream;
  /** How it ended, with its last words. */
  exit: Promise<string>;
  kill(): void;
}

/** With one of these, an agent would bill an API account in place of the user's plan. */
const PAYS = /API_?KEY|^(OPENAI|ANTHROPIC)_|^AWS_BEARER_TOKEN/i;
/** These would point it to the user's project. */
const FOLDERS = ["PWD", "OLDPWD", "INIT_CWD"];
const LAST_WORDS = 400;

export function startAgent({ command, keyVariables }: AgentCommand, cwd: string): AgentProcess {
  const isPassed = ([name]: [string, unknown]): boolean =>
    !PAYS.test(name) && !keyVariables.includes(name) && !FOLDERS.includes(name);
  const child = execa("/bin/sh", watched(["/bin/sh", "-c", command]), {
    cwd,
    env: Object.fromEntries(Object.entries(process.env).filter(isPassed)),
    extendEnv: false,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    detached: true,
    buffer: false,
    reject: false,
  });
  let isAlive = child.pid !== undefined;
  const kill = (): void => {
    try {
      if (isAlive) process.kill(-child.pid!, "SIGKILL");
    } catch {
      // Nothing of the group is left.
    }
    isAlive = false;
  };
  let said = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (said = (said + text).slice(-LAST_WORDS)));
  child.stdin.on("error", () => {});
  child.once("exit", () => {
    kill();
    // A process that has left the group may hold these open.
    setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), 500).unref();
  });
  return {
    stream: ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>),
    exit: child.then(({ exitCode, signal }) => `it ended with ${signal ?? `status ${exitCode}`}. ${said}`.trim()),
    kill,
  };
}
