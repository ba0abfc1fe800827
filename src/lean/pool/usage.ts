/** The memory that a process and its descendants hold alone. That leaves out the mapped imports, which all share. */
import { readdirSync, readFileSync } from "node:fs";
import { execa } from "execa";

export interface Usage {
  bytes: number;
  /** When that was so, by `performance.now()`. */
  time: number;
}

const TOP_MS = 2000;
const UNITS = "BKMGT";

let lastTop = { groups: new Map<number, number>(), time: 0 };
let nextTopAt = 0;

/** Never waits. On macOS the figure is up to a few seconds old, and `pid` must lead its process group. */
export function usageOf(pid: number): Usage {
  if (process.platform !== "darwin") return { bytes: anonymousBytes(pid), time: performance.now() };
  if (performance.now() >= nextTopAt) void runTop();
  return { bytes: lastTop.groups.get(pid) ?? 0, time: lastTop.time };
}

/** The bytes of each process group, from the columns PGRP and MEM of `top`. */
export function readTop(output: string): Map<number, number> {
  const groups = new Map<number, number>();
  for (const [, group, size, unit = ""] of output.matchAll(/^\s*(\d+)\S*\s+([\d.]+)([BKMGT])[+-]?\s*$/gm)) {
    groups.set(Number(group), (groups.get(Number(group)) ?? 0) + Number(size) * 1024 ** UNITS.indexOf(unit));
  }
  return groups;
}

/** One run serves all processes. Its MEM is the physical footprint, where the resident size of `ps` has mapped files. */
async function runTop(): Promise<void> {
  const time = performance.now();
  nextTopAt = Infinity;
  const argv = ["-l", "1", "-s", "0", "-F", "-R", "-stats", "pgrp,mem"];
  const { stdout } = await execa("/usr/bin/top", argv, { env: {}, extendEnv: false }).catch(() => ({ stdout: "" }));
  lastTop = { groups: readTop(stdout), time };
  nextTopAt = performance.now() + TOP_MS;
}

function anonymousBytes(pid: number): number {
  try {
    const own = Number(/^RssAnon:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);
    return childrenOf(pid).reduce((sum, child) => sum + anonymousBytes(child), own * 1024);
  } catch {
    return 0; // The process has ended.
  }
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
