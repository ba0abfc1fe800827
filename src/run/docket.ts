import type { Finding, Verdict } from "../lean/protocol.ts";
import { admit, type Trial } from "./admit.ts";

/** How long a finding waits for others of its file: this much, or twice the last sitting if that is longer. */
const GATHER_MS = 1500;

interface Case {
  finding: Finding;
  decide: (verdict: Verdict) => void;
}

export interface Clerk {
  /** The copy that the judge accepted last. */
  readonly standing: Trial;
  tryOut(findings: Finding[]): Promise<Trial>;
  record(trial: Trial): void;
  /** Nothing more can be judged or recorded. */
  fail(error: unknown): void;
}

/** One file's queue for the judge. A sitting costs seconds, or minutes with Mathlib, so it takes all that is waiting. */
export class Docket {
  /** The file's targets whose search is not over. When all of them are waiting, there is nothing to gather. */
  readonly #searching = new Set<string>();
  readonly #clerk: Clerk;
  #waiting: Case[] = [];
  #sitting: Promise<void> | null = null;
  #timer: NodeJS.Timeout | undefined;
  #gatherMs = GATHER_MS;

  constructor(clerk: Clerk) {
    this.#clerk = clerk;
  }

  enter(target: string): void {
    this.#searching.add(target);
  }

  leave(target: string): void {
    this.#searching.delete(target);
    this.#schedule();
  }

  /** The verdicts come in the order of the findings. One that was not admitted is `open`, with the reason. */
  submit(findings: Finding[]): Promise<Verdict[]> {
    const verdicts = findings.map(
      (finding) => new Promise<Verdict>((decide) => this.#waiting.push({ finding, decide })),
    );
    this.#schedule();
    return Promise.all(verdicts);
  }

  /** Hears what is still waiting. */
  async close(): Promise<void> {
    this.#searching.clear();
    this.#schedule();
    while (this.#sitting) await this.#sitting;
  }

  #schedule(): void {
    if (this.#sitting || this.#waiting.length === 0) return;
    if (this.#waiting.length >= this.#searching.size) this.#sit();
    else this.#timer ??= setTimeout(() => this.#sit(), this.#gatherMs);
  }

  #sit(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const cases = new Map(this.#waiting.toReversed().map((item) => [item.finding.target, item]));
    const heard = this.#waiting.filter((item) => cases.get(item.finding.target) === item);
    this.#waiting = this.#waiting.filter((item) => cases.get(item.finding.target) !== item);
    const start = performance.now();
    this.#sitting = this.#hear(heard).then(() => {
      this.#gatherMs = Math.max(GATHER_MS, 2 * (performance.now() - start));
      this.#sitting = null;
      this.#schedule();
    });
  }

  async #hear(cases: Case[]): Promise<void> {
    const refusals = new Map<Finding, string>();
    const known = new Set(this.#clerk.standing.findings.map((finding) => JSON.stringify(finding)));
    const candidates = cases.map(({ finding }) => finding).filter((finding) => !known.has(JSON.stringify(finding)));
    try {
      const trial = await admit(this.#clerk.standing, candidates, {
        tryOut: (findings) => this.#clerk.tryOut(findings),
        reject: (finding, reason) => refusals.set(finding, reason),
      });
      if (trial !== this.#clerk.standing) this.#clerk.record(trial);
    } catch (error) {
      this.#clerk.fail(error);
    }
    for (const { finding, decide } of cases) {
      const { target } = finding;
      const verdict = refusals.has(finding) ? undefined : this.#clerk.standing.verdicts.get(target);
      const reason = refusals.get(finding) ?? "The run was stopped.";
      decide(verdict ?? { target, status: "open", reason, axioms: [], assumes: [], answer: null });
    }
  }
}
