import type { Source } from "../lean/protocol.ts";
import { Batch } from "./batch.ts";
import { Job } from "./job.ts";
import type { SearchOptions } from "./settings.ts";
import { searchTarget } from "./target.ts";
import type { Services, Task } from "./task.ts";

/** Works on all the tasks at once, until each is settled or has reached a limit, or until the signal aborts. */
export async function search(
  tasks: Task[],
  options: SearchOptions,
  services: Services,
): Promise<{ stopped: Batch["stopped"] }> {
  const batch = new Batch(options, services, tasks.length);
  const files = new Map<Source, Map<string, Job>>();
  const jobs = tasks.map((task, index) => {
    const neighbours = files.get(task.source) ?? new Map<string, Job>();
    const job = new Job(batch, task, neighbours, -index / tasks.length);
    files.set(task.source, neighbours.set(task.target.name, job));
    return job;
  });
  await batch.detach(Promise.all(jobs.map(finish)));
  batch.close();
  if (batch.failure) throw batch.failure.error;
  return { stopped: batch.stopped };
}

async function finish(job: Job): Promise<void> {
  const { batch, task } = job;
  // It had its cheap pass in an earlier run, so nobody waits for the judge on its account.
  if (task.foundBefore) job.letOthersOn();
  if (!(await batch.services.referee.start(task))) return job.reach("done");
  let reason: string | null = null;
  await batch.race(
    searchTarget(job).then((why) => (reason = why)),
    job.signal,
  );
  job.reach("done");
  if (batch.failure) return;
  job.save({ step: null });
  batch.services.referee.finish(task, batch.signal.aborted ? "The run was stopped." : reason);
}
