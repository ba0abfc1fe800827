/** A target's own working time: the time during which Lean or a model was busy with it, overlaps counted once. */
export class Clock {
  private readonly spans: { start: number; end: number }[] = [];

  constructor(public seconds: number) {}

  /** Counts work that took `seconds` and ended at `end`, which is no earlier than the last end. */
  count(seconds: number, end: number): void {
    let start = end - seconds;
    for (let last = this.spans.at(-1); last && last.end >= start; last = this.spans.at(-1)) {
      this.seconds -= last.end - last.start;
      start = Math.min(start, last.start);
      this.spans.pop();
    }
    this.spans.push({ start, end });
    this.seconds += end - start;
  }
}

const GRACE_SECONDS = { least: 30, most: 1800 };

/** How long a call that is in flight at a time limit may still take. It is paid for, so it is cut off only if it hangs. */
export function graceAfter(limitSeconds: number): number {
  return Math.min(Math.max(limitSeconds, GRACE_SECONDS.least), GRACE_SECONDS.most);
}
