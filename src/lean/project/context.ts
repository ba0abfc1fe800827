import { delimiter, join } from "node:path";
import type { Build, Driver } from "../toolchain/build.ts";
import type { Header } from "./header.ts";
import type { Lake, ModuleSetup } from "./lake.ts";
import { searchPathOf } from "./search-path.ts";
import type { Snapshot } from "./snapshot.ts";
import { programOf } from "../toolchain/native.ts";
import type { Command } from "../process.ts";
import type { Source } from "../protocol.ts";
import { confine, type Sandbox } from "../sandbox.ts";

/** What the files that can share a worker have in common: the same imports in one project. */
export interface Imports {
  build: Build;
  sandbox: Sandbox;
  lake: Lake | null;
  header: Header;
  /** The options of the first file that had this header, and the shared libraries that the imports need. */
  setup: ModuleSetup | null;
  snapshot: Pick<Snapshot, "modules" | "isOutdated">;
  /** A folder of compiled modules that stand in for the project's own. */
  overlay?: string;
}

/** A source with all that Lean needs to read it. Its path is absolute. */
export interface LeanFile extends Source {
  id: string;
  imports: Imports;
  /** Its own name and options. */
  setup: ModuleSetup | null;
}

/** Runs one of our drivers. Our build comes first on the search path, as they expect. */
export function driverCommand(
  imports: Imports,
  driver: Driver,
  env: Record<string, string>,
  scratch?: string,
): Command {
  const { build } = imports;
  const { path, prefix } = build.toolchain;
  const program = programOf(build);
  const argv = program ? [program, prefix, `${driver}.lean`] : [path, join(build.folder, `${driver}.lean`)];
  const LEAN_PATH = [build.folder, ...searchPathOf(imports)].join(delimiter);
  return projectCommand(imports, argv, { ...env, LEAN_PATH }, scratch);
}

/** Runs a program in the sandbox, where the imports can be found. */
export function projectCommand(
  imports: Imports,
  argv: string[],
  env: Record<string, string>,
  scratch?: string,
): Command {
  const { build, sandbox, lake } = imports;
  // `bv_decide` looks for its solver beside the running program, and then on PATH.
  const PATH = [join(build.toolchain.prefix, "bin"), lake?.env.PATH ?? process.env.PATH]
    .filter(Boolean)
    .join(delimiter);
  const variables = { ...lake?.env, PATH, LEAN_PATH: searchPathOf(imports).join(delimiter), ...env };
  return confine(sandbox, { argv, cwd: lake?.root, env: variables }, scratch);
}
