import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { globSync } from "tinyglobby";
import { realPath } from "../../real-path.ts";
import { hashOf } from "../cache.ts";
import type { Source } from "../protocol.ts";
import { type Header, isOfLean, moduleName, modulePath, readHeader } from "./header.ts";
import type { Dependency } from "./project.ts";

/** A module of a project or of a dependency. */
export interface SourceModule {
  name: string;
  /** Its real path. */
  path: string;
  header: Header;
  hash: string;
  stamp: string;
  /** Undefined for the project's own. */
  dependency: Dependency | undefined;
}

/** Changes when a file is written. Empty if there is none. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : "";
}

/** The sources of a project and its dependencies, and how they import one another. Lean's own are not among them. */
export class Sources {
  readonly #folders: string[];
  #modules = new Map<string, SourceModule | undefined>();
  /** By real path, the texts that stand in for those on disk. */
  #texts = new Map<string, string>();

  constructor(
    readonly root: string,
    readonly dependencies: Dependency[],
    folders: string[],
    private readonly toolchainPrefix: string,
  ) {
    const ofLean = join(toolchainPrefix, "src");
    this.#folders = folders.map((folder) => resolve(root, folder)).filter((folder) => !folder.startsWith(ofLean));
  }

  pathOf(module: string): string | undefined {
    const file = `${modulePath(module)}.lean`;
    return this.#folders.map((folder) => join(folder, file)).find(existsSync);
  }

  /** The sources as they would be if `copies` were written, also those that are new. */
  with(copies: Source[]): Sources {
    const view = new Sources(this.root, this.dependencies, this.#folders, this.toolchainPrefix);
    view.#modules = this.#modules;
    view.#texts = new Map(copies.map(({ path, text }) => [realPath(path), text]));
    return view;
  }

  /** The places at which a module of the project itself could lie. */
  placesOf(module: string): string[] {
    return this.#ownFolders().map((folder) => join(folder, `${modulePath(module)}.lean`));
  }

  isReplaced({ path }: SourceModule): boolean {
    return this.#texts.has(path);
  }

  textOf({ path }: SourceModule): string {
    return this.#texts.get(path) ?? readFileSync(path, "utf8");
  }

  find(name: string): SourceModule | undefined {
    const found = this.#onDisk(name);
    if (this.#texts.size === 0) return found;
    const path = (found ? [found.path] : this.placesOf(name).map(realPath)).find((one) => this.#texts.has(one));
    return path ? this.#moduleOf(name, path, this.#texts.get(path)!, "") : found;
  }

  /** A module that cannot change is read once. */
  #onDisk(name: string): SourceModule | undefined {
    const known = this.#modules.get(name);
    const isCurrent = known
      ? known.dependency?.isPinned || known.stamp === stampOf(known.path)
      : this.#modules.has(name) && isOfLean(name);
    if (!isCurrent) this.#modules.set(name, this.#read(name));
    return this.#modules.get(name);
  }

  /** The modules in the order in which Lean loads them. Only the imports of those that are `followed` are listed. */
  loadOrder(header: Header, followed: (module: SourceModule) => boolean = () => true): string[] {
    const [seen, order] = [new Set<string>(), new Array<string>()];
    const visit = ({ module }: Header["imports"][number]): void => {
      if (seen.has(module)) return;
      seen.add(module);
      const source = this.find(module);
      if (source && followed(source)) source.header.imports.forEach(visit);
      order.push(module);
    };
    header.imports.forEach(visit);
    return order;
  }

  /** What a header imports, directly or not, from the project itself. Each module follows its imports. */
  ownImports(header: Header): SourceModule[] {
    return this.#importsWhere(header, ({ dependency }) => !dependency);
  }

  /** Those, and the modules of the dependencies that no commit fixes. */
  editableImports(header: Header): SourceModule[] {
    return this.#importsWhere(header, ({ dependency }) => !dependency?.isPinned);
  }

  /** The project's modules at `paths`, and all that import one, directly or not. Each follows its imports. */
  dependentsOf(paths: string[]): SourceModule[] {
    const files = this.#ownFolders().flatMap((cwd) => globSync("**/*.lean", { cwd, ignore: "**/node_modules/**" }));
    const imports = files.map((file) => ({
      module: moduleName(file.slice(0, -".lean".length).split("/")),
      importAll: false,
      isExported: true,
      isMeta: false,
    }));
    const found = new Map<string, SourceModule>();
    for (const module of this.ownImports({ isModule: false, prelude: false, imports })) {
      if (paths.includes(module.path) || module.header.imports.some((one) => found.has(modulePath(one.module))))
        found.set(modulePath(module.name), module);
    }
    return [...found.values()];
  }

  /**
   * The header without the imports that change nothing, so that more files share a worker. The order of the modules
   * decides between instances, and is kept. The module system also tells direct imports from others.
   */
  reduce(header: Header): Header {
    if (header.isModule || header.imports.length < 2) return header;
    const order = this.loadOrder(header);
    return header.imports.reduceRight((kept, candidate) => {
      const fewer = { ...kept, imports: kept.imports.filter((other) => other !== candidate) };
      return isDeepStrictEqual(this.loadOrder(fewer), order) ? fewer : kept;
    }, header);
  }

  #importsWhere(header: Header, wanted: (module: SourceModule) => boolean): SourceModule[] {
    return this.loadOrder(header, wanted)
      .flatMap((name) => this.find(name) ?? [])
      .filter(wanted);
  }

  #read(name: string): SourceModule | undefined {
    const found = this.pathOf(name);
    if (!found) return undefined;
    const path = realpathSync.native(found);
    const stamp = stampOf(path);
    return this.#moduleOf(name, path, readFileSync(path, "utf8").replaceAll("\r\n", "\n"), stamp);
  }

  #ownFolders(): string[] {
    return [...new Set(this.#folders)].filter((folder) => !this.#dependencyOf(`${folder}/`));
  }

  #moduleOf(name: string, path: string, text: string, stamp: string): SourceModule {
    return {
      name,
      path,
      header: readHeader(text),
      hash: hashOf(name, text),
      stamp,
      dependency: this.#dependencyOf(path),
    };
  }

  /** The innermost package owns a file: a project can lie inside its dependency, as examples do. */
  #dependencyOf(file: string): Dependency | undefined {
    const holders = [this.root, ...this.dependencies.map(({ folder }) => folder)];
    const owner = holders.filter((folder) => file.startsWith(`${folder}/`)).toSorted((a, b) => b.length - a.length)[0];
    return this.dependencies.find(({ folder }) => folder === owner);
  }
}
