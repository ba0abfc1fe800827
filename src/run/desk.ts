import type { TargetResult } from "../results.ts";
import type { Database } from "../store/database.ts";
import type { Settings } from "../config/settings.ts";
import type { Bench } from "./trial.ts";

/** What the files of a run share. */
export interface Desk {
  db: Database;
  runId: number;
  settings: Settings;
  bench: Bench;
  notice(message: string): void;
  /** A target has been settled or left. */
  announce(target: TargetResult): void;
  /** Stops the run, which can then be resumed. */
  fail(error: unknown): void;
}
