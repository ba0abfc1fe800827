import type { Failure } from "../client/failure.ts";

/** What a run is waiting for, as a noun phrase, and since when. */
export interface Wait {
  what: string;
  since: Date;
}

/** Shorter trouble is not worth a line. */
const REPORTED_AFTER_MS = 3000;
const SILENCE_MS = 10_000;
/** Some servers are silent through every long call. */
const SILENCE_NOTICE_INTERVAL_MS = 10 * 60_000;
/** A wrong address looks like an outage, which is waited out however long it lasts. */
const NEVER_ANSWERED = " It has not answered yet, so check --base-url or --agent. Ctrl-C or --deadline ends the wait.";

/** Tells the user when one server fails, limits the rate or says nothing. */
export class ServerStatus {
  private failure: Wait | null = null;
  private silence: Wait | null = null;
  private hasAnswered = false;
  private callsInFlight = 0;
  private silenceTimer: NodeJS.Timeout | undefined;
  private silenceNoticeAt = -Infinity;
  private readonly silenceMs: number;

  constructor(
    private readonly name: string,
    stall: number | null,
    private readonly listener: { notify: (line: string) => void; onChange: () => void },
  ) {
    this.silenceMs = Math.min(SILENCE_MS, ((stall ?? Infinity) * 1000) / 2);
  }

  get wait(): Wait | null {
    return this.failure ?? this.silence;
  }

  failing({ kind, message }: Failure, sinceMs: number, delayMs: number): void {
    if (Date.now() + delayMs - sinceMs < REPORTED_AFTER_MS) return;
    const trouble = `${kind === "busy" ? "limits the rate" : "is failing"} (${message})`;
    const since = new Date(sinceMs);
    if (!this.failure) {
      const advice = kind === "busy" || this.hasAnswered ? "" : NEVER_ANSWERED;
      const wait = `Model calls have been waiting since ${clockTime(since)}, and go on by themselves.`;
      this.listener.notify(`${this.name} ${trouble}. ${wait}${advice}`);
    }
    this.failure = { what: `${this.name}, which ${trouble}`, since };
    this.listener.onChange();
  }

  answered(): void {
    this.hasAnswered = true;
    if (!this.failure) return;
    this.failure = null;
    this.listener.notify(`${this.name} answers again.`);
    this.listener.onChange();
  }

  /** The server counts as silent when none of the calls in flight hears from it. */
  async during<T>(call: () => Promise<T>): Promise<T> {
    if (this.callsInFlight++ === 0) this.heard();
    try {
      return await call();
    } finally {
      if (--this.callsInFlight === 0) this.endSilence();
    }
  }

  heard(): void {
    this.endSilence();
    const since = new Date();
    this.silenceTimer = setTimeout(() => this.beginSilence(since), this.silenceMs);
  }

  private beginSilence(since: Date): void {
    this.silence = { what: `${this.name}, which has accepted a call and sends nothing`, since };
    this.listener.onChange();
    if (Date.now() - this.silenceNoticeAt < SILENCE_NOTICE_INTERVAL_MS) return;
    this.silenceNoticeAt = Date.now();
    this.listener.notify(`Waiting since ${clockTime(since)} for ${this.silence.what}. The model may be reasoning.`);
  }

  private endSilence(): void {
    clearTimeout(this.silenceTimer);
    if (!this.silence) return;
    this.silence = null;
    this.listener.onChange();
  }
}

function clockTime(date: Date): string {
  return date.toTimeString().slice(0, "00:00:00".length);
}
