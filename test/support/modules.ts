/** With `PROVE_TEST_MODULES=1`, tests and benchmarks take their problems as files of Lean's module system. */
import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { globSync } from "tinyglobby";
import { readHeader } from "../../src/lean/project/header.ts";

export const USES_MODULES = process.env.PROVE_TEST_MODULES === "1";

const IMPORTS = /(?:^(?:prelude|import .*)\n+)+(?:\/-![^]*?-\/\n)?/m;

/** As formal-conjectures writes its modules: all is public and exposed, from the module's docstring on. */
export function asModule(text: string, rename = (module: string): string => module): string {
  if (readHeader(text).isModule) return text;
  const [head = ""] = IMPORTS.exec(text) ?? [];
  const imports = head.replace(/^import +(\S+)/gm, (_, module: string) => `public import ${rename(module)}`);
  return text.replace(head, () => `module\n\n${imports}\n@[expose] public section\n\n`);
}

export function inForm(text: string): string {
  return USES_MODULES ? asModule(text) : text;
}

/** Rewrites a Lean file, or all in a folder. */
export function putInForm(path: string): void {
  if (!USES_MODULES) return;
  const files = statSync(path).isDirectory() ? globSync("**/*.lean", { cwd: path, absolute: true }) : [path];
  for (const file of files) writeFileSync(file, asModule(readFileSync(file, "utf8")));
}

/** Files and folders that need no Lake project, or their copies in `scratch`. */
export function pathsInForm(paths: string[], scratch: string): string[] {
  if (!USES_MODULES) return paths;
  return paths.map((path, index) => {
    const copy = join(scratch, "modules", `${index}`, basename(path));
    cpSync(path, copy, { recursive: true });
    putInForm(copy);
    return copy;
  });
}
