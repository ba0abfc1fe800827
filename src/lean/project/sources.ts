import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { hashOf } from "../cache.ts";
import { memo } from "../host.ts";
import { type Header, modulePath, readHeader } from "./header.ts";
import type { Dependency } from "./project.ts";

/** A module of a project or of a dependency, as its source stood when it was first read. */
export interface SourceModule {
  name: string;
  /** Its real path. */
  path: string;
  header: Header;
  hash: string;
  /** Undefined for the project's own. */
  dependency: Dependency | undefined;
}

/** The sources of a project and its dependencies, and how they import one another. Lean's own are not among them. */
export class Sources {
  readonly #folders: string[];
  readonly #modules = memo<SourceModule | false>();

  constructor(
    readonly root: string,
    readonly dependencies: Dependency[],
    folders: string[],
    toolchainPrefix: string,
  ) {
    const ofLean = join(toolchainPrefix, "src");
    this.#folders = folders.map((folder) => resolve(root, folder)).filter((folder) => !folder.startsWith(ofLean));
  }

  pathOf(module: string): string | undefined {
    const file = `${modulePath(module)}.lean`;
    return this.#folders.map((folder) => join(folder, file)).find(existsSync);
  }

  find(name: string): SourceModule | undefined {
    return this.#modules(name, () => this.#read(name)) || undefined;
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

  /** Of the imported modules whose text no commit fixes. */
  hashOfImports(header: Header): string {
    return hashOf(this.#importsWhere(header, ({ dependency }) => !dependency?.isPinned).map(({ hash }) => hash));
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

  #read(name: string): SourceModule | false {
    const found = this.pathOf(name);
    if (!found) return false;
    const path = realpathSync.native(found);
    const text = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
    return { name, path, header: readHeader(text), hash: hashOf(name, text), dependency: this.#dependencyOf(path) };
  }

  /** The innermost package owns a file: a project can lie inside its dependency, as examples do. */
  #dependencyOf(file: string): Dependency | undefined {
    const holders = [this.root, ...this.dependencies.map(({ folder }) => folder)];
    const owner = holders.filter((folder) => file.startsWith(`${folder}/`)).toSorted((a, b) => b.length - a.length)[0];
    return this.dependencies.find(({ folder }) => folder === owner);
  }
}
