import { existsSync } from "node:fs";
import { join } from "node:path";
import { FileError } from "../../errors.ts";
import { searchPathOf } from "./search-path.ts";
import { type Header, isOfLean, modulePath } from "./header.ts";
import type { Lake } from "./lake.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";

/** The packages that files most often import, by the first part of a module's name. */
const WELL_KNOWN: Record<string, string> = {
  Mathlib: "leanprover-community/mathlib4",
  Batteries: "leanprover-community/batteries",
  Aesop: "leanprover-community/aesop",
  Plausible: "leanprover-community/plausible",
  FormalConjectures: "google-deepmind/formal-conjectures",
  FormalConjecturesUtil: "google-deepmind/formal-conjectures",
};

/** Throws for the first import that is neither compiled nor has a source for Lake to build, and says how to get it. */
export function requireImports(header: Header, toolchain: Toolchain, lake: Lake | null): void {
  for (const { module } of header.imports) {
    if (!findCompiled(module, toolchain, lake) && !lake?.sources.pathOf(module)) {
      throw new FileError(`The import ${module} is missing. ${advice(module, lake)}`);
    }
  }
}

export function findCompiled(module: string, toolchain: Toolchain, lake: Lake | null): string | undefined {
  const folders = [...searchPathOf({ lake }), join(toolchain.prefix, "lib", "lean")];
  return folders.map((folder) => join(folder, `${modulePath(module)}.olean`)).find(existsSync);
}

function advice(module: string, lake: Lake | null): string {
  const [library = module] = module.split(".");
  if (isOfLean(module)) return "Check its name: this version of Lean has no such module.";
  const origin = Object.hasOwn(WELL_KNOWN, library) ? `${library} (github.com/${WELL_KNOWN[library]})` : library;
  const download = library === "Mathlib" ? " and `lake exe cache get`" : " and `lake build`";
  if (!lake) {
    const start =
      library === "Mathlib" ? ": `lake new NAME math` makes one, and `lake exe cache get` downloads it" : "";
    return `The file is in no Lake project. Put it in one that has ${origin}${start}.`;
  }
  return `Check its name, or require ${origin} in the lakefile, then run \`lake update\`${download} in ${lake.root}.`;
}
