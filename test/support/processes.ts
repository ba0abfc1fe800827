import { execFileSync } from "node:child_process";

/** Every process that is running, which a zombie is not. */
function processes() {
  const rows = execFileSync("ps", ["-axww", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" }).trim().split("\n");
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state?.startsWith("Z"))
    .map(([pid, parent, , ...argv]) => ({ pid: Number(pid), parent: Number(parent), argv }));
}

export function descendantsOf(pid: number, all = processes()): typeof all {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

/** Those of `pids` that still run. */
export function running(pids: number[]): number[] {
  return processes().flatMap(({ pid }) => (pids.includes(pid) ? [pid] : []));
}
