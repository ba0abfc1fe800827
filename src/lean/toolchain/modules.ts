import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { hashOf } from "../cache.ts";
import { readHeader } from "../project/header.ts";
import { memo } from "../host.ts";

/** One of our own Lean modules. */
export interface Module {
  name: string;
  /** Relative to the folder of the sources. */
  file: string;
  text: string;
  imports: Module[];
  /** Of its text and that of all it imports. */
  hash: string;
}

export const SOURCES = fileURLToPath(new URL("../../../lean-project", import.meta.url));
export const MAPPINGS = "Prove.Mappings";
export const INDEXES = "Prove.Indexes";
export const CORE = ["Prove.Server", "Prove.Server.Compiler", "Prove.Judge", "Prove.Gate.Trials"];
/** Our one file of C, relative to the folder of the sources. */
export const FORK = "Prove/Server/fork.c";
/** The optional modules that the drivers call by name. The others give them `methods`. */
export const HOOKS = [MAPPINGS, INDEXES];

const DEFINES_METHODS = /^def (\S+\.)?methods\b/m;

/** The entry modules. An optional one is among the `HOOKS`, or defines `methods` outside the core. */
export function readModules(sources: string): { core: Module[]; optional: Module[] } {
  const modules = memo<Module>();
  const read = (name: string): Module =>
    modules(name, () => {
      const file = `${name.replaceAll(".", "/")}.lean`;
      const text = readFileSync(join(sources, file), "utf8");
      const names = readHeader(text).imports.map(({ module }) => module);
      const imports = names.filter((module) => all.includes(module)).map(read);
      return { name, file, text, imports, hash: hashOf(name, text, ...imports.map(({ hash }) => hash)) };
    });
  const all = readdirSync(join(sources, "Prove"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".lean"))
    .map((file) => `Prove.${file.slice(0, -".lean".length).replaceAll("/", ".")}`)
    .toSorted();
  const core = CORE.map(read);
  const inCore = withImports(core);
  const isEntry = (module: Module): boolean => HOOKS.includes(module.name) || DEFINES_METHODS.test(module.text);
  return { core, optional: all.map(read).filter((module) => !inCore.has(module) && isEntry(module)) };
}

export function withImports(modules: Module[]): Set<Module> {
  const found = new Set(modules);
  for (const module of found) for (const imported of module.imports) found.add(imported);
  return found;
}
