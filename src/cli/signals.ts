import { note } from "./terminal.ts";

export const INTERRUPTED = 130;
const GRACE_MS = 4500;

/** Aborts on Ctrl-C or SIGTERM. A second one, or a stop that drags on, ends the process: the store has lost nothing. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => {
    if (controller.signal.aborted) process.exit(INTERRUPTED);
    controller.abort();
    setTimeout(() => {
      note("Interrupted. The same command resumes the run.");
      process.exit(INTERRUPTED);
    }, GRACE_MS).unref();
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  // A night's run outlives the terminal that it was started from.
  process.on("SIGHUP", () => {});
  return controller.signal;
}
