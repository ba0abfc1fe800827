/** What can be told about a file without starting Lean, and without Lake's walk over its imports. */
import { statSync } from "node:fs";
import { hashOf } from "../cache.ts";
import type { Source } from "../protocol.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";
import { type Header, readHeader } from "./header.ts";
import { findCompiled } from "./imports.ts";
import type { Lake } from "./lake.ts";
import { commitsOf, configurationFiles } from "./project.ts";

export interface Survey {
  /** Stands for all that the file's meaning depends on: its text, Lean, its imports and its options. */
  digest: string;
  /** The real paths of the project's own files that it imports, directly or not. */
  importedFiles: string[];
  /** The other files whose edits can change `digest`: editable imports, and the project's settings. */
  restsOn: string[];
  /** The imports that have no compiled file at this moment. Those of a pinned dependency are not followed. */
  unbuilt(): string[];
}

export async function survey({ path, text }: Source, toolchain: Toolchain, lake: Lake | null): Promise<Survey> {
  const header = readHeader(text);
  const setup = await lake?.setUpFile(path, header);
  const lean = [toolchain.version, toolchain.commit, commitsOf(lake?.dependencies ?? [])];
  const modules = lake?.sources.editableImports(header) ?? [];
  const imports = lake ? modules.map(({ hash }) => hash) : timesOfImports(header, toolchain);
  return {
    digest: hashOf(text, lean, imports, setup?.name, setup?.options),
    importedFiles: modules.filter(({ dependency }) => !dependency).map((module) => module.path),
    restsOn: [...modules.map((module) => module.path), ...(lake ? configurationFiles(lake.root) : [])],
    unbuilt: () => importsOf(header, lake).filter((module) => !findCompiled(module, toolchain, lake)),
  };
}

function importsOf(header: Header, lake: Lake | null): string[] {
  if (!lake) return header.imports.map(({ module }) => module);
  return lake.sources.loadOrder(header, ({ dependency }) => !dependency?.isPinned);
}

/** Outside a project there are no sources to read, only what was compiled onto `LEAN_PATH`. */
function timesOfImports(header: Header, toolchain: Toolchain): number[] {
  const files = header.imports.flatMap(({ module }) => findCompiled(module, toolchain, null) ?? []);
  return files.filter((file) => !file.startsWith(toolchain.prefix)).map((file) => statSync(file).mtimeMs);
}
