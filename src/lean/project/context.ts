import { delimiter, join } from "node:path";
import type { Build, Driver } from "../toolchain/build.ts";
import type { Header } from "./header.ts";
import type { Lake, ModuleSetup } from "./lake.ts";
import { programOf } from "../toolchain/native.ts";
import type { Command } from "../process.ts";
import type { Source } from "../protocol.ts";
import { confine, type Sandbox } from "../sandbox.ts";

/** What the files that can share a worker have in common: one import header in one project. */
export interface Imports {
  build: Build;
  sandbox: Sandbox;
  lake: Lake | null;
  header: Header;
  /** The whole set-up of the first file that had this header. */
  setup: ModuleSetup | null;
}

/** A source with all that Lean needs to read it. Its path is absolute. */
export interface LeanFile extends Source {
  id: string;
  imports: Imports;
  /** Its own name and options, without the imported files. */
  setup: ModuleSetup | null;
}

/** Runs one of our drivers where the imports can be found. Our build comes first among them, as the drivers expect. */
export function driverCommand(
  imports: Imports,
  driver: Driver,
  env: Record<string, string>,
  scratch?: string,
): Command {
  const { build, sandbox, lake } = imports;
  const searchPath = [build.folder, lake?.env.LEAN_PATH ?? process.env.LEAN_PATH].filter(Boolean).join(delimiter);
  const { path, prefix } = build.toolchain;
  const program = programOf(build);
  const argv = program ? [program, prefix, `${driver}.lean`] : [path, join(build.folder, `${driver}.lean`)];
  // `bv_decide` looks for its solver beside the running program, and then on PATH.
  const PATH = [join(prefix, "bin"), lake?.env.PATH ?? process.env.PATH].filter(Boolean).join(delimiter);
  const variables = { ...lake?.env, ...env, PATH, LEAN_PATH: searchPath };
  return confine(sandbox, { argv, cwd: lake?.root, env: variables }, scratch);
}
