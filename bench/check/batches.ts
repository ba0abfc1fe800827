import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { execa } from "execa";
import type { Result } from "../../src/results.ts";
import { descendantsOf } from "../../test/support/processes.ts";

const PROGRAM = fileURLToPath(new URL("../../prove", import.meta.url));
const SAMPLE_MS = 100;

export interface Batch {
  result: Result;
  workers: number;
  judges: number;
  /** Of all CPU time, the part that the TypeScript process took. */
  typescriptShare: number;
}

/** Writes files of easy theorems, all different, and returns their names. */
export function writeEasyFiles(folder: string, files: number, targets: number, offset: number): string[] {
  return Array.from({ length: files }, (_, file) => {
    const theorems = Array.from({ length: targets }, (_, target) => {
      const n = offset + file * targets + target;
      return `theorem easy_${n} (a b : Nat) (h : a < b) : 2 * a + ${n} < 2 * b + ${n} := by\n  sorry\n`;
    });
    writeFileSync(join(folder, `Easy${offset + file}.lean`), theorems.join("\n"));
    return `Easy${offset + file}.lean`;
  });
}

/** Runs the real command, and watches its processes through /proc. A process's last moments go uncounted. */
export async function runBatch(folder: string, args: string[]): Promise<Batch> {
  const command = execa(PROGRAM, [...args, "--jobs", "2", "--json"], { cwd: folder, env: { PROVE_MODEL: "" } });
  const pid = command.pid ?? 0;
  const ticks = new Map<number, number>();
  const drivers = new Map<number, string>();
  while (command.exitCode === null && command.signalCode === null) {
    for (const { pid: child, argv } of [{ pid, argv: [] }, ...descendantsOf(pid)]) {
      ticks.set(child, Math.max(ticks.get(child) ?? 0, ticksOf(child)));
      if (argv[0]?.endsWith("lean")) drivers.set(child, argv.at(-1) ?? "");
    }
    await setTimeout(SAMPLE_MS);
  }
  const count = (driver: string): number => [...drivers.values()].filter((path) => path.endsWith(driver)).length;
  return {
    result: JSON.parse((await command).stdout) as Result,
    workers: count("Server.lean"),
    judges: count("Judge.lean"),
    typescriptShare: (ticks.get(pid) ?? 0) / [...ticks.values()].reduce((sum, value) => sum + value),
  };
}

/** Copies the stored attempts, each with a digest of its own, until there are `count`. */
export function multiplyAttempts(folder: string, count: number): void {
  const db = new Sqlite(join(folder, "runs/prove.db"));
  const columns = "run_id, target_id, goal_key, role, step, text, seconds, created_at";
  const copy = db.prepare(`INSERT INTO attempts (${columns}, verdict, digest)
    SELECT ${columns}, 'rejected', hex(randomblob(16)) FROM attempts LIMIT max(0, ? - (SELECT count(*) FROM attempts))`);
  while (copy.run(count).changes > 0);
  db.close();
}

function ticksOf(pid: number): number {
  try {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ").slice(11, 13) ?? [];
    return Number(user) + Number(system);
  } catch {
    return 0;
  }
}
