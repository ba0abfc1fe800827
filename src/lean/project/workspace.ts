import { dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Build, isBuilt } from "../toolchain/build.ts";
import { hashOf } from "../cache.ts";
import type { Imports, LeanFile } from "./context.ts";
import { type Header, readHeader } from "./header.ts";
import { type Host, memo } from "../host.ts";
import { requireImports } from "./imports.ts";
import { Lake } from "./lake.ts";
import { configurationOf, findProject, pinnedToolchain } from "./project.ts";
import type { Source } from "../protocol.ts";
import { findSandbox, type Sandbox } from "../sandbox.ts";
import { type Survey, survey } from "./survey.ts";
import { Snapshot } from "./snapshot.ts";
import { testedBuild } from "../toolchain/self-test.ts";
import { provideToolchain, type Toolchain } from "../toolchain/toolchain.ts";

/** Starts loading a file's imports before Lake has confirmed them. `outdated` says that Lake has not. */
export type Preload = (file: LeanFile, outdated: AbortSignal) => void;

/** Finds what each source is checked with. Whatever sources have in common is set up once. */
export class Workspace {
  readonly #toolchains = memo<Promise<Toolchain>>();
  readonly #builds = memo<Promise<Build>>();
  readonly #lakes = memo<Promise<Lake>>();
  readonly #imports = new Map<string, { snapshot: Snapshot; imports: Promise<Imports> }>();
  /** By path and then by text, which spares every request a hash of the file. */
  readonly #files = memo<Map<string, Promise<LeanFile>>>();
  #sandbox: Promise<Sandbox> | undefined;

  constructor(
    readonly sources: string,
    readonly coreOnly: boolean,
    readonly host: Host,
  ) {}

  /**
   * A source with its imports as they are on disk now. Throws a `UsageError` if there is no working Lean, and a
   * `FileError` if the imports cannot be had.
   */
  load({ path, text }: Source, preload?: Preload): Promise<LeanFile> {
    const file = this.#open({ path: resolve(path), text }, preload);
    this.#files(path, () => new Map()).set(text, file);
    return file;
  }

  /** A source as it was last loaded. */
  open(source: Source): Promise<LeanFile> {
    return this.#files(source.path, () => new Map()).get(source.text) ?? this.load(source);
  }

  async survey({ path, text }: Source): Promise<Survey> {
    const { toolchain, lake } = await this.#projectOf(resolve(path));
    return survey({ path: resolve(path), text }, toolchain, lake);
  }

  async lakeOf(path: string): Promise<Lake | null> {
    return (await this.#projectOf(resolve(path))).lake;
  }

  async isBuilt(path: string): Promise<boolean> {
    const { toolchain } = await this.#projectOf(resolve(path));
    return isBuilt(toolchain, this.sources, this.coreOnly);
  }

  async buildFor(path: string): Promise<Build> {
    const { toolchain } = await this.#projectOf(resolve(path));
    return this.#build(toolchain, await (this.#sandbox ??= findSandbox()));
  }

  /** `project` is a key that changes with the lakefile, the manifest and the toolchain. */
  async #projectOf(path: string): Promise<{ project: string; toolchain: Toolchain; lake: Lake | null }> {
    const root = findProject(dirname(path));
    const pinned = pinnedToolchain(root ?? dirname(path));
    const toolchain = await this.#toolchains(pinned ?? "", () => provideToolchain(pinned, this.host));
    const project = root ? hashOf(root, configurationOf(root)) : toolchain.path;
    const lake = root ? await this.#lakes(project, () => Lake.open(root, toolchain, this.host)) : null;
    return { project, toolchain, lake };
  }

  async #open(source: Source, preload?: Preload): Promise<LeanFile> {
    const written = readHeader(source.text);
    const sandbox = (this.#sandbox ??= findSandbox());
    const { project, toolchain, lake } = await this.#projectOf(source.path);
    const header = lake?.sources.reduce(written) ?? written;
    const setup = (await lake?.setUpFile(source.path, header)) ?? null;
    const fileWith = (imports: Imports): LeanFile => ({ ...source, id: hashOf(source), imports, setup });
    const imports = this.#currentImports(hashOf(project, header), header, lake, async (snapshot) => {
      requireImports(header, toolchain, lake);
      const assumed = sandbox.then(async (found) => ({
        build: await this.#build(toolchain, found),
        sandbox: found,
        lake,
        header,
        setup,
        snapshot,
      }));
      return lake ? this.#confirm(lake, source.path, snapshot, assumed.then(fileWith), preload) : assumed;
    });
    return fileWith(await imports);
  }

  /** Imports are kept until the disk differs from them, and so is a failure to have them. */
  #currentImports(
    key: string,
    header: Header,
    lake: Lake | null,
    make: (snapshot: Snapshot) => Promise<Imports>,
  ): Promise<Imports> {
    const known = this.#imports.get(key);
    if (known && !known.snapshot.isOutdated()) return known.imports;
    const snapshot = new Snapshot(header, lake);
    const imports = make(snapshot).finally(() => snapshot.keepBuild());
    this.#imports.set(key, { snapshot, imports });
    return imports;
  }

  /** Lake takes about as long to check the imports as Lean to load them, and mostly finds them up to date. */
  async #confirm(
    lake: Lake,
    path: string,
    snapshot: Snapshot,
    assumed: Promise<LeanFile>,
    preload?: Preload,
  ): Promise<Imports> {
    const { header } = snapshot;
    const outdated = new AbortController();
    const preloaded = snapshot.readBuild();
    void assumed.then((file) => outdated.signal.aborted || preload?.(file, outdated.signal)).catch(() => {});
    const current = await lake.checkImports(path, header);
    if (!current) outdated.abort();
    const setup = current ?? (await lake.buildImports(path, header));
    const { imports } = await assumed;
    const libraries = [setup, imports.setup].map((each) => [each?.dynlibs, each?.plugins]);
    // Meanwhile Lake may have built them for another file, or taken them from its cache.
    const isAsAssumed = isDeepStrictEqual(preloaded, snapshot.readBuild());
    if (current && isAsAssumed && isDeepStrictEqual(libraries[0], libraries[1])) return imports;
    outdated.abort();
    return { ...imports, setup };
  }

  #build(toolchain: Toolchain, sandbox: Sandbox): Promise<Build> {
    return this.#builds(toolchain.path, async () => {
      const built = await testedBuild(toolchain, sandbox, this.sources, this.coreOnly, this.host);
      const leftOut = built.leftOut.map(({ module }) => module).join(", ");
      if (leftOut) this.host.notify(`Left out with Lean ${toolchain.version}: ${leftOut}. \`prove doctor\` says why.`);
      return built;
    });
  }
}
