import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Build } from "./build.ts";
import { cachePath, makeOnce, prune } from "./cache.ts";
import type { Host } from "./host.ts";
import { run } from "./process.ts";

const FILE = "imports.snapshot";
/** Each takes some 75 MB. */
const KEPT = 8;

/**
 * Saves the state of Lean after a driver's imports, which cuts the start of every worker and judge to a quarter. A
 * toolchain that cannot do that, as before 4.33, leaves the folder empty.
 */
export async function saveSnapshot(build: Build, { signal }: Host): Promise<void> {
  const save = async (draft: string): Promise<void> => {
    await prune("snapshots", (_, newer) => newer >= KEPT);
    const argv = [build.toolchain.path, `--incr-header-save=${join(draft, FILE)}`, join(build.folder, "Header.lean")];
    await run({ argv, env: { LEAN_PATH: build.folder } }, { signal });
  };
  await makeOnce(folderOf(build), save, signal);
}

/** Lean writes the list of a snapshot's dependencies last. */
export function snapshotFlags(build: Build): string[] {
  const file = join(folderOf(build), FILE);
  return existsSync(`${file}.deps`) ? [`--incr-load=${file}`] : [];
}

function folderOf(build: Build): string {
  return cachePath("snapshots", basename(build.folder));
}
