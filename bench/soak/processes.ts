import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";

export interface Process {
  pid: number;
  parent: number;
  megabytes: number;
  name: string;
}

async function living(): Promise<Process[]> {
  const { stdout } = await execa("ps", ["-A", "-o", "pid=,ppid=,rss=,stat=,comm="], { lines: true });
  return stdout.flatMap((line) => {
    const [pid, parent, kilobytes, state = "", name = ""] = line.trim().split(/\s+/);
    return state.startsWith("Z")
      ? []
      : { pid: Number(pid), parent: Number(parent), megabytes: Number(kilobytes) / 1024, name };
  });
}

/** A process, and then all that descend from it. */
export async function family(pid: number): Promise<Process[]> {
  const all = await living();
  const found = all.filter((process) => process.pid === pid);
  for (const member of found) found.push(...all.filter(({ parent }) => parent === member.pid));
  return found;
}

/** Those that are still there after five seconds. */
export async function survivors(processes: Process[]): Promise<Process[]> {
  const pids = new Set(processes.map(({ pid }) => pid));
  for (let waited = 0; ; waited += 500) {
    const left = (await living()).filter(({ pid }) => pids.has(pid));
    if (left.length === 0 || waited >= 5000) return left;
    await sleep(500);
  }
}
