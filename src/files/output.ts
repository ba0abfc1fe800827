import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, parse, relative, resolve } from "node:path";
import { UsageError } from "../errors.ts";
import { causeOf, shown, within } from "./disk.ts";
import { realPath } from "../real-path.ts";
import type { Input } from "./input.ts";
import type { Settings } from "../config/settings.ts";

type Layout = Pick<Settings, "root" | "out">;

/** A copy keeps its input's whole path, so that no two inputs share one. */
export function copyPath(path: string, { root, out }: Layout): string {
  return join(out, within(root, path) ?? join("_outside", relative(parse(path).root, path)));
}

/** Finds out before anything is spent that the proofs will have somewhere to go. */
export function checkDestinations(paths: string[], settings: Settings): void {
  const inputs = new Set(paths.map(realPath));
  for (const path of paths) {
    const copy = copyPath(resolve(path), settings);
    if (!settings.inPlace && inputs.has(realPath(copy)))
      throw new UsageError(`The solved copy would replace the input ${shown(copy)}. Use --in-place or another --out.`);
    const destination = settings.inPlace && !isProtected(path) ? realPath(path) : copy;
    explainFaults(destination, () => {
      let folder = dirname(destination);
      while (!fs.existsSync(folder)) folder = dirname(folder);
      fs.rmSync(draftIn(folder, Buffer.from("\n")));
    });
  }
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
  path: string;
  private written: Buffer | null = null;

  constructor(
    private readonly input: Input,
    private readonly settings: Layout & Pick<Settings, "inPlace">,
    private readonly notice: (message: string) => void,
  ) {
    this.path = settings.inPlace ? input.source.path : copyPath(input.source.path, settings);
  }

  write(bytes: Buffer): void {
    const obstacle = this.isInPlace() && this.writeInPlace(bytes);
    if (obstacle) {
      const copy = copyPath(this.path, this.settings);
      this.path = copy === this.path ? `${copy}.solved` : copy;
      this.notice(`${shown(this.input.source.path)} ${obstacle}, so its proofs go to ${shown(this.path)}.`);
    }
    if (!this.isInPlace()) writeAtomically(this.path, bytes);
    this.written = bytes;
  }

  /** Writes the solved copy again if it has been deleted. An input that the user deleted stays so. */
  restore(): void {
    if (!this.written || this.isInPlace() || fs.existsSync(this.path)) return;
    writeAtomically(this.path, this.written);
    this.notice(`Warning: ${shown(this.path)} was deleted during the run. It has been written again.`);
  }

  private isInPlace(): boolean {
    return this.path === this.input.source.path;
  }

  /** Gives the reason if the input has to be left alone. */
  private writeInPlace(bytes: Buffer): string | null {
    const changed = "changed during the run";
    const expected = this.written ?? this.input.bytes;
    const untouched = (): boolean => fs.existsSync(this.path) && fs.readFileSync(this.path).equals(expected);
    if (!untouched()) return changed;
    if (bytes.equals(expected)) return null;
    if (isProtected(this.path)) return "is write-protected and is left alone";
    const path = realPath(this.path);
    return explainFaults(path, () => rewrite(path, bytes, untouched)) ? null : changed;
  }
}

/** Changes a file's content, and keeps its mode, owner and hard links. That is atomic where a new file can have all three. */
function rewrite(path: string, bytes: Buffer, still: () => boolean): boolean {
  const { mode, uid, gid, nlink } = fs.statSync(path);
  // If we are killed while overwriting, the draft is left with the whole text.
  const draft = draftIn(dirname(path), bytes);
  try {
    const replaceable = nlink === 1 && tryChown(draft, uid, gid);
    fs.chmodSync(draft, mode);
    if (!still()) return false;
    if (replaceable) fs.renameSync(draft, path);
    else overwrite(path, bytes);
    return true;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function tryChown(path: string, uid: number, gid: number): boolean {
  try {
    fs.chownSync(path, uid, gid);
    return true;
  } catch {
    return false;
  }
}

function overwrite(path: string, bytes: Buffer): void {
  const descriptor = fs.openSync(path, "r+");
  const { size } = fs.fstatSync(descriptor);
  let length = size;
  try {
    // The file grows first, so that a full disk leaves the old text.
    for (let end = size; end < bytes.length;) end += fs.writeSync(descriptor, bytes, end, bytes.length - end, end);
    fs.writeFileSync(descriptor, bytes);
    length = bytes.length;
  } finally {
    fs.ftruncateSync(descriptor, length);
    fs.fsyncSync(descriptor);
    fs.closeSync(descriptor);
  }
}

/** A reader, or a kill, meets the old file or the new one and nothing between. */
export function writeAtomically(path: string, bytes: Buffer): void {
  explainFaults(path, () => {
    fs.mkdirSync(dirname(path), { recursive: true });
    const draft = draftIn(dirname(path), bytes);
    try {
      if (fs.existsSync(path)) fs.chmodSync(draft, fs.statSync(path).mode);
      fs.renameSync(draft, path);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  });
}

function draftIn(folder: string, bytes: Buffer): string {
  const draft = join(folder, `.prove-${randomUUID()}`);
  const descriptor = fs.openSync(draft, "wx");
  try {
    fs.writeFileSync(descriptor, bytes);
    fs.fsyncSync(descriptor);
    return draft;
  } catch (error) {
    fs.rmSync(draft);
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

function explainFaults<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    const advice = "Mend that or choose another --out, then run the command again: no proof is lost.";
    throw new UsageError(`Cannot write ${shown(path)}: ${causeOf(error)}. ${advice}`, { cause: error });
  }
}
