import { createRequire } from "node:module";
import { digestOf } from "./digest.ts";
import { readModules, SOURCES } from "./lean/toolchain/modules.ts";

export const { version: VERSION } = createRequire(import.meta.url)("../package.json") as { version: string };

let release: string | undefined;

/** Stands for our own Lean code. Another release of it may give another verdict on the same candidate. */
export function checkerRelease(): string {
  if (release) return release;
  const { core, optional } = readModules(SOURCES);
  return (release = digestOf([...core, ...optional].map(({ hash }) => hash)));
}
