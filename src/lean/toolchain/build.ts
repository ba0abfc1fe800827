import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { UsageError } from "../../errors.ts";
import { count } from "../../format.ts";
import { cachePath, hashOf, makeOnce, sweepScratch } from "../cache.ts";
import type { Environment } from "../checker.ts";
import { CompileError, Compiler } from "./compiler.ts";
import type { Host } from "../host.ts";
import { CORE, FORK, HOOKS, INDEXES, MAPPINGS, type Module, readModules, withImports } from "./modules.ts";
import type { Toolchain } from "./toolchain.ts";

export type Driver = "Server" | "Compile" | "Judge";

/** Our Lean code, as far as it compiles with one toolchain. */
export interface Build {
  toolchain: Toolchain;
  /** Holds the compiled modules, and a file to run for each driver. */
  folder: string;
  checker: Environment["checker"];
  /** The optional modules in use. */
  modules: string[];
  leftOut: { module: string; error: string }[];
}

type Choice = Pick<Build, "modules" | "leftOut">;

interface Recipe {
  core: Module[];
  optional: Module[];
  fork: string;
  folder: string;
}

const PROGRESS_MS = 15_000;

function recipeOf(toolchain: Toolchain, sources: string, coreOnly: boolean): Recipe {
  const { core, optional: offered } = readModules(sources);
  const optional = coreOnly ? [] : offered;
  const hashes = [...core, ...optional].map(({ hash }) => hash);
  const names = optional.map(({ name }) => name);
  const program = [realpathSync(toolchain.path), statSync(toolchain.path).size, toolchain.commit];
  const fork = readFileSync(join(sources, FORK), "utf8");
  return { core, optional, fork, folder: cachePath("builds", hashOf(program, drivers(names), hashes, fork)) };
}

export function isBuilt(toolchain: Toolchain, sources: string, coreOnly: boolean): boolean {
  return existsSync(recipeOf(toolchain, sources, coreOnly).folder);
}

/** Builds what builds, once for each toolchain and each state of the sources. */
export async function build(toolchain: Toolchain, sources: string, coreOnly: boolean, host: Host): Promise<Build> {
  const { core, optional, fork, folder } = recipeOf(toolchain, sources, coreOnly);
  const make = async (draft: string): Promise<void> => {
    await writeFile(join(draft, "fork.c"), fork);
    await fill(draft, new Compiler(toolchain, host), core, optional);
  };
  await makeOnce(folder, make, host.signal);
  const { modules, leftOut } = JSON.parse(await readFile(join(folder, "choice.json"), "utf8")) as Choice;
  const checker = modules.length === 0 ? "core" : leftOut.length === 0 ? "full" : "partial";
  return { toolchain, folder, checker, modules, leftOut };
}

async function fill(draft: string, compiler: Compiler, core: Module[], optional: Module[]): Promise<void> {
  const { toolchain, host } = compiler;
  const missing = [...withImports([...core, ...optional])].filter((module) => !compiler.isCompiled(module));
  const what = optional.length === 0 ? "the checker's core" : "the checker";
  if (missing.length > 0)
    host.notify(`Building ${what} for Lean ${toolchain.version}, once: ${count(missing.length, "module")}.`);
  await sweepScratch();
  const progress = setInterval(() => {
    const done = missing.filter((module) => compiler.isCompiled(module));
    host.notify(`Building ${what}: ${done.length} of ${count(missing.length, "module")}.`);
  }, PROGRESS_MS);
  const errorOf = (module: Module): Promise<string | null> =>
    compiler.compile(module).then(
      () => null,
      (error: unknown) => (error instanceof CompileError ? error.message : Promise.reject(error)),
    );
  const [coreErrors, errors] = await Promise.all([
    Promise.all(core.map(errorOf)),
    Promise.all(optional.map(errorOf)),
  ]).finally(() => clearInterval(progress));
  const fatal = coreErrors.find((error) => error !== null);
  if (fatal) {
    throw new UsageError(`The checker does not build with Lean ${toolchain.version} (${toolchain.path}): ${fatal}`);
  }

  const built = optional.filter((_, index) => errors[index] === null);
  const choice: Choice = {
    modules: built.map(({ name }) => name),
    leftOut: optional.flatMap(({ name }, index) => (errors[index] ? [{ module: name, error: errors[index] }] : [])),
  };
  await compiler.gather([...core, ...built], draft);
  await writeFile(join(draft, "choice.json"), JSON.stringify(choice));
  for (const [name, text] of Object.entries(drivers(choice.modules))) {
    await writeFile(join(draft, `${name}.lean`), text);
  }
}

/** `Main` is compiled to a program that can be each driver. The others are for `lean` to interpret where that fails. */
function drivers(modules: string[]): Record<Driver | "Main", string> {
  const header = [...CORE, ...modules].map((name) => `import ${name}\n`).join("");
  const lists = modules
    .filter((name) => !HOOKS.includes(name))
    .map((name) => `${name}.methods.map (CoeTC.coe (β := Prove.Optional))`);
  const methods = `(${lists.join(" ++ ") || "[]"})`;
  const shared = (name: string, plain: string): string =>
    modules.includes(MAPPINGS) ? `(${MAPPINGS}.${name} (← Lean.getEnv))` : plain;
  const importer = shared("importer", "Prove.Importer.plain");
  const prepare = modules.includes(INDEXES) ? `${INDEXES}.install *> ` : "";
  return {
    Server: `${header}run_cmd (${prepare}Prove.serve ${importer} ${methods} : IO Unit)\n`,
    Compile: `${header}run_cmd Prove.serveCompiles ${importer} (Prove.fileMethods ${methods}) none\n`,
    Judge: `${header}run_cmd Prove.serveVerdicts ${shared("constants", "Prove.importPlainly")}\n`,
    Main: `${header}@[extern "prove_fork"] opaque fork : IO Bool
def main (arguments : List String) : IO Unit := do
  let [sysroot, driver] := arguments | return
  Lean.initSearchPath sysroot
  match driver with
  | "Server.lean" => ${prepare}Prove.serve Prove.Importer.plain ${methods}
  | "Compile.lean" => Prove.serveCompiles Prove.Importer.plain (Prove.fileMethods ${methods}) (some fork)
  | _ => Prove.serveVerdicts Prove.importPlainly
`,
  };
}
