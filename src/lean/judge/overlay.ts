import { existsSync } from "node:fs";
import { mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { hashOf, makeScratch } from "../cache.ts";
import { memo } from "../host.ts";
import { complaintOf, run, type RunOptions } from "../process.ts";
import { type Imports, type LeanFile, projectCommand } from "../project/context.ts";
import { type Header, modulePath } from "../project/header.ts";
import type { Lake } from "../project/lake.ts";
import { searchPathOf } from "../project/search-path.ts";
import { type SourceModule, type Sources, stampOf } from "../project/sources.ts";
import type { Source } from "../protocol.ts";

/** A file's imports, with solved copies in the place of some. */
export interface Overlay {
  imports: Imports;
  /** The imports that no solved copy has a part in. */
  unchanged: Imports;
  /** The `.olean` parts of each of the other modules, as the project has them and as they now are. */
  originals: string[][];
  solved: string[][];
}

/** Lean's complaint about a module that does not compile. */
export class OverlayError extends Error {}

const DATA = [".olean", ".olean.server", ".olean.private"];
const CODE = [".ir", ".ir.sig"];

/** Compiles solved copies, and the project's modules above them, in a scratch folder. Each text is compiled once. */
export class Overlays {
  #scratch: string | undefined;
  /** The folder of each compiled module, by a hash of its text and imports. */
  readonly #compiled = new Map<string, Promise<string>>();
  readonly #folders = memo<Promise<string>>();
  readonly #imports = memo<Imports>();

  constructor(readonly limits: RunOptions) {}

  /** For a text with this header in the place of `file`. Null if it imports none of `copies`. */
  async of(file: LeanFile, copies: Source[], header = file.imports.header): Promise<Overlay | null> {
    const { imports } = file;
    const { lake } = imports;
    if (!lake || copies.length === 0) return null;
    const sources = lake.sources.with(copies);
    const changed = new Map<string, string>();
    const headers = [header];
    for (const module of sources.ownImports(header)) {
      if (!sources.isReplaced(module) && !module.header.imports.some((one) => changed.has(one.module))) continue;
      changed.set(module.name, await this.compile(file, sources, module, changed));
      headers.unshift(module.header);
    }
    if (changed.size === 0) return null;

    const below = new Set(headers.flatMap((each) => each.imports.map(({ module }) => module)));
    const kept = [...below].filter((module) => !changed.has(module));
    const unchanged: Header = {
      isModule: false,
      prelude: headers.every(({ prelude }) => prelude),
      imports: kept.map((module) => ({ module, importAll: false, isExported: true, isMeta: false })),
    };
    const overlay = await this.#gather(lake, sources.ownImports(header), changed);
    const originals = imports.snapshot.modules.filter(({ name }) => changed.has(name));
    return {
      imports: this.#imports(hashOf(overlay, header), () => ({ ...imports, header, overlay })),
      unchanged: this.#imports(hashOf(overlay, unchanged), () => ({ ...imports, header: unchanged })),
      originals: originals.map(({ name }) => builtDataOf(lake, name)),
      solved: [...changed].map(([name, folder]) => filesOf(folder, name, DATA)),
    };
  }

  async close(): Promise<void> {
    if (this.#scratch) await rm(this.#scratch, { recursive: true, force: true });
  }

  /** Lean looks for all of a library in one folder. This makes one, of links to `modules`. */
  #gather(lake: Lake, modules: SourceModule[], changed: Map<string, string>): Promise<string> {
    const places = modules.map(({ name }) => [name, changed.get(name) ?? builtFolderOf(lake, name)] as const);
    // A module that has been built again is another.
    const stamps = places.map(([name, folder]) => filesOf(folder, name, DATA).map(stampOf));
    const overlay = this.#pathOf(hashOf(places, stamps, lake.configuration));
    return this.#folders(overlay, async () => {
      for (const [name, folder] of places) {
        await mkdir(dirname(join(overlay, modulePath(name))), { recursive: true });
        for (const file of filesOf(folder, name, [...DATA, ...CODE]))
          await symlink(file, overlay + file.slice(folder.length));
      }
      return overlay;
    });
  }

  /**
   * Compiles a module of `file`'s project as `sources` have it, and returns the folder of the result. `changed` has the folders that stand in for imports.
   * A compile that was cut short says nothing about the text, and is not remembered.
   */
  async compile(file: LeanFile, sources: Sources, module: SourceModule, changed: Map<string, string>): Promise<string> {
    const [lake, text] = [file.imports.lake!, sources.textOf(module)];
    const imports = { ...file.imports, overlay: await this.#gather(lake, sources.ownImports(module.header), changed) };
    const folder = this.#pathOf(hashOf(module.path, text, imports.overlay));
    const compiled =
      this.#compiled.get(folder) ??
      this.#runLean({ ...file, imports }, module, text, folder).catch((error: unknown) => {
        if (!(error instanceof OverlayError)) this.#compiled.delete(folder);
        throw error;
      });
    this.#compiled.set(folder, compiled);
    return compiled;
  }

  async #runLean(
    { imports, setup: beside }: LeanFile,
    module: SourceModule,
    text: string,
    folder: string,
  ): Promise<string> {
    const lake = imports.lake!;
    const [stem, setupFile] = [join(folder, modulePath(module.name)), join(folder, "setup.json")];
    // Lake knows no module that is yet to be written, so that one gets the options of the file that imports it.
    const setup = existsSync(module.path)
      ? ((await lake.checkImports(module.path, module.header)) ?? (await lake.setUpFile(module.path, module.header)))
      : { ...beside, name: module.name, isModule: module.header.isModule };
    await mkdir(dirname(stem), { recursive: true });
    await writeFile(`${stem}.lean`, text);
    await writeFile(setupFile, JSON.stringify(setup));
    const argv = [lake.toolchain.path, `${stem}.lean`, "-o", `${stem}.olean`, "-R", folder, "--setup", setupFile];
    const result = await run(projectCommand(imports, argv, {}, folder), this.limits);
    if (result.ok) return folder;
    const complaint = complaintOf(result).replaceAll(`${folder}/`, "");
    if (result.killed) throw new Error(complaint);
    throw new OverlayError(complaint);
  }

  #pathOf(name: string): string {
    return join((this.#scratch ??= makeScratch()), name);
  }
}

/** The `.olean` parts of a module, as the project has them. */
export function builtDataOf(lake: Lake, module: string): string[] {
  return filesOf(builtFolderOf(lake, module), module, DATA);
}

function filesOf(folder: string, module: string, extensions: string[]): string[] {
  return extensions.map((extension) => join(folder, modulePath(module) + extension)).filter(existsSync);
}

function builtFolderOf(lake: Lake, module: string): string {
  const found = searchPathOf({ lake }).find((folder) => filesOf(folder, module, DATA).length > 0);
  if (!found) throw new Error(`${module} is no longer built.`);
  return found;
}
