/** Whose long pass of automation comes next. Every target has its short pass first, which proves far more in a minute. */
import { closenessOf } from "./stages/automation.ts";
import type { TargetSearch } from "./target/state.ts";
import { givesWay, type Work } from "./work.ts";

/** After so many interruptions, a goal's long pass is left until somebody waits for it. */
const MOST_INTERRUPTIONS = 3;

export class LongPasses {
  readonly #waiting = new Map<TargetSearch, Work[]>();
  readonly #begun = new WeakSet<TargetSearch>();
  readonly #interruptions = new WeakMap<object, number>();
  /** The file of the last one that was started. */
  #file = "";

  /** Keeps the long passes among a target's due work that must wait for their turn, and gives the rest. */
  sift(target: TargetSearch, due: Work[]): Work[] {
    const isUnderWay = this.#begun.has(target) || target.spent.calls > 0;
    const waiting = due.filter((work) => work.isLong && (givesWay(work) || !isUnderWay));
    if (waiting.length > 0) this.#waiting.set(target, waiting);
    else this.#waiting.delete(target);
    return due.filter((work) => !waiting.includes(work));
  }

  /**
   * The closest goal decides which file is next. A file's targets then go from the top, so that it is loaded once and
   * each can cite those above it. One that would give way is taken only if Lean has a worker to spare.
   */
  take(hasSpareWorker: boolean): Work | undefined {
    const mayStart = (work: Work): boolean =>
      !givesWay(work) || (hasSpareWorker && (this.#interruptions.get(work.subject) ?? 0) < MOST_INTERRUPTIONS);
    const ready = [...this.#waiting.values()].flat().filter(mayStart);
    const inFile = (): Work[] => ready.filter(({ target }) => target.task.location === this.#file);
    if (ready.length === 0) return undefined;
    if (inFile().length === 0) this.#file = highest(ready, ({ local }) => closenessOf(local!)).target.task.location;
    const work = highest(inFile(), ({ target }) => -target.task.target.line);
    this.#begun.add(work.target);
    this.#waiting.delete(work.target);
    return work;
  }

  countInterruption({ subject }: Work): void {
    this.#interruptions.set(subject, (this.#interruptions.get(subject) ?? 0) + 1);
  }

  forget(target: TargetSearch): void {
    this.#waiting.delete(target);
  }
}

/** The first among equals. */
function highest(all: Work[], scoreOf: (work: Work) => number): Work {
  return all.reduce((best, work) => (scoreOf(work) > scoreOf(best) ? work : best));
}
