/** A clock for time limits. It stands still while the machine sleeps or the process is stopped. */

const TICK_MS = 1000;
/** A tick that comes this late was not just kept waiting by a busy machine. */
const LATE_MS = 3000;

let lastSeen = performance.now();
let sleptMs = 0;
setInterval(awakeMs, TICK_MS).unref();

export function awakeMs(): number {
  const now = performance.now();
  if (now - lastSeen > LATE_MS) sleptMs += now - lastSeen - TICK_MS;
  lastSeen = now;
  return now - sleptMs;
}

/** Calls `listener` after so long on that clock. Gives the way to call it off. */
export function afterAwake(ms: number, listener: () => void): () => void {
  const end = awakeMs() + ms;
  const look = (): void => {
    const left = end - awakeMs();
    if (left > TICK_MS) timer = setTimeout(look, left);
    else listener();
  };
  let timer = setTimeout(look, ms);
  return () => clearTimeout(timer);
}

/** Calls `listener` after a silence that lasts too long, and after `mostMs` in any case. */
export class SilenceTimer {
  readonly #deadline: number;
  #stop = (): void => {};

  constructor(
    private readonly allowedSeconds: () => number,
    mostMs: number,
    private readonly listener: () => void,
  ) {
    this.#deadline = awakeMs() + mostMs;
    this.restart();
  }

  restart(): void {
    this.#stop();
    this.#stop = afterAwake(Math.min(this.allowedSeconds() * 1000, this.#deadline - awakeMs()), this.listener);
  }

  stop(): void {
    this.#stop();
  }
}
