import { existsSync } from "node:fs";
import { copyFile, link, mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import PQueue from "p-queue";
import { UsageError } from "../errors.ts";
import { cachePath, hashOf, makeOnce } from "./cache.ts";
import { type Host, memo } from "./host.ts";
import { defaultJobs } from "./memory.ts";
import { type Module, withImports } from "./modules.ts";
import { complaintOf, run } from "./process.ts";
import type { Toolchain } from "./toolchain.ts";

/** Lean rejected one of our modules. */
export class CompileError extends Error {}

/** Compiles our modules with one toolchain. Each has a folder in the cache, named by its content. */
export class Compiler {
  readonly #queue = new PQueue({ concurrency: defaultJobs() });
  readonly #compiled = memo<Promise<string>>();

  constructor(
    readonly toolchain: Toolchain,
    readonly host: Host,
  ) {}

  isCompiled(module: Module): boolean {
    return existsSync(this.#folderOf(module));
  }

  /** Compiles a module after its imports, and returns the folder that holds the result. */
  compile(module: Module): Promise<string> {
    return this.#compiled(module.hash, async () => {
      await Promise.all(module.imports.map((imported) => this.compile(imported)));
      return makeOnce(
        this.#folderOf(module),
        (draft) => this.#queue.add(() => this.#runLean(module, draft)),
        this.host.signal,
      );
    });
  }

  /** Lean looks for all of `Prove` in one folder. This makes `folder` that one, for these modules and their imports. */
  async gather(modules: Module[], folder: string): Promise<void> {
    for (const module of withImports(modules)) {
      const [from, to] = [await this.compile(module), join(folder, dirname(module.file))];
      await mkdir(to, { recursive: true });
      for (const name of await readdir(from)) {
        await link(join(from, name), join(to, name)).catch(() => copyFile(join(from, name), join(to, name)));
      }
    }
  }

  /** Compiles the text that was hashed, whatever has happened to its file since. */
  async #runLean(module: Module, draft: string): Promise<void> {
    const work = join(draft, "work");
    await mkdir(join(work, dirname(module.file)), { recursive: true });
    await writeFile(join(work, module.file), module.text);
    await this.gather(module.imports, work);
    const output = join(draft, `${module.name.split(".").at(-1)}.olean`);
    const argv = [this.toolchain.path, "-o", output, module.file];
    const result = await run({ argv, cwd: work, env: { LEAN_PATH: work } }, { signal: this.host.signal });
    if (result.killed)
      throw new UsageError(`Lean keeps being killed while it compiles ${module.name}. Is memory short?`);
    if (!result.ok) throw new CompileError(complaintOf(result));
    await rm(work, { recursive: true });
  }

  #folderOf(module: Module): string {
    return cachePath("modules", `${module.name}-${hashOf(this.toolchain.commit, module.hash)}`);
  }
}
