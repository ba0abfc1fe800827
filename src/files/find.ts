import { type Stats, statSync } from "node:fs";
import { basename, isAbsolute, join, normalize, resolve } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { UsageError } from "../errors.ts";
import { causeOf, LEAN_EXTENSION, within } from "./disk.ts";
import { realPath } from "../real-path.ts";

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

/** The paths that files, folders and globs stand for, each file once. Solved copies in `out` are no inputs. */
export function findFiles(patterns: string[], out: string): string[] {
  if (patterns.length === 0) throw new UsageError("Name the Lean files to work on. See prove --help.");
  const byRealPath = new Map<string, string>();
  for (const path of patterns.flatMap((pattern) => expand(pattern, out))) {
    const real = realPath(path);
    if (!byRealPath.has(real)) byRealPath.set(real, normalize(path));
  }
  return [...byRealPath.values()];
}

function expand(pattern: string, out: string): string[] {
  // A name that exists is never read as a glob, so that it may hold brackets.
  const stats = statOf(pattern);
  if (stats?.isDirectory()) {
    const paths = leanFiles("**/*.lean", pattern).map((path) => join(pattern, path));
    return originals(paths, out, `${pattern} holds no .lean file.`);
  }
  if (stats && !LEAN_EXTENSION.test(pattern)) throw new UsageError(`${pattern} is not a .lean file.`);
  if (stats) return [pattern];
  if (pattern === "" || !isDynamicPattern(pattern)) throw new UsageError(`${pattern}: no such file or folder.`);
  return originals(leanFiles(pattern, "."), out, `${pattern} matches no .lean file.`);
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    throw new UsageError(`${path}: ${causeOf(error)}.`);
  }
}

function leanFiles(glob: string, cwd: string): string[] {
  // A glob that ends in `.lean` finds the extension in any letter case.
  const anyCase = glob.replace(LEAN_EXTENSION, ".[lL][eE][aA][nN]");
  return globSync(anyCase, { cwd, absolute: isAbsolute(glob), ignore: ["**/node_modules/**", "**/lake-packages/**"] })
    .filter((path) => LEAN_EXTENSION.test(path) && basename(path) !== "lakefile.lean")
    .sort(inOrder);
}

function originals(paths: string[], out: string, complaint: string): string[] {
  if (paths.length === 0) throw new UsageError(complaint);
  const outside = paths.filter((path) => within(out, resolve(path)) === null);
  // With nothing else matched, the copies themselves were meant.
  return outside.length > 0 ? outside : paths;
}
