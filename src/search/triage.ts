/** The same complaint this many times is no bad luck, and repairs will not mend it. */
const RUT = 3;

/** Decides after each failure whether an episode goes on. */
export class Triage {
  turns = 0;
  /** Added to the goal's difficulty. A reply that was cut off needs more room. */
  strain = 0;
  private readonly complaints = new Map<string, number>();
  private repeats = 0;
  private fewestErrors = Infinity;
  private limit: number;

  /** An `elastic` episode gets up to twice its turns, for as long as each ends with fewer errors than any before. */
  constructor(
    private readonly allowed: number,
    private readonly elastic: boolean,
  ) {
    this.limit = allowed;
  }

  get nearsEnd(): boolean {
    return this.turns + 1 >= this.limit || this.repeats + 1 >= RUT;
  }

  goesOn(complaint: string, errors: number, truncated: boolean): boolean {
    this.turns++;
    this.repeats = (this.complaints.get(complaint) ?? 0) + 1;
    this.complaints.set(complaint, this.repeats);
    if (truncated) this.strain += 0.35;
    if (errors > 0 && errors < this.fewestErrors) {
      const closing = this.elastic && this.fewestErrors < Infinity;
      if (closing) this.limit = Math.min(2 * this.allowed, Math.max(this.limit, this.turns + 2));
      this.fewestErrors = errors;
    }
    return this.turns < this.limit && this.repeats < RUT;
  }
}
