import type { Queue } from "bullmq";
import type { Environment } from "../lean/checker.ts";
import { type Task, type WorkerInfo, RELEASE } from "./messages.ts";

/** A worker, as one coordinator knows it. */
export class RemoteWorker {
  /** It has given a wrong verdict. */
  isFaulty = false;
  /** How many verdicts it has given. */
  checks = 0;
  /** The files that it has been sent. */
  readonly snapshots = new Set<string>();
  /** The files that it cannot check, and why. */
  readonly refusals = new Map<string, string>();
  /** Tasks sent and not yet answered. */
  load = 0;

  constructor(
    readonly id: string,
    readonly info: WorkerInfo,
    readonly queue: Queue<Task>,
  ) {}

  /** Why it gets no work on this file. */
  mismatch(environment: Environment, snapshotId: string): string | null {
    const { release, fingerprint, methods } = this.info;
    if (this.isFaulty) return "it gave a wrong answer";
    if (release !== RELEASE) return "it runs another release of prove";
    if (fingerprint !== environment.fingerprint) return difference(this.info, environment);
    const missing = environment.methods.filter((method) => !methods.includes(method));
    return missing.length > 0 ? `its checker lacks ${missing.join(", ")}` : (this.refusals.get(snapshotId) ?? null);
  }

  /** Higher is better: a free Lean first, then one that has the file warm, then the shorter wait. */
  score(snapshotId: string): number {
    const busy = this.load / this.info.jobs;
    return (busy < 1 ? 2 : 0) + (this.snapshots.has(snapshotId) ? 1 : 0) - busy;
  }
}

function difference(theirs: WorkerInfo, ours: Environment): string {
  if (theirs.version !== ours.version) return `it has Lean ${theirs.version}, not ${ours.version}`;
  const names = Object.keys({ ...ours.dependencies, ...theirs.dependencies });
  const name = names.find((other) => theirs.dependencies[other] !== ours.dependencies[other]);
  if (name === undefined) return `it has another build of Lean ${ours.version}`;
  const [there, here] = [theirs, ours].map(({ dependencies }) => dependencies[name]?.slice(0, 10) ?? "absent");
  return `the dependency ${name} is ${there} there and ${here} here`;
}
