import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { FileError, messageOf, UsageError } from "../errors.ts";

export const MAX_FILE_BYTES = 16 * 2 ** 20;

/** `path` from `folder`, or null if it lies outside. */
export function within(folder: string, path: string): string | null {
  const steps = relative(folder, path);
  return steps.split(sep)[0] === ".." || isAbsolute(steps) ? null : steps;
}

/** In any letter case, as a file that came by way of Windows may have it. */
export const LEAN_EXTENSION = /\.lean$/i;

/** An absolute path as the user sees it. */
export function shown(path: string): string {
  return within(process.cwd(), path) || path;
}

/** The system's words for a fault, without its code and call. */
export function causeOf(error: unknown): string {
  const errno = (error as NodeJS.ErrnoException).errno;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? messageOf(error);
}

export function readBytes(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > MAX_FILE_BYTES) throw new Error(`it is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
    return readFileSync(path);
  } catch (error) {
    throw new FileError(`cannot be read: ${causeOf(error)}`, { cause: error });
  }
}

/** Runs `read` on a file that the command cannot do without. */
export function required<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path);
  } catch (error) {
    throw error instanceof FileError ? new UsageError(`${shown(path)} ${error.message}.`) : error;
  }
}

/** Reads what a person wrote, such as a hint or prove.toml: UTF-8, or UTF-16 with its mark, and any line ends. */
export function readText(path: string): string {
  return required(path, () => {
    const bytes = readBytes(path);
    const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
    const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
    if (text.includes("\0") || text.startsWith("%PDF-")) throw new FileError("is not text: save it as UTF-8 text");
    if (!encoding && !isUtf8(bytes)) {
      const line = text.slice(0, text.indexOf("\ufffd")).split("\n").length;
      throw new FileError(`is not UTF-8 at line ${line}. It may be in Latin-1 or Windows-1252: save it as UTF-8`);
    }
    return text;
  });
}
