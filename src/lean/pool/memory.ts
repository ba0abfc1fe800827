import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";

export const GIGABYTE = 2 ** 30;

/** What a worker with Mathlib and its share of the judge are given. Mapped imports are shared, and not part of it. */
export const WORKER_BYTES = 3 * GIGABYTE;

/** Within a container's limit, if there is one. macOS counts its file cache as used, so half is assumed there. */
export function freeMemory(): number {
  return process.platform === "linux" ? process.availableMemory() : totalmem() / 2;
}

export function defaultJobs(cores = availableParallelism(), free = freeMemory()): number {
  return Math.max(1, Math.min(cores, Math.floor(free / WORKER_BYTES)));
}

/** The bytes that a process and its descendants hold. On Linux that leaves out the mapped imports, which all share. */
export function memoryOf(pid: number): number {
  try {
    return 1024 * (process.platform === "linux" ? anonymousKilobytes(pid) : residentKilobytes(pid));
  } catch {
    return 0;
  }
}

function anonymousKilobytes(pid: number): number {
  const own = Number(/^RssAnon:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);
  return childrenOf(pid).reduce((sum, child) => sum + memoryOf(child) / 1024, own);
}

function childrenOf(pid: number): number[] {
  return readdirSync(`/proc/${pid}/task`).flatMap((thread) => {
    try {
      return readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").split(" ").filter(Boolean).map(Number);
    } catch {
      return []; // The thread has ended.
    }
  });
}

function residentKilobytes(pid: number): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8", env: {} }));
}
