import { accessSync, constants, statSync } from "node:fs";
import { constants as os } from "node:os";
import { delimiter, resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { awakeMs } from "../awake.ts";
import { watched } from "../setup/watchdog.js";
import { usageOf } from "./pool/usage.ts";

export interface Command {
  argv: string[];
  cwd?: string;
  /** Added to the few variables that every child inherits. */
  env?: Record<string, string>;
}

export interface Exit {
  ok: boolean;
  exitCode?: number;
  /** Ended by a signal that is sent, rather than by a fault of its own. */
  killed: boolean;
  description: string;
}

export interface Child {
  pid: number;
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  exit: Promise<Exit>;
  kill: () => void;
}

export interface Finished extends Exit {
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  signal?: AbortSignal;
  limits?: { seconds: number; bytes: number };
}

/** How often work is tried when its process keeps being killed from outside. */
export const TRIES = 3;
export const WATCH_MS = 100;

const INHERITED = /^(PATH|HOME|USER|TMPDIR|LANG|LC_\w+|XDG_\w+|LD_LIBRARY_PATH|(DYLD|LEAN|LAKE|ELAN)_\w+)$/;
/** A Lean that is built without mimalloc, as conda-forge's is, spends a quarter of its time in glibc's allocator. */
const ALLOCATOR = { GLIBC_TUNABLES: "glibc.malloc.tcache_count=1000:glibc.malloc.mxfast=0" };
const SECRET = /KEY|TOKEN|SECRET|PASSWORD/i;
const SENT_SIGNALS = [os.signals.SIGKILL, os.signals.SIGTERM, os.signals.SIGINT, os.signals.SIGHUP];

/** Starts a process that gets no secrets, and that cannot outlive this program. */
export function start({ argv, cwd, env }: Command): Child {
  const environment = { ...ALLOCATOR, ...variables(INHERITED), ...env };
  // macOS takes these from the environment of its own programs, such as the shell, so they pass it as arguments.
  const settings = Object.entries(environment).flatMap(([name, value]) =>
    name.startsWith("DYLD_") ? [`${name}=${value}`] : [],
  );
  const subprocess = execa("/bin/sh", watched(settings.length > 0 ? ["/usr/bin/env", ...settings, ...argv] : argv), {
    cwd,
    env: environment,
    extendEnv: false,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    detached: true,
    buffer: false,
    reject: false,
  });
  const pid = subprocess.pid ?? 0;
  let alive = pid !== 0;
  const kill = (): void => {
    if (alive) killGroup(pid);
    alive = false;
  };
  subprocess.once("exit", kill);
  subprocess.stdin.on("error", kill);
  const exit = subprocess.then(({ exitCode, signal, originalMessage }): Exit => {
    // Bubblewrap, like a shell, reports a signal as 128 plus its number.
    const signalNumber = signal ? os.signals[signal] : (exitCode ?? 0) - 128;
    const description = signal ?? (exitCode === undefined ? String(originalMessage) : `exit status ${exitCode}`);
    return { ok: exitCode === 0, exitCode, killed: SENT_SIGNALS.includes(signalNumber), description };
  });
  return { pid, stdin: subprocess.stdin, stdout: subprocess.stdout, stderr: subprocess.stderr, exit, kill };
}

/** Runs a command to its end, again if it is killed from outside. Throws only when aborted. */
export async function run(command: Command, { signal, limits }: RunOptions = {}): Promise<Finished> {
  for (let tries = 1; ; tries++) {
    signal?.throwIfAborted();
    const child = start(command);
    const started = awakeMs();
    let excess: string | undefined;
    const watch = setInterval(() => {
      if (!limits) return;
      if (awakeMs() - started > limits.seconds * 1000) excess = "it ran out of time";
      if (usageOf(child.pid).bytes > limits.bytes) excess = "it ran out of memory";
      if (excess) child.kill();
    }, WATCH_MS);
    signal?.addEventListener("abort", child.kill);
    child.stdin.end();
    const [exit, stdout, stderr] = await Promise.all([child.exit, read(child.stdout), read(child.stderr)]);
    clearInterval(watch);
    signal?.removeEventListener("abort", child.kill);
    signal?.throwIfAborted();
    if (excess) return { ...exit, ok: false, description: excess, stdout: "", stderr: "" };
    if (!exit.killed || tries === TRIES) return { ...exit, stdout, stderr };
  }
}

/** What a failed process said, in one line: from its first error on, or else how it ended. */
export function complaintOf({ stdout, stderr, description }: Finished): string {
  const lines = `${stdout}\n${stderr}`.split("\n").filter((line) => line.trim() !== "");
  const firstError = lines.findIndex((line) => /\berror\b/i.test(line));
  const telling = firstError < 0 ? lines.slice(-3) : lines.slice(firstError, firstError + 3);
  return telling.join(" ").replaceAll(/\s+/g, " ").slice(0, 500) || description;
}

/** This program's variables whose names match, but for those that look like secrets. */
export function variables(names: RegExp): Record<string, string> {
  const entries = Object.entries(process.env).filter(([name]) => names.test(name) && !SECRET.test(name));
  return Object.fromEntries(entries.map(([name, value]) => [name, value ?? ""]));
}

/** Looks for a program on PATH, and then in `folders`. */
export function which(name: string, ...folders: string[]): string | undefined {
  const searched = [...(process.env.PATH ?? "").split(delimiter), ...folders].filter(Boolean);
  return searched.map((folder) => resolve(folder, name)).find(isProgram);
}

async function read(stream: Readable): Promise<string> {
  return (await text(stream).catch(() => "")).trim();
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // Nothing of the group is left.
  }
}
