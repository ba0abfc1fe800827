import { FileError, UsageError } from "../../errors.ts";
import { cachePath } from "../cache.ts";
import type { Environment } from "../checker.ts";
import type { Host } from "../host.ts";
import { findInstaller, HOW_TO_GET_LEAN } from "./install.ts";
import { SOURCES } from "./modules.ts";
import { commitsOf, findProject, pinnedToolchain, readDependencies } from "../project/project.ts";
import { findSandbox, type Sandbox } from "../sandbox.ts";
import { testedBuild } from "./self-test.ts";
import { doubtAbout, findToolchain, type Toolchain } from "./toolchain.ts";

/** What a file in some folder would be checked with. */
export interface Inspection {
  lean: Toolchain | null;
  project: { root: string; dependencies: Record<string, string> } | null;
  checker: Environment["checker"] | null;
  modules: string[];
  leftOut: { module: string; error: string }[];
  sandbox: Sandbox;
  cache: string;
  /** What would stop a run, each with its remedy. */
  problems: string[];
  warnings: string[];
}

/** Builds the checker if it has to, but installs nothing. */
export async function inspect(folder: string, coreOnly: boolean, host: Host): Promise<Inspection> {
  const problems: string[] = [];
  const noted = notingIn(problems);
  const root = findProject(folder);
  const pinned = pinnedToolchain(root ?? folder);
  const [sandbox, lean] = await Promise.all([findSandbox(), findToolchain(pinned, host).catch(noted)]);
  const warnings = [lean && doubtAbout(lean, pinned)].filter((warning) => warning !== null);
  if (!lean && problems.length === 0) {
    const installer = findInstaller();
    if (installer) warnings.push(`Lean is not installed yet. The first run installs it with ${installer}.`);
    else problems.push(`Lean was not found. ${HOW_TO_GET_LEAN}`);
  }
  const dependencies = root ? await readDependencies(root).catch(noted) : null;
  const built = lean && (await testedBuild(lean, sandbox, SOURCES, coreOnly, host).catch(noted));
  const { checker = null, modules = [], leftOut = [] } = built ?? {};
  const project = root ? { root, dependencies: commitsOf(dependencies ?? []) } : null;
  return { lean, project, checker, modules, leftOut, sandbox, cache: cachePath(), problems, warnings };
}

/** A `catch` handler that lists what the user can mend, and lets a bug through. */
export function notingIn(problems: string[]): (error: unknown) => null {
  return (error) => {
    if (!(error instanceof UsageError || error instanceof FileError)) throw error;
    problems.push(error.message);
    return null;
  };
}
