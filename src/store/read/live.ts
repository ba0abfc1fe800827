/** A condition on `runs`. A run writes every two seconds, so one that has long been silent was killed. */
export const RUNNING = "(runs.stopped IS NULL AND julianday('now') - julianday(runs.updated_at) < 20.0 / 86400)";

/** A condition on `targets`. The search gives a target a status or a reason when it has finished with it. */
export const UNFINISHED = "(targets.step IS NOT NULL OR targets.status = 'open' AND targets.reason IS NULL)";
