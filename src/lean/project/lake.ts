import { existsSync, readFileSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { delimiter, join, relative, resolve } from "node:path";
import PQueue from "p-queue";
import { FileError } from "../../errors.ts";
import { withLock } from "../../setup/lock.js";
import { cachePath, hashOf, withScratch } from "../cache.ts";
import { type Header, modulePath, readHeader } from "./header.ts";
import { type Host, memo } from "../host.ts";
import { type LeanArguments, readLeanArguments } from "./lean-arguments.ts";
import { defaultJobs } from "../pool/memory.ts";
import { complaintOf, type Finished, run } from "../process.ts";
import { buildAdvice, type Dependency, lakefileText, MANIFEST, readDependencies } from "./project.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";

/** What `lake setup-file` prints: a module's name, options and imported files. Only Lean reads the rest. */
export interface ModuleSetup {
  name: string;
  options: Record<string, unknown>;
}

/** An imported module, as its source stood when it was first read. */
export interface SourceModule {
  name: string;
  /** Its real path. */
  path: string;
  header: Header;
  hash: string;
  /** False for a dependency's. */
  isOwn: boolean;
}

const PASSED_ON = /^(LEAN_PATH|LEAN_SRC_PATH|PATH|(?:DY)?LD_LIBRARY_PATH)=(.*)$/gm;

/** A user's Lake project. Its own modules are built when they are needed, and its dependencies never. */
export class Lake {
  /** The search paths of `lake env`. */
  env: Record<string, string> = {};
  #arguments: LeanArguments = () => ({});
  readonly #hasManifest: boolean;
  readonly #queue: PQueue;
  readonly #modules = memo<SourceModule | false>();

  private constructor(
    readonly root: string,
    readonly dependencies: Dependency[],
    readonly toolchain: Toolchain,
    readonly host: Host,
  ) {
    this.#hasManifest = existsSync(join(root, MANIFEST));
    this.#queue = new PQueue({ concurrency: this.#hasManifest ? defaultJobs() : 1 });
  }

  static async open(root: string, toolchain: Toolchain, host: Host): Promise<Lake> {
    const lake = new Lake(root, await readDependencies(root), toolchain, host);
    const printed = lake.#outputOf(await lake.#run(["env"]), "load the project");
    if (lakefileText(root).includes("LeanArgs")) lake.#arguments = readLeanArguments(await lake.#configuration());
    lake.env = Object.fromEntries([...printed.matchAll(PASSED_ON)].map(([, name = "", value = ""]) => [name, value]));
    return lake;
  }

  /** The whole set-up of a file, with the project's own modules that it imports brought up to date. */
  async setUpImports(file: string, header: Header): Promise<ModuleSetup> {
    const setUp = ["setup-file", file, JSON.stringify(header)];
    const asItIs = await this.#run([...setUp, "--no-build"]);
    if (asItIs.ok) return this.#setupOf(asItIs);
    await this.#requireBuiltDependencies(header);
    this.host.notify(`Building the project's modules that ${relative("", file)} imports.`);
    const lock = cachePath("locks", hashOf(this.root));
    return this.#setupOf(await withLock(lock, () => this.#run([...setUp, "--no-cache"]), this.host.signal));
  }

  /** A file's name and options. Leaving its imports out spares Lake a walk over all of Mathlib for each file. */
  async setUpFile(file: string, header: Header): Promise<ModuleSetup> {
    return this.#setupOf(
      await this.#run(["setup-file", file, JSON.stringify({ ...header, imports: [] }), "--no-build"]),
    );
  }

  /** The source of a module of the project or of a dependency. */
  sourceOf(module: string): string | undefined {
    const folders = (this.env.LEAN_SRC_PATH ?? "").split(delimiter).filter(Boolean);
    return folders.map((folder) => resolve(this.root, folder, `${modulePath(module)}.lean`)).find(existsSync);
  }

  /** The modules that a header imports, directly or not, and whose text no commit fixes. Each follows its imports. */
  editableImports(header: Header): SourceModule[] {
    const seen = new Set<string>();
    const visit = ({ module }: Header["imports"][number]): SourceModule[] => {
      if (seen.has(module)) return [];
      seen.add(module);
      const found = this.#modules(module, () => this.#readEditable(module));
      return found ? [...found.header.imports.flatMap(visit), found] : [];
    };
    return header.imports.flatMap(visit);
  }

  #readEditable(name: string): SourceModule | false {
    const source = this.sourceOf(name);
    if (!source || source.startsWith(join(this.toolchain.prefix, "src"))) return false;
    const path = realpathSync(source);
    const dependency = this.#dependencyOf(path);
    if (dependency?.isPinned) return false;
    const text = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
    return { name, path, header: readHeader(text), hash: hashOf(name, text), isOwn: !dependency };
  }

  /** Follows the imports through the project's own modules, to those of dependencies. */
  async #requireBuiltDependencies(header: Header): Promise<void> {
    const reached = new Set(header.imports.map(({ module }) => module));
    const foreign: string[] = [];
    for (const module of reached) {
      const source = this.sourceOf(module);
      if (!source || source.startsWith(join(this.toolchain.prefix, "src"))) continue;
      if (this.#dependencyOf(realpathSync(source))) foreign.push(module);
      else for (const imported of readHeader(readFileSync(source, "utf8")).imports) reached.add(imported.module);
    }
    if (foreign.length === 0 || (await this.#run(["build", "--no-build", ...foreign.map((name) => `+${name}`)])).ok)
      return;
    const advice = `${buildAdvice(this.root, this.dependencies).slice(0, -1)}, or \`lake build ${foreign[0]}\`.`;
    throw new FileError(
      `The imports from dependencies (${foreign.slice(0, 3).join(", ")}) are not all built. ${advice}`,
    );
  }

  /** The innermost package owns a file: a project can lie inside its dependency, as examples do. */
  #dependencyOf(file: string): Dependency | undefined {
    const holders = [this.root, ...this.dependencies.map(({ folder }) => folder)];
    const owner = holders.filter((folder) => file.startsWith(`${folder}/`)).toSorted((a, b) => b.length - a.length)[0];
    return this.dependencies.find(({ folder }) => folder === owner);
  }

  /** Lake writes a manifest where there is none. The project is left as it was. */
  #run(args: string[]): Promise<Finished> {
    const argv = [join(this.toolchain.prefix, "bin", "lake"), ...args];
    return this.#queue.add(async () => {
      try {
        return await run({ argv, cwd: this.root }, { signal: this.host.signal });
      } finally {
        if (!this.#hasManifest) await rm(join(this.root, MANIFEST), { force: true });
      }
    });
  }

  /** The lakefile as TOML, whichever language it is written in. */
  #configuration(): Promise<string> {
    return withScratch(async (folder) => {
      const file = join(folder, "lakefile.toml");
      this.#outputOf(await this.#run(["translate-config", "toml", file]), "read the lakefile");
      return readFileSync(file, "utf8");
    });
  }

  #setupOf(result: Finished): ModuleSetup {
    const printed = this.#outputOf(result, "build the imports");
    const setup = JSON.parse(printed.slice(printed.lastIndexOf("\n") + 1)) as ModuleSetup;
    return { ...setup, options: { ...this.#arguments(setup.name), ...setup.options } };
  }

  #outputOf(result: Finished, task: string): string {
    if (!result.ok) throw new FileError(`Lake could not ${task} in ${this.root}: ${complaintOf(result)}`);
    return result.stdout;
  }
}
