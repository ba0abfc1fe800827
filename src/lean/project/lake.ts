import { existsSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { delimiter, dirname, join, relative } from "node:path";
import PQueue from "p-queue";
import { FileError } from "../../errors.ts";
import { realPath } from "../../real-path.ts";
import { withLock } from "../../setup/lock.js";
import { cachePath, hashOf, withScratch } from "../cache.ts";
import { type Header, moduleName, modulePath } from "./header.ts";
import { type Host, memo } from "../host.ts";
import { Lakefile } from "./lakefile.ts";
import { Sources } from "./sources.ts";
import { defaultJobs } from "../pool/memory.ts";
import { complaintOf, type Finished, run } from "../process.ts";
import { buildAdvice, configurationOf, type Dependency, MANIFEST, readDependencies } from "./project.ts";
import type { Toolchain } from "../toolchain/toolchain.ts";

/** What we keep of `lake setup-file`'s answer. Lean finds the imported files by the search path, as under `lake env`. */
export interface ModuleSetup {
  name: string;
  package?: string;
  isModule: boolean;
  options: Record<string, unknown>;
  dynlibs: unknown[];
  plugins: unknown[];
  importArts: Record<string, never>;
}

/** The name that Lake gives a file outside all libraries. */
const NO_MODULE = "_unknown";
/** How Lake exits under `--no-build` if there is something to build. */
const OUT_OF_DATE = 3;
const NO_IMPORTS: Header = { isModule: false, prelude: false, imports: [] };
/** With its artifact cache on, Lake otherwise leaves compiled modules where the search path does not reach. */
const RESTORING = { LAKE_RESTORE_ARTIFACTS: "true" };
const PASSED_ON = /^(LEAN_PATH|LEAN_SRC_PATH|PATH|(?:DY)?LD_LIBRARY_PATH)=(.*)$/gm;

/** A user's Lake project. Its own modules are built when they are needed, and its dependencies never. */
export class Lake {
  /** The search paths of `lake env`. */
  env: Record<string, string> = {};
  sources!: Sources;
  #lakefile!: Lakefile;
  /** What it was opened with. */
  readonly configuration: string;
  readonly #hasManifest: boolean;
  readonly #queue: PQueue;
  /** By library: a file of it, and Lake's answer for that file. */
  readonly #libraries = memo<{ file: string; setup: Promise<ModuleSetup> }>();

  private constructor(
    readonly root: string,
    readonly dependencies: Dependency[],
    readonly toolchain: Toolchain,
    readonly host: Host,
  ) {
    this.configuration = configurationOf(root);
    this.#hasManifest = existsSync(join(root, MANIFEST));
    this.#queue = new PQueue({ concurrency: this.#hasManifest ? Math.max(2, defaultJobs()) : 1 });
  }

  static async open(root: string, toolchain: Toolchain, host: Host): Promise<Lake> {
    const lake = new Lake(root, await readDependencies(root), toolchain, host);
    const printed = lake.#outputOf(await lake.#run(["env"]), "load the project");
    lake.env = Object.fromEntries([...printed.matchAll(PASSED_ON)].map(([, name = "", value = ""]) => [name, value]));
    const folders = (lake.env.LEAN_SRC_PATH ?? "").split(delimiter).filter(Boolean);
    lake.sources = new Sources(root, lake.dependencies, folders, toolchain.prefix);
    lake.#lakefile = new Lakefile(root, await lake.#configuration());
    return lake;
  }

  /** A file's set-up, with the shared libraries of its imports. Null if those are not up to date. */
  async checkImports(file: string, header: Header): Promise<ModuleSetup | null> {
    const result = await this.#run(["setup-file", file, JSON.stringify(header), "--no-build"]);
    return result.ok ? this.#setupOf(result) : null;
  }

  /** Brings the project's own modules that a file imports up to date, and returns what `checkImports` then would. */
  async buildImports(file: string, header: Header): Promise<ModuleSetup> {
    await this.#requireBuiltDependencies(header);
    this.host.notify(`Building the project's modules that ${relative("", file)} imports.`);
    const build = (): Promise<Finished> => this.#run(["setup-file", file, JSON.stringify(header), "--no-cache"]);
    return this.#setupOf(await withLock(cachePath("locks", hashOf(this.root)), build, this.host.signal));
  }

  /**
   * A file's name and options. Lake is asked for one file of each library, and with no imports, which spares it a walk
   * over all of Mathlib. The other files differ from that one only in their names.
   */
  async setUpFile(path: string, { isModule }: Header): Promise<ModuleSetup> {
    const file = realPath(path);
    const matches = this.#lakefile.matchesOf(file);
    const canBeModule = file.endsWith(".lean") && existsSync(file);
    // A file that fits nothing here may still belong to a dependency around the project.
    const key = canBeModule ? hashOf(matches, matches.includes(true) || dirname(file)) : "";
    const ask = async (): Promise<ModuleSetup> =>
      this.#setupOf(await this.#run(["setup-file", file, JSON.stringify(NO_IMPORTS), "--no-build"]));
    const library = this.#libraries(key, () => ({ file, setup: ask() }));
    const setup = { ...(await library.setup), isModule };
    if (setup.name === NO_MODULE) return setup;
    const sourceFolder = library.file.slice(0, -`${modulePath(setup.name)}.lean`.length);
    return { ...setup, name: moduleName(relative(sourceFolder, file).slice(0, -".lean".length).split("/")) };
  }

  /** Whether a file is a module of one of the project's libraries or programs. */
  builds(path: string): boolean {
    return this.#lakefile.matchesOf(path).includes(true);
  }

  /** Follows the imports through the project's own modules, to those of dependencies. */
  async #requireBuiltDependencies(header: Header): Promise<void> {
    const reached = this.sources.loadOrder(header, ({ dependency }) => !dependency);
    const foreign = reached.filter((name) => this.sources.find(name)?.dependency);
    if (foreign.length === 0) return;
    const result = await this.#run(["build", "--no-build", ...foreign.map((name) => `+${name}`)]);
    if (result.exitCode !== OUT_OF_DATE) return void this.#outputOf(result, "check the dependencies");
    const advice = `${buildAdvice(this.root, this.dependencies).slice(0, -1)}, or \`lake build ${foreign[0]}\`.`;
    throw new FileError(
      `The imports from dependencies (${foreign.slice(0, 3).join(", ")}) are not all built. ${advice}`,
    );
  }

  /** Lake writes a manifest where there is none. The project is left as it was. */
  #run(args: string[]): Promise<Finished> {
    const argv = [join(this.toolchain.prefix, "bin", "lake"), ...args];
    return this.#queue.add(async () => {
      try {
        return await run({ argv, cwd: this.root, env: RESTORING }, { signal: this.host.signal });
      } finally {
        if (!this.#hasManifest) await rm(join(this.root, MANIFEST), { force: true });
      }
    });
  }

  /** The lakefile as TOML, whichever language it is written in. */
  async #configuration(): Promise<string> {
    if (!existsSync(join(this.root, "lakefile.lean"))) return readFileSync(join(this.root, "lakefile.toml"), "utf8");
    return withScratch(async (folder) => {
      const file = join(folder, "lakefile.toml");
      this.#outputOf(await this.#run(["translate-config", "toml", file]), "read the lakefile");
      return readFileSync(file, "utf8");
    });
  }

  #setupOf(result: Finished): ModuleSetup {
    const printed = this.#outputOf(result, "build the imports");
    const setup = JSON.parse(printed.slice(printed.lastIndexOf("\n") + 1)) as ModuleSetup;
    const { name, isModule, dynlibs, plugins } = setup;
    const options = { ...this.#lakefile.optionsOf(name), ...setup.options };
    return { name, package: setup.package, isModule, options, dynlibs, plugins, importArts: {} };
  }

  #outputOf(result: Finished, task: string): string {
    if (!result.ok) throw new FileError(`Lake could not ${task} in ${this.root}: ${complaintOf(result)}`);
    return result.stdout;
  }
}
