import { delimiter, resolve } from "node:path";
import type { Lake } from "./lake.ts";

/** The folders of compiled modules, but for Lean's own. */
export function searchPathOf({ lake, overlay }: { lake: Lake | null; overlay?: string }): string[] {
  const folders = (lake?.env.LEAN_PATH ?? process.env.LEAN_PATH ?? "").split(delimiter).filter(Boolean);
  return [...(overlay ? [overlay] : []), ...folders.map((folder) => resolve(lake?.root ?? "", folder))];
}
