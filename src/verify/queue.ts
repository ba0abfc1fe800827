import type { Finding } from "../lean/protocol.ts";
import { admit, type Copy, type Refusal } from "./admit.ts";

/** How long a finding waits for others of its file: this much, or twice the last judgement if that is longer. */
const GATHER_MS = 1500;

interface Entry {
  finding: Finding;
  resolve: (refusal: Refusal | null) => void;
}

/** One file's queue for the judge. A judgement costs far more than a check, so it takes all that is waiting. */
export class VerificationQueue {
  /** The file's targets whose search is not over. When all of them are waiting, there is nothing to gather. */
  readonly searching = new Set<string>();
  #waiting: Entry[] = [];
  #isStale = false;
  #judging: Promise<void> | null = null;
  #timer: NodeJS.Timeout | undefined;
  #gatherMs = GATHER_MS;

  constructor(
    /** The copy that the judge accepted last. */
    public standing: Copy,
    private readonly judge: (findings: Finding[]) => Promise<Copy>,
    /** Saves an accepted copy, and makes it the standing one. Gives the reason if it cannot. */
    private readonly accept: (copy: Copy) => Promise<string | null>,
    private readonly fail: (error: unknown) => void,
  ) {}

  leave(target: string): void {
    this.searching.delete(target);
    this.#schedule();
  }

  /** Null for each finding that was accepted. */
  submit(findings: Finding[]): Promise<(Refusal | null)[]> {
    const answers = findings.map(
      (finding) => new Promise<Refusal | null>((resolve) => this.#waiting.push({ finding, resolve })),
    );
    this.#schedule();
    return Promise.all(answers);
  }

  /** Judges the standing findings again, since what they rest on has changed. */
  refresh(): void {
    this.#isStale = true;
    this.#schedule();
  }

  /** Judges what is still waiting. */
  async flush(): Promise<void> {
    this.searching.clear();
    this.#schedule();
    while (this.#judging) await this.#judging;
  }

  #schedule(): void {
    if (this.#judging || (this.#waiting.length === 0 && !this.#isStale)) return;
    if (this.#waiting.length >= this.searching.size) this.#start();
    else this.#timer ??= setTimeout(() => this.#start(), this.#gatherMs);
  }

  #start(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const first = new Map(this.#waiting.toReversed().map((entry) => [entry.finding.target, entry]));
    const entries = this.#waiting.filter((entry) => first.get(entry.finding.target) === entry);
    this.#waiting = this.#waiting.filter((entry) => !entries.includes(entry));
    const start = performance.now();
    this.#judging = this.#judgeAll(entries).then(() => {
      this.#gatherMs = Math.max(GATHER_MS, 2 * (performance.now() - start));
      this.#judging = null;
      this.#schedule();
    });
  }

  async #judgeAll(entries: Entry[]): Promise<void> {
    const refusals = new Map<Finding, Refusal>();
    const known = new Set(this.standing.findings.map((finding) => JSON.stringify(finding)));
    const candidates = entries.map(({ finding }) => finding).filter((finding) => !known.has(JSON.stringify(finding)));
    const refuseAll = (reason: string): void => {
      for (const finding of candidates) refusals.set(finding, { kind: "no-verdict", reason });
    };
    const isStale = this.#isStale;
    this.#isStale = false;
    try {
      let copy = await admit(this.standing, candidates, this.judge, refusals);
      if (isStale && copy === this.standing) copy = await admit(copy, copy.findings, this.judge, new Map());
      const obstacle = copy !== this.standing && (await this.accept(copy));
      if (obstacle) refuseAll(obstacle);
    } catch (error) {
      refuseAll("The run was stopped.");
      this.fail(error);
    }
    for (const { finding, resolve } of entries) resolve(refusals.get(finding) ?? null);
  }
}
