/** Writes that survive a kill. Each goes through a draft beside its file, which the next run clears away. */
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { isAlive } from "../alive.js";
import { digestOf } from "../digest.ts";
import { UsageError } from "../errors.ts";
import { causeOf, shown } from "./disk.ts";

/** The writer's process id, the file's mark, and which of the file's texts the draft holds. */
const DRAFT = /^\.prove-(\d+)-([\w-]{12})\.(?:new|old|part)$/;
/** No write takes this long, so the process id has been given to another program. */
const ABANDONED_MS = 60_000;

/** A reader, or a kill, meets the old file or the new one and nothing between. */
export function writeAtomically(path: string, bytes: Buffer): void {
  explainFaults(path, () => {
    fs.mkdirSync(dirname(path), { recursive: true });
    withDraft(path, "new", bytes, (draft) => {
      if (fs.existsSync(path)) fs.chmodSync(draft, fs.statSync(path).mode);
      fs.renameSync(draft, path);
    });
  });
}

/**
 * Changes a file's content if it is still `old`, and keeps its mode, owner and hard links. That is atomic where a new
 * file can have all three.
 */
export function rewrite(path: string, old: Buffer, bytes: Buffer): boolean {
  return explainFaults(path, () => {
    const { mode, uid, gid, nlink } = fs.statSync(path);
    return withDraft(path, "new", bytes, (draft) => {
      const replaceable = nlink === 1 && tryChown(draft, uid, gid);
      fs.chmodSync(draft, mode);
      if (!holds(path, old)) return false;
      if (replaceable) fs.renameSync(draft, path);
      else withDraft(path, "old", old, () => overwrite(path, bytes));
      return true;
    });
  });
}

export function holds(path: string, bytes: Buffer): boolean {
  return fs.existsSync(path) && fs.readFileSync(path).equals(bytes);
}

/** Throws unless a file can be made in the folder. */
export function probe(folder: string): void {
  withDraft(join(folder, "probe"), "new", Buffer.from("\n"), () => {});
}

/** Removes the drafts that killed runs left in a folder, after mending any file that was half overwritten. */
export function clearDrafts(folder: string): void {
  const names = fs.readdirSync(folder);
  const abandoned = names.filter((name) => isAbandoned(join(folder, name)));
  for (const old of abandoned.filter((name) => name.endsWith(".old"))) {
    const file = names.find((name) => markOf(name) === DRAFT.exec(old)?.[2]);
    const fresh = old.replace(/old$/, "new");
    if (file && names.includes(fresh)) mend(join(folder, file), join(folder, old), join(folder, fresh));
  }
  for (const name of abandoned) fs.rmSync(join(folder, name), { force: true });
}

function isAbandoned(path: string): boolean {
  const [, writer] = DRAFT.exec(basename(path)) ?? [];
  const stats = writer && fs.statSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  // Writes are synchronous, so none of ours is under way.
  return Number(writer) === process.pid || !isAlive(Number(writer)) || Date.now() - stats.mtimeMs > ABANDONED_MS;
}

/** Puts the old text back into a file that is a mixture of the two. Anything else is whole, or the user's edit. */
function mend(path: string, oldDraft: string, newDraft: string): void {
  const now = fs.readFileSync(path);
  const old = fs.readFileSync(oldDraft);
  const fresh = fs.readFileSync(newDraft);
  const isWhole = now.equals(old) || now.equals(fresh);
  const isMixture = now.length >= old.length && now.every((byte, at) => byte === old[at] || byte === fresh[at]);
  if (isMixture && !isWhole) overwrite(path, old);
}

function markOf(path: string): string {
  return digestOf(basename(path)).slice(0, 12);
}

function withDraft<T>(path: string, text: "new" | "old", bytes: Buffer, use: (draft: string) => T): T {
  const stem = join(dirname(path), `.prove-${process.pid}-${markOf(path)}`);
  const part = `${stem}.part`;
  const draft = `${stem}.${text}`;
  try {
    // A draft gets its name when it is whole, so that no file is mended from half a text.
    fs.rmSync(part, { force: true });
    fs.writeFileSync(part, bytes, { flag: "wx", flush: true });
    fs.renameSync(part, draft);
    return use(draft);
  } finally {
    fs.rmSync(part, { force: true });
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

export function explainFaults<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    const advice = "Mend that or choose another --out, then run the command again: no proof is lost.";
    throw new UsageError(`Cannot write ${shown(path)}: ${causeOf(error)}. ${advice}`, { cause: error });
  }
}
