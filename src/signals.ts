import { setMaxListeners } from "node:events";

/** A timer that is set for longer fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Aborts with the first of those that are given. */
export function anyOf(...signals: (AbortSignal | undefined)[]): AbortSignal {
  return AbortSignal.any(signals.filter((signal) => signal !== undefined));
}

/** A controller that also aborts with its parent. */
export function controllerBelow(parent: AbortSignal): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  onAbort(parent, () => controller.abort(), controller.signal);
  return controller;
}

/** Calls `listener` once `signal` is aborted, unless `until` was first. */
export function onAbort(signal: AbortSignal, listener: () => void, until?: AbortSignal): void {
  if (signal.aborted) return listener();
  signal.addEventListener("abort", listener, { once: true });
  until?.addEventListener("abort", () => signal.removeEventListener("abort", listener), { once: true });
}

/** A promise with its `resolve`. */
export function latch(): { opened: Promise<void>; open: () => void } {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}

/** Stops waiting for `work` when the signal aborts. The work itself goes on. */
export function unlessAborted<Result>(
  work: Promise<Result>,
  signal?: AbortSignal,
  reason = (): Error => new Error("cancelled"),
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(reason());
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
