import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { findSandbox } from "../../src/lean/sandbox.ts";
import type { Result } from "../../src/results.ts";
import { median } from "../check/latency.ts";
import { type Problems, shortestFirst } from "./project.ts";

/** Seconds. `cpu` is NaN where it cannot be had. */
export interface Time {
  wall: number;
  cpu: number;
}

const PROGRAM = fileURLToPath(new URL("../../prove", import.meta.url));
const TICKS_A_SECOND = 100;
/** Linux adds up the time of the children that a process has waited for. Those in a sandbox are not among them. */
const hasCpuTime = process.platform === "linux" && !(await findSandbox()).active;
const units = new Map<string, Promise<Time>>();

/** `work` must wait for the processes that it starts. This program's own CPU time is left out. */
export async function timed<Value>(work: () => Promise<Value>): Promise<Time & { value: Value }> {
  const [started, before] = [performance.now(), childSeconds()];
  const value = await work();
  return { value, wall: (performance.now() - started) / 1000, cpu: childSeconds() - before };
}

/** One cold `lake env lean`: the median over three short files that elaborate, after one that fills the disk cache. */
export function unitOf(problems: Problems): Promise<Time> {
  const { root, lake } = problems;
  const measure = async (): Promise<Time> => {
    const times: Time[] = [];
    for (const file of shortestFirst(problems)) {
      const time = await timed(() => execa(lake, ["env", "lean", file], { cwd: root, reject: false }));
      if (time.value.exitCode === 0 && times.push(time) === 4) break;
    }
    if (times.length < 2) throw new Error(`The files in ${root} do not elaborate. Is the project built?`);
    const counted = times.slice(1);
    const unit = { wall: median(counted.map(({ wall }) => wall)), cpu: median(counted.map(({ cpu }) => cpu)) };
    console.error(`One unit in ${root}: ${both(unit, "s")}`);
    return unit;
  };
  units.set(root, units.get(root) ?? measure());
  return units.get(root) as Promise<Time>;
}

export function inUnits(time: Time, unit: Time, count = 1): string {
  return both({ wall: time.wall / unit.wall / count, cpu: time.cpu / unit.cpu / count }, "units");
}

/** Starts the real command in `folder`, with no model but one that `args` names. */
export function startProve(folder: string, args: string[]) {
  const env = { PROVE_MODEL: "", OPENAI_API_KEY: "", OPENAI_BASE_URL: "" };
  return execa(PROGRAM, args, { cwd: folder, env, reject: false });
}

/** Runs it to its end, with the store and the solved copies in `folder`. */
export async function prove(folder: string, args: string[], db = join(folder, "prove.db")): Promise<Result> {
  const places = ["--db", db, "--out", join(folder, "solved")];
  const { stdout, stderr } = await startProve(folder, [...args, ...places, "--json"]);
  if (stdout === "") throw new Error(`prove gave no result: ${stderr}`);
  return JSON.parse(stdout) as Result;
}

function both({ wall, cpu }: Time, unit: string): string {
  return `${wall.toPrecision(3)} ${unit}${Number.isNaN(cpu) ? "" : ` (CPU ${cpu.toPrecision(3)})`}`;
}

function childSeconds(): number {
  if (!hasCpuTime) return NaN;
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1)?.split(" ").slice(13, 15) ?? [];
  return (Number(user) + Number(system)) / TICKS_A_SECOND;
}
