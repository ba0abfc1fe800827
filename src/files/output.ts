import * as fs from "node:fs";
import { dirname, join, parse, relative, resolve } from "node:path";
import type { Settings } from "../config/settings.ts";
import { UsageError } from "../errors.ts";
import { realPath } from "../real-path.ts";
import type { CopyFile } from "./copy.ts";
import { shown, within } from "./disk.ts";
import type { Input } from "./input.ts";
import { clearDrafts, explainFaults, holds, probe, rewrite } from "./write.ts";

type Layout = Pick<Settings, "root" | "out">;

const CHANGED = "changed during the run";

/** A copy keeps its input's whole path, so that no two inputs share one. */
export function copyPath(path: string, { root, out }: Layout): string {
  return join(out, within(root, path) ?? join("_outside", relative(parse(path).root, path)));
}

/** Finds out before anything is spent that the proofs will have somewhere to go, and clears up after killed runs. */
export function checkDestinations(paths: string[], settings: Settings): void {
  const inputs = new Set(paths.map(realPath));
  const checked = new Set<string>();
  for (const path of paths) {
    const copy = copyPath(resolve(path), settings);
    if (!settings.inPlace && inputs.has(realPath(copy)))
      throw new UsageError(`The solved copy would replace the input ${shown(copy)}. Use --in-place or another --out.`);
    const destination = settings.inPlace && !isProtected(path) ? realPath(path) : copy;
    // An input that changes during the run has its proofs written to the copy after all.
    for (const file of fs.existsSync(dirname(copy)) ? [destination, copy] : [destination]) {
      const folder = nearestFolder(file);
      if (checked.has(folder)) continue;
      checked.add(folder);
      explainFaults(file, () => {
        clearDrafts(folder);
        if (file === destination) probe(folder);
      });
    }
  }
}

function nearestFolder(path: string): string {
  return fs.existsSync(dirname(path)) ? dirname(path) : nearestFolder(dirname(path));
}

/** The system lets root write any file, so the mode is asked too. */
function isProtected(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return (fs.statSync(path).mode & 0o222) === 0;
  } catch {
    return true;
  }
}

/** Where one file's proofs are written, each time that there are more. */
export class Output {
  /** What the input holds, as far as we know. */
  #inputBytes: Buffer;

  constructor(
    private readonly input: Input,
    readonly copy: CopyFile,
    private inPlace: boolean,
    private readonly notice: (message: string) => void,
  ) {
    this.#inputBytes = input.bytes;
  }

  get path(): string {
    return this.inPlace ? this.input.source.path : this.copy.path;
  }

  write(bytes: Buffer): void {
    if (!this.inPlace) return this.copy.write(bytes);
    const obstacle = this.#writeInPlace(bytes);
    if (!obstacle) return;
    this.spareInput(obstacle);
    this.copy.write(bytes);
  }

  /** From now on the proofs go to a solved copy, also under `--in-place`. */
  spareInput(obstacle: string): void {
    if (!this.inPlace) return;
    this.inPlace = false;
    this.notice(`${shown(this.input.source.path)} ${obstacle}, so its proofs go to ${shown(this.path)}.`);
  }

  /** Goes on from the output of a file that has been loaded again. One that someone is editing is left to them. */
  follow(earlier: Output): void {
    this.inPlace = earlier.inPlace;
    if (earlier.input.bytes === this.input.bytes) this.#inputBytes = earlier.#inputBytes;
    else this.spareInput(CHANGED);
  }

  /** Whether the input is still as it was read, or as we left it. One that is gone has no newer text. */
  isInputIntact(): boolean {
    const { path } = this.input.source;
    return !fs.existsSync(path) || holds(path, this.#inputBytes);
  }

  get hasChangedInput(): boolean {
    return !this.#inputBytes.equals(this.input.bytes);
  }

  get isInPlace(): boolean {
    return this.inPlace;
  }

  /** If not, another run has written since, and knows better what the copy should hold. */
  hasLastWord(): boolean {
    return this.inPlace || this.copy.hasLastWord();
  }

  /** Gives the reason if the input has to be left alone. */
  #writeInPlace(bytes: Buffer): string | null {
    if (!holds(this.path, this.#inputBytes)) return CHANGED;
    if (bytes.equals(this.#inputBytes)) return null;
    if (isProtected(this.path)) return "is write-protected and is left alone";
    if (!rewrite(realPath(this.path), this.#inputBytes, bytes)) return CHANGED;
    this.#inputBytes = bytes;
    return null;
  }
}
