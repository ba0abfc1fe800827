import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Job, Worker } from "bullmq";
import { messageOf } from "../errors.ts";
import type { Checker } from "../lean/checker.ts";
import { findProject } from "../lean/project/project.ts";
import type { Methods, Source } from "../lean/protocol.ts";
import {
  cancelChannel,
  HEARTBEAT_MS,
  type Task,
  PREFIX,
  type WorkerInfo,
  infoKey,
  RELEASE,
  type Reply,
  WORKER_IDS,
  SILENCE_MS,
} from "./messages.ts";
import { unpack } from "./file-snapshot.ts";
import { connect, ignore, queueOf, shownAddress, subscribe } from "./redis.ts";

export interface WorkerOptions {
  url: string;
  lean: Checker & { jobs: number };
  /** In a copy of the Lake project, or in none. */
  folder: string;
  signal: AbortSignal;
  notify: (line: string) => void;
}

/** Jobs go straight on to the pool, which orders them by priority and by what it has loaded. */
const JOBS_TAKEN = 1024;
const SHUTDOWN_MS = 3000;

/** Serves checks until the signal. What it has not finished by then goes back to the coordinators. */
export async function serveChecks({ url, lean, folder, signal, notify }: WorkerOptions): Promise<void> {
  const id = `${hostname().replaceAll(/[^\w.-]/g, "")}-${randomBytes(4).toString("hex")}`;
  const root = findProject(folder);
  const sources = new Map<string, Promise<Source>>();

  async function perform(task: Task, cancelled?: AbortSignal): Promise<Reply> {
    const { method, params, snapshot, snapshotId, seconds, priority } = task;
    if (snapshot && !sources.has(snapshotId)) sources.set(snapshotId, unpack(snapshot, root, lean));
    try {
      const source = await sources.get(snapshotId);
      if (!source) return { kind: "lost" };
      const options = { seconds, priority, signal: cancelled };
      const outcome = await lean.request(method as keyof Methods, { ...params, source }, options);
      if (outcome.ok) return { kind: "done", outcome };
      const { cause } = outcome;
      return cause === "cancelled" ? { kind: "lost" } : { kind: "done", outcome: { ...outcome, cause } };
    } catch (error) {
      sources.delete(snapshotId);
      return { kind: "unable", reason: messageOf(error) };
    }
  }

  const redis = await connect(url);
  const work = async ({ id: job, data }: Job<Task>, _?: string, cancelled?: AbortSignal): Promise<void> => {
    const reply = await perform(data, cancelled);
    await redis.publish(data.replyTo, JSON.stringify({ job, reply }));
  };
  const queue = queueOf(id, redis);
  const options = { connection: redis, prefix: PREFIX, concurrency: JOBS_TAKEN, runRetryDelay: HEARTBEAT_MS };
  const worker = new Worker(id, work, { ...options, skipVersionCheck: true }).on("error", ignore);
  const cancellations = await subscribe(url, cancelChannel(id), (job) => worker.cancelJob(job));
  let heartbeat: NodeJS.Timeout | undefined;
  try {
    const { checker: _, ...environment } = await lean.environment({
      path: join(root ?? folder, "Worker.lean"),
      text: "",
    });
    const info = JSON.stringify({ ...environment, release: RELEASE, jobs: lean.jobs } satisfies WorkerInfo);
    const beat = (): Promise<unknown> =>
      redis.multi().set(infoKey(id), info, "PX", SILENCE_MS).sadd(WORKER_IDS, id).exec();
    await beat();
    heartbeat = setInterval(() => redis.status === "ready" && void beat().catch(ignore), HEARTBEAT_MS);
    notify(
      `Worker ${id} is ready at ${shownAddress(url)}: Lean ${environment.version}, --jobs ${lean.jobs}, ${root ?? "no Lake project"}.`,
    );
    if (!signal.aborted) await once(signal, "abort");
  } finally {
    clearInterval(heartbeat);
    worker.cancelAllJobs();
    const leave = async (): Promise<void> => {
      await redis.multi().del(infoKey(id)).srem(WORKER_IDS, id).exec();
      await worker.close(true);
      await queue.obliterate({ force: true });
    };
    // Commands wait for a server that is away, however long that takes. The coordinators clear up in that case.
    if (redis.status === "ready") await Promise.race([leave().catch(ignore), sleep(SHUTDOWN_MS, null, { ref: false })]);
    worker.close(true).catch(ignore);
    redis.disconnect();
    cancellations.disconnect();
  }
}
