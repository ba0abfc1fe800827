import { existsSync } from "node:fs";
import { mkdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { realPath } from "../../real-path.ts";
import { hashOf, makeScratch } from "../cache.ts";
import { memo } from "../host.ts";
import { complaintOf, run, type RunOptions } from "../process.ts";
import { type Imports, type LeanFile, projectCommand } from "../project/context.ts";
import { type Header, modulePath } from "../project/header.ts";
import type { Lake } from "../project/lake.ts";
import { searchPathOf } from "../project/search-path.ts";
import { type SourceModule, stampOf } from "../project/sources.ts";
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

  /** Null if the file imports none of `copies`. */
  async of({ imports }: LeanFile, copies: Source[]): Promise<Overlay | null> {
    const { lake, header } = imports;
    if (!lake || copies.length === 0) return null;
    const texts = new Map(copies.map(({ path, text }) => [realPath(path), text]));
    const changed = new Map<string, string>();
    const headers = [header];
    for (const module of lake.sources.ownImports(header)) {
      if (!texts.has(module.path) && !module.header.imports.some((one) => changed.has(one.module))) continue;
      const text = texts.get(module.path) ?? (await readFile(module.path, "utf8"));
      changed.set(module.name, await this.compile(imports, lake, module, text, changed));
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
    const overlay = await this.#gather(lake, header, changed);
    return {
      imports: this.#imports(hashOf(overlay, header), () => ({ ...imports, overlay })),
      unchanged: this.#imports(hashOf(overlay, unchanged), () => ({ ...imports, header: unchanged })),
      originals: [...changed.keys()].map((name) => filesOf(builtFolderOf(lake, name), name, DATA)),
      solved: [...changed].map(([name, folder]) => filesOf(folder, name, DATA)),
    };
  }

  async close(): Promise<void> {
    if (this.#scratch) await rm(this.#scratch, { recursive: true, force: true });
  }

  /** Lean looks for all of a library in one folder. This makes one, of links to all own modules under `header`. */
  #gather(lake: Lake, header: Header, changed: Map<string, string>): Promise<string> {
    const places = lake.sources
      .ownImports(header)
      .map(({ name }) => [name, changed.get(name) ?? builtFolderOf(lake, name)] as const);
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
   * Compiles `text` as `module`, and returns the folder of the result. `changed` has the folders that stand in for imports.
   * A compile that was cut short says nothing about the text, and is not remembered.
   */
  async compile(
    plain: Imports,
    lake: Lake,
    module: SourceModule,
    text: string,
    changed: Map<string, string>,
  ): Promise<string> {
    const imports = { ...plain, overlay: await this.#gather(lake, module.header, changed) };
    const folder = this.#pathOf(hashOf(module.path, text, imports.overlay));
    const compiled =
      this.#compiled.get(folder) ??
      this.#runLean(imports, lake, module, text, folder).catch((error: unknown) => {
        if (!(error instanceof OverlayError)) this.#compiled.delete(folder);
        throw error;
      });
    this.#compiled.set(folder, compiled);
    return compiled;
  }

  async #runLean(imports: Imports, lake: Lake, module: SourceModule, text: string, folder: string): Promise<string> {
    const [stem, setupFile] = [join(folder, modulePath(module.name)), join(folder, "setup.json")];
    const setup = await lake.checkImports(module.path, module.header);
    await mkdir(dirname(stem), { recursive: true });
    await writeFile(`${stem}.lean`, text);
    await writeFile(setupFile, JSON.stringify(setup ?? (await lake.setUpFile(module.path, module.header))));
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

function filesOf(folder: string, module: string, extensions: string[]): string[] {
  return extensions.map((extension) => join(folder, modulePath(module) + extension)).filter(existsSync);
}

function builtFolderOf(lake: Lake, module: string): string {
  const found = searchPathOf({ lake }).find((folder) => filesOf(folder, module, DATA).length > 0);
  if (!found) throw new Error(`${module} is no longer built.`);
  return found;
}
