/** A file in `--out`. We write it, but the user may edit it, and other runs write it too. */
import * as fs from "node:fs";
import { dirname, join, parse } from "node:path";
import { digestOf } from "../digest.ts";
import { shown } from "./disk.ts";
import { explainFaults, writeAtomically } from "./write.ts";

/** The input that a text was made from. */
export interface Origin {
  /** Of the input with all that it depends on. */
  digest: string;
  /** When it was read, by `Date.now`. */
  readAt: number;
}

/** The store's record of one copy. */
export interface Ledger {
  /** `text` is a digest of what is about to be written, or null for a removal. */
  record(text: string | null, origin: Origin): void;
  /** Oldest first. */
  entries(): (Origin & { text: string | null })[];
}

export function digestOfBytes(bytes: Buffer): string {
  return digestOf(bytes.toString("latin1"));
}

export class CopyFile {
  /** Where the last write went: `home`, or a place beside it. */
  path: string;
  #written: Buffer | null = null;
  #othersWrites: number;

  constructor(
    private readonly home: string,
    private readonly origin: Origin,
    private readonly ledger: Ledger,
    private readonly notice: (message: string) => void,
  ) {
    this.path = home;
    this.#othersWrites = this.#countOthersWrites();
  }

  /** Replaces only what a run wrote from this input or an older one. */
  write(bytes: Buffer): void {
    const text = digestOfBytes(bytes);
    const found = this.#found();
    const replaceable = this.#textsFrom((origin) => !this.#isNewer(origin));
    const isOutdated = this.#isOutdated();
    const isFree = (place: string): boolean => {
      if (place === this.home && isOutdated) return false;
      const held = found.get(place);
      return held === undefined || held === text || replaceable.has(held);
    };
    let number = 0;
    while (!isFree(this.#place(number))) number++;
    const path = this.#place(number);

    // Recorded first, so that a kill never leaves our text looking like an edit.
    this.ledger.record(text, this.origin);
    writeAtomically(path, bytes);
    for (const [other, held] of found) {
      if (other !== path && !isOutdated && replaceable.has(held)) remove(other);
    }
    if (path !== this.path && path !== this.home) {
      const obstacle = isOutdated ? "belongs to a newer input" : "was edited, or written with another store";
      this.notice(`${shown(this.home)} ${obstacle}. It is left alone, and the new text goes to ${shown(path)}.`);
    }
    this.path = path;
    this.#written = bytes;
  }

  /** Writes the copy again if it has been deleted, unless another run has had the last word on it. */
  restore(): void {
    if (!this.#written || fs.existsSync(this.path) || !this.hasLastWord()) return;
    const deleted = this.path;
    this.write(this.#written);
    this.notice(`Warning: ${shown(deleted)} was deleted during the run. It has been written again.`);
  }

  /** Removes what runs wrote from an earlier input. */
  removeStale(): void {
    if (this.#isOutdated()) return;
    const current = this.#textsFrom(({ digest }) => digest === this.origin.digest);
    const earlier = this.#textsFrom(({ digest }) => digest !== this.origin.digest);
    if (earlier.size === 0) return;
    for (const [place, held] of this.#found()) {
      if (current.has(held) || !earlier.has(held)) continue;
      this.ledger.record(null, this.origin);
      remove(place);
      this.notice(`${shown(place)} was made before its input changed, and has been removed.`);
    }
  }

  /** Whether the copy was last written with our text, and our input is the newest that it has had. */
  hasLastWord(): boolean {
    if (!this.#written || this.#isOutdated()) return false;
    return this.ledger.entries().at(-1)?.text === digestOfBytes(this.#written);
  }

  /** Whether a run that read a changed input, later than we read ours, has written or removed the copy. */
  #isOutdated(): boolean {
    return this.ledger.entries().some((entry) => this.#isNewer(entry));
  }

  /** Whether another run has written the copy since this was last asked. */
  hasNews(): boolean {
    const before = this.#othersWrites;
    this.#othersWrites = this.#countOthersWrites();
    return this.#othersWrites > before;
  }

  #countOthersWrites(): number {
    return this.ledger.entries().filter(({ readAt }) => readAt !== this.origin.readAt).length;
  }

  /** A time that is still to come is from a clock that has since been put back. */
  #isNewer({ digest, readAt }: Origin): boolean {
    return digest !== this.origin.digest && readAt > this.origin.readAt && readAt <= Date.now();
  }

  #textsFrom(wanted: (origin: Origin) => boolean): Set<string | null> {
    const entries = this.ledger.entries().filter(wanted);
    return new Set(entries.map(({ text }) => text));
  }

  /** `a.lean`, then `a.alt1.lean`, `a.alt2.lean` and so on. */
  #place(number: number): string {
    const { dir, name, ext } = parse(this.home);
    return number === 0 ? this.home : join(dir, `${name}.alt${number}${ext}`);
  }

  /** The digest of the text in each place that is taken. */
  #found(): Map<string, string> {
    const folder = dirname(this.home);
    return explainFaults(this.home, () => {
      const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
      const numbers = names.flatMap((name) => /\.alt(\d+)\.\w+$/.exec(name)?.[1] ?? []).map(Number);
      const places = [...new Set([0, ...numbers])].map((number) => this.#place(number)).filter(fs.existsSync);
      return new Map(places.map((place) => [place, digestOfBytes(fs.readFileSync(place))]));
    });
  }
}

function remove(path: string): void {
  explainFaults(path, () => fs.rmSync(path, { force: true }));
}
