import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, parse, relative, resolve } from "node:path";
import { UsageError } from "../errors.ts";
import { causeOf, realPath, shown, within } from "./disk.ts";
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
    const destination = settings.inPlace ? realPath(path) : copy;
    explainFaults(destination, () => {
      let folder = dirname(destination);
      while (!fs.existsSync(folder)) folder = dirname(folder);
      fs.rmSync(draftIn(folder, Buffer.from("\n")));
    });
  }
}

/** Where one file's proofs are written, each time that there are more. */
export class Output {
  path: string;
  private written: Buffer;

  constructor(
    private readonly input: Input,
    private readonly settings: Layout & Pick<Settings, "inPlace">,
    private readonly notice: (message: string) => void,
  ) {
    this.path = settings.inPlace ? input.source.path : copyPath(input.source.path, settings);
    this.written = input.bytes;
  }

  write(bytes: Buffer): void {
    if (this.path === this.input.source.path) {
      if (this.writeInPlace(bytes)) return;
      const copy = copyPath(this.path, this.settings);
      this.path = copy === this.path ? `${copy}.solved` : copy;
      this.notice(`${shown(this.input.source.path)} changed during the run, so its proofs go to ${shown(this.path)}.`);
    }
    writeAtomically(this.path, bytes);
  }

  private writeInPlace(bytes: Buffer): boolean {
    const untouched = (): boolean => fs.existsSync(this.path) && fs.readFileSync(this.path).equals(this.written);
    if (!untouched()) return false;
    if (!bytes.equals(this.written) && !writeAtomically(realPath(this.path), bytes, untouched)) return false;
    this.written = bytes;
    return true;
  }
}

/** A reader, or a kill, meets the old file or the new one and nothing between. `still` can call it off at the last. */
export function writeAtomically(path: string, bytes: Buffer, still = (): boolean => true): boolean {
  return explainFaults(path, () => {
    fs.mkdirSync(dirname(path), { recursive: true });
    const draft = draftIn(dirname(path), bytes);
    try {
      if (fs.existsSync(path)) fs.chmodSync(draft, fs.statSync(path).mode);
      if (!still()) return false;
      fs.renameSync(draft, path);
      return true;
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
