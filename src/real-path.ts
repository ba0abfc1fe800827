import { realpathSync } from "node:fs";
import { resolve } from "node:path";

/** One name for a file, however it is reached. Whoever reads a path that leads nowhere will say so. */
export function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}
