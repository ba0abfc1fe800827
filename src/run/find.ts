import { realpathSync, type Stats, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { UsageError } from "../errors.ts";
import { causeOf, within } from "./disk.ts";

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

/** The absolute paths that files, folders and globs stand for, each file once. Solved copies in `out` are no inputs. */
export function findFiles(patterns: string[], out: string): string[] {
  if (patterns.length === 0) throw new UsageError("Name the Lean files to work on. See prove --help.");
  const byRealPath = new Map<string, string>();
  for (const path of patterns.flatMap((pattern) => expand(pattern, out))) {
    const real = realpathSync(path);
    if (!byRealPath.has(real)) byRealPath.set(real, path);
  }
  return [...byRealPath.values()];
}

function expand(pattern: string, out: string): string[] {
  const path = resolve(pattern);
  // A name that exists is never read as a glob, so that it may hold brackets.
  const stats = pattern === "" ? undefined : statOf(pattern);
  if (stats?.isDirectory()) return matches("**/*.lean", path, out, `${pattern} holds no .lean file.`);
  if (stats && !path.endsWith(".lean")) throw new UsageError(`${pattern} is not a .lean file.`);
  if (stats) return [path];
  if (!isDynamicPattern(pattern)) throw new UsageError(`${pattern || '""'}: no such file or folder.`);
  return matches(pattern, process.cwd(), out, `${pattern} matches no .lean file.`);
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    throw new UsageError(`${path}: ${causeOf(error)}.`);
  }
}

function matches(glob: string, cwd: string, out: string, complaint: string): string[] {
  const found = globSync(glob, { cwd, absolute: true, ignore: ["**/node_modules/**", "**/lake-packages/**"] })
    .filter((path) => path.endsWith(".lean") && basename(path) !== "lakefile.lean")
    .map((path) => resolve(path))
    .sort(inOrder);
  if (found.length === 0) throw new UsageError(complaint);
  const originals = found.filter((path) => within(out, path) === null);
  // With nothing else matched, the copies themselves were meant.
  return originals.length > 0 ? originals : found;
}
