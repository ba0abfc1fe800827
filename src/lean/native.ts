import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import PQueue from "p-queue";
import type { Build } from "./build.ts";
import { cachePath, hashOf, makeOnce } from "./cache.ts";
import { CompileError, compileWith } from "./compiler.ts";
import type { Host } from "./host.ts";
import { defaultJobs } from "./memory.ts";

/** Lean initializes a plugin through the module that has the file's name. */
const PLUGIN = "Header.so";
/** Optimising would add a minute to the first start, for little: most of the time is spent in Lean's own code. */
const C_FLAGS = ["-c", "-O0", "-fPIC", "-DNDEBUG", "-DLEAN_EXPORTING"];

/**
 * Compiles our modules to machine code, which Lean then runs instead of interpreting them. Where that fails, as it does
 * with no C compiler, the folder is left without a plugin.
 */
export async function savePlugin(build: Build, host: Host): Promise<void> {
  const save = (draft: string): Promise<void> =>
    linkPlugin(build, draft, host).catch(async (error: unknown) => {
      if (!(error instanceof CompileError)) throw error;
      await rm(join(draft, PLUGIN), { force: true });
    });
  await makeOnce(folderOf(build), save, host.signal);
}

export function pluginFlags(build: Build): string[] {
  const file = join(folderOf(build), PLUGIN);
  return existsSync(file) ? [`--plugin=${file}`] : [];
}

async function linkPlugin({ toolchain, folder }: Build, draft: string, host: Host): Promise<void> {
  const programs = join(toolchain.prefix, "bin");
  const env = { LEAN_PATH: folder, PATH: `${programs}:${process.env.PATH}` };
  const call = (...argv: string[]): Promise<void> => compileWith({ argv, cwd: folder, env }, host);
  const [leanc, entry, plugin] = [join(programs, "leanc"), join(draft, "Header.c"), join(draft, PLUGIN)];

  const queue = new PQueue({ concurrency: defaultJobs() });
  const objectOf = async (source: string): Promise<string> => {
    const cached = cachePath("objects", hashOf(toolchain.prefix, toolchain.commit, await readFile(source, "utf8")));
    const compile = (to: string): Promise<void> => call(leanc, ...C_FLAGS, source, "-o", join(to, "module.o"));
    return join(await queue.add(() => makeOnce(cached, compile, host.signal)), "module.o");
  };

  await call(toolchain.path, "-c", entry, "Header.lean");
  const sources = (await readdir(folder, { recursive: true })).filter((file) => file.endsWith(".c"));
  const objects = await Promise.all([entry, ...sources.map((file) => join(folder, file))].map(objectOf));
  await call(leanc, "-shared", "-o", plugin, ...objects);
  await call(toolchain.path, `--plugin=${plugin}`, "--stdin");
}

function folderOf(build: Build): string {
  return cachePath("plugins", basename(build.folder));
}
