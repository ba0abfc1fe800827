import { createHash } from "node:crypto";
import { accessSync, constants, existsSync, lstatSync, mkdirSync, mkdtempSync } from "node:fs";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { messageOf, UsageError } from "../errors.ts";
import { withLock } from "../setup/lock.js";

const DAY_MS = 24 * 60 * 60 * 1000;

/** A path in the user's cache folder. All that is there can be made again. */
export function cachePath(...parts: string[]): string {
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "lean-prove", ...parts);
}

export function requireCache(): void {
  try {
    mkdirSync(cachePath(), { recursive: true });
    accessSync(cachePath(), constants.W_OK);
  } catch (error) {
    throw new UsageError(
      `The cache folder cannot be written (${messageOf(error)}). Set XDG_CACHE_HOME to one that can.`,
    );
  }
}

export function hashOf(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 20);
}

/** An empty folder, which the caller must remove. */
export function makeScratch(): string {
  mkdirSync(cachePath("scratch"), { recursive: true });
  return mkdtempSync(cachePath("scratch", "job-"));
}

/** Lends `work` an empty folder. */
export async function withScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = makeScratch();
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Makes a folder once, whoever else tries at the same time. It appears whole or not at all. */
export async function makeOnce(
  folder: string,
  fill: (draft: string) => Promise<void>,
  signal?: AbortSignal,
): Promise<string> {
  const make = async (draft: string): Promise<void> => {
    if (existsSync(folder)) return;
    await fill(draft);
    await mkdir(dirname(folder), { recursive: true });
    if (!existsSync(folder)) await rename(draft, folder);
  };
  if (!existsSync(folder)) await withLock(`${folder}.lock`, () => withScratch(make), signal);
  return folder;
}

/** Removes the scratch folders that are over a day old. Only a killed program leaves any. */
export async function sweepScratch(): Promise<void> {
  for (const name of await readdir(cachePath("scratch")).catch(() => [])) {
    const info = lstatSync(cachePath("scratch", name), { throwIfNoEntry: false });
    if (info && Date.now() - info.mtimeMs > DAY_MS)
      await rm(cachePath("scratch", name), { recursive: true, force: true });
  }
}
