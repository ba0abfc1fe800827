import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import PQueue from "p-queue";
import type { Build } from "./build.ts";
import { cachePath, hashOf, makeOnce } from "../cache.ts";
import { CompileError, compileWith } from "./compiler.ts";
import type { Host } from "../host.ts";
import { defaultJobs } from "../pool/memory.ts";

const PROGRAM = "prove-lean";
/** No symbol of ours is exported: Lean would run it in place of a user's function of the same name. */
const C_FLAGS = ["-c", "-fPIC", "-DNDEBUG", "-fvisibility=hidden"];
/** Nearly all the time in our own code goes to testing statements. Optimising the rest would add minutes to the first start. */
const OPTIMISED = "Prove/Auto/Testing/";

/**
 * Compiles our modules to a program that uses the toolchain's shared library, as `lean` does. It starts in a tenth of a
 * second, since it need not import them. Where that fails, as with no C compiler, the folder is left without one.
 */
export async function saveProgram(build: Build, host: Host): Promise<void> {
  const save = (draft: string): Promise<void> =>
    link(build, draft, host).catch(async (error: unknown) => {
      if (!(error instanceof CompileError)) throw error;
      await rm(join(draft, PROGRAM), { force: true });
    });
  await makeOnce(folderOf(build), save, host.signal);
}

export function programOf(build: Build): string | null {
  const file = join(folderOf(build), PROGRAM);
  return existsSync(file) ? file : null;
}

async function link({ toolchain, folder }: Build, draft: string, host: Host): Promise<void> {
  const [programs, libraries] = [join(toolchain.prefix, "bin"), join(toolchain.prefix, "lib", "lean")];
  const env = { LEAN_PATH: folder, PATH: `${programs}:${process.env.PATH}` };
  const call = (...argv: string[]): Promise<void> => compileWith({ argv, cwd: folder, env }, host);
  const [leanc, entry, program] = [join(programs, "leanc"), join(draft, "Main.c"), join(draft, PROGRAM)];

  const queue = new PQueue({ concurrency: defaultJobs() });
  const objectOf = async (source: string): Promise<string> => {
    const flags = [...C_FLAGS, source.startsWith(join(folder, OPTIMISED)) ? "-O2" : "-O0"];
    const key = hashOf(toolchain.prefix, toolchain.commit, flags, await readFile(source, "utf8"));
    const compile = (to: string): Promise<void> => call(leanc, ...flags, source, "-o", join(to, "module.o"));
    return join(await queue.add(() => makeOnce(cachePath("objects", key), compile, host.signal)), "module.o");
  };

  await call(toolchain.path, "-c", entry, "Main.lean");
  const sources = (await readdir(folder, { recursive: true })).filter((file) => file.endsWith(".c"));
  const objects = await Promise.all([entry, ...sources.map((file) => join(folder, file))].map(objectOf));
  await call(leanc, "-leanshared", "-o", program, ...objects, "-lleanshared", `-Wl,-rpath,${libraries}`);
  await call(program);
}

function folderOf({ folder, toolchain }: Build): string {
  return cachePath("programs", hashOf(folder, toolchain.prefix));
}
