/** A model's JavaScript, run in QuickJS compiled to WebAssembly. It is given a way to print, and nothing else. */
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import PQueue from "p-queue";
import type { Job } from "./compute-thread.js";

export const COMPUTE_LIMITS = { seconds: 20, megabytes: 256, characters: 6000 };
/** The engine looks at the clock between steps, and one step on a vast number or string can outlast any limit. */
const GRACE_MS = 2000;

const queue = new PQueue({ concurrency: Math.ceil(availableParallelism() / 2) });

/** What the program prints, and then why it stopped if it did not finish. */
export function compute(code: string, signal?: AbortSignal, limits = COMPUTE_LIMITS): Promise<string> {
  return queue.add(() => runInThread({ code, ...limits }, signal), { signal });
}

async function runInThread(job: Job, signal?: AbortSignal): Promise<string> {
  const thread = new Worker(new URL("compute-thread.js", import.meta.url), { workerData: job, env: {}, execArgv: [] });
  const lines: string[] = [];
  const stop = (reason: string): void => {
    lines.push(reason);
    void thread.terminate();
  };
  const timer = setTimeout(stop, job.seconds * 1000 + GRACE_MS, `It was stopped after ${job.seconds} seconds.`);
  thread.on("message", (line: string) => lines.push(line));
  try {
    await once(thread, "exit", { signal });
  } catch (error) {
    signal?.throwIfAborted();
    lines.push(`The engine failed: ${String(error)}`);
  } finally {
    clearTimeout(timer);
    await thread.terminate();
  }
  return lines.join("\n") || "It printed nothing. Use console.log.";
}
