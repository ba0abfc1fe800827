import { existsSync } from "node:fs";
import { copyFile, link, mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import PQueue from "p-queue";
import { UsageError } from "../../errors.ts";
import { cachePath, makeOnce } from "../cache.ts";
import { type Host, memo } from "../host.ts";
import { defaultJobs } from "../pool/memory.ts";
import { type Module, withImports } from "./modules.ts";
import { type Command, complaintOf, run } from "../process.ts";
import type { Toolchain } from "./toolchain.ts";

/** A compiler rejected our code. */
export class CompileError extends Error {}

/** A compiler that was killed has said nothing about the code, so that is not remembered as a rejection. */
export async function compileWith(command: Command, { signal }: Host): Promise<void> {
  const result = await run(command, { signal });
  if (result.killed) throw new UsageError(`${command.argv[0]} keeps being killed. Is memory short?`);
  if (!result.ok) throw new CompileError(complaintOf(result));
}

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
    const output = join(draft, basename(module.file, ".lean"));
    const argv = [this.toolchain.path, "-o", `${output}.olean`, "-c", `${output}.c`, module.file];
    await compileWith({ argv, cwd: work, env: { LEAN_PATH: work } }, this.host);
    await rm(work, { recursive: true });
  }

  #folderOf(module: Module): string {
    return cachePath("modules", this.toolchain.commit.slice(0, 12), `${module.name}-${module.hash}`);
  }
}
