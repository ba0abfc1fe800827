import type { Source } from "../lean/protocol.ts";
import { Batch } from "./batch.ts";
import { Job } from "./job.ts";
import type { SearchOptions } from "../config/search.ts";
import { searchTarget } from "./target.ts";
import type { Services, Task } from "./task.ts";

/**
 * Works on all the tasks at once, until each is settled or has reached a limit, or until the signal aborts. A search
 * that a worker has misled starts again from the store, as after a kill, and then waits for every confirmation.
 */
export async function search(
  tasks: Task[],
  options: SearchOptions,
  services: Services,
  trusting = true,
): Promise<{ stopped: Batch["stopped"] }> {
  const batch = new Batch(options, services, tasks.length, trusting);
  const files = new Map<Source, Map<string, Job>>();
  const jobs = tasks.map((task, index) => {
    const neighbours = files.get(task.source) ?? new Map<string, Job>();
    const job = new Job(batch, task, neighbours, -index / tasks.length);
    files.set(task.source, neighbours.set(task.target.name, job));
    return job;
  });
  const unfinished = new Set(tasks);
  await batch.detach(Promise.all(jobs.map(async (job) => (await finish(job)) && unfinished.delete(job.task))));
  batch.close();
  if (batch.failure) throw batch.failure.error;
  if (!batch.misled) return { stopped: batch.stopped };
  // Their replies are then in the store, and are not bought again.
  await Promise.all(batch.calls);
  const { stopped } = await search([...unfinished], options, services, false);
  return { stopped: batch.stopped ?? stopped };
}

/** Whether the search of the target came to its end, and was not called off. */
async function finish(job: Job): Promise<boolean> {
  const { batch, task } = job;
  const { referee } = batch.services;
  // It had its cheap pass in an earlier run, so nobody waits for the judge on its account.
  if (task.foundBefore) job.letOthersOn();
  const searched = await referee.start(task);
  let reason: string | null = null;
  if (searched) {
    await batch.race(
      searchTarget(job).then((why) => (reason = why)),
      job.signal,
    );
  }
  job.reach("done");
  if (batch.failure) return false;
  if (searched) job.save({ step: null });
  if (batch.misled) return false;
  referee.finish(task, searched && batch.signal.aborted ? "The run was stopped." : reason);
  return true;
}
