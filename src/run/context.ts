import type { Settings } from "../config/settings.ts";
import type { Judge } from "../lean/checker.ts";
import type { Progress } from "../results.ts";
import type { Database } from "../store/database.ts";
import type { Loader } from "./load.ts";

/** What the files of a run share. */
export interface RunContext {
  db: Database;
  runId: number;
  settings: Settings;
  lean: Loader & Judge;
  /** An interrupt or a failure. The deadline is not among them: what was found by then is still judged. */
  signal: AbortSignal;
  /** Follows `signal`. After an interrupt the judge has a moment more, for the proofs that it is about to confirm. */
  judgeSignal: AbortSignal;
  /** Follows `signal`, and aborts at the deadline too. */
  tidySignal: AbortSignal;
  emit: (progress: Progress) => void;
  /** Stops the run, which can then be resumed. */
  fail: (error: unknown) => void;
}
