/** One plan for the memory of all Lean processes. Mapped imports are shared, and no part of it. */
import { availableParallelism, totalmem } from "node:os";
import { usageOf } from "./usage.ts";

export const GIGABYTE = 2 ** 30;

/** What a worker with Mathlib is given. */
export const WORKER_BYTES = 2 * GIGABYTE;
/** A worker and its share of the judges. */
const JOB_BYTES = 3 * GIGABYTE;
const JUDGE_BYTES = { least: 4 * GIGABYTE, most: 16 * GIGABYTE };

/** The allowance of one kind of process. */
export interface Allowance {
  /** How many work at a time. */
  busy: number;
  /** How many more may rest with other imports loaded, while memory is plentiful. */
  parked: number;
  /** What one request may take. */
  bytes: number;
  /** How many files one keeps elaborated. */
  files: number;
  /** What files may add to one before it is replaced, even while memory is plentiful. */
  growth: number;
}

/** Loading a file again is slow, and a run comes back to its files. */
const RETURNING = { files: 128, growth: Infinity };

/** For a listing. Lean seldom gives back what a heavy file took, so its worker is replaced. */
export const READING_ONCE = { parked: 0, files: 1, growth: GIGABYTE / 4 };

/** Within a container's limit, if there is one. macOS counts its file cache as used, so half is assumed there. */
export function freeMemory(): number {
  return process.platform === "linux" ? process.availableMemory() : totalmem() / 2;
}

export function defaultJobs(cores = availableParallelism(), free = freeMemory()): number {
  return clamp(Math.floor(free / JOB_BYTES), 1, cores);
}

/** The judges share what the workers leave. */
export function planMemory(jobs: number, free = freeMemory()): { workers: Allowance; judges: Allowance } {
  const left = free - jobs * WORKER_BYTES;
  const judges = clamp(Math.floor(left / JUDGE_BYTES.least), 1, jobs);
  return {
    workers: { ...RETURNING, busy: jobs, parked: 4, bytes: clamp(free / jobs / 2, GIGABYTE, 4 * GIGABYTE) },
    judges: { ...RETURNING, busy: judges, parked: 2, bytes: clamp(left / judges, JUDGE_BYTES.least, JUDGE_BYTES.most) },
  };
}

export function memoryOf(pid: number): number {
  return usageOf(pid).bytes;
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}
