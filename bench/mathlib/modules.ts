/** The problems as files of Lean's module system. */
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { execa } from "execa";
import { moduleName, modulePath, readHeader } from "../../src/lean/project/header.ts";
import type { Problems } from "./project.ts";
import { asModule } from "../../test/support/modules.ts";

/**
 * Lends `work` copies of the problems in module form, in a folder of their library. A module imports only modules, so
 * the project's plain files that they import are copied too, and built beforehand.
 */
export async function withModuleForm<Result>(
  problems: Problems,
  work: (modules: Problems) => Promise<Result>,
): Promise<Result> {
  const { root, lake, files, folder } = problems;
  if (files.every(isModule)) return work({ ...problems, isModule: true });
  const [library = ""] = relative(root, folder).split("/");
  const scratch = mkdtempSync(join(root, library, "Modules"));
  const placeOf = (path: string): string => join(scratch, relative(root, path));
  const imported = new Set<string>();

  const copy = (file: string): string => {
    const place = placeOf(file);
    if (existsSync(place)) return place;
    mkdirSync(dirname(place), { recursive: true });
    writeFileSync(place, asModule(readFileSync(file, "utf8"), redirect));
    return place;
  };
  const redirect = (module: string): string => {
    const file = join(root, `${modulePath(module)}.lean`);
    if (!existsSync(file) || isModule(file)) return module;
    const name = moduleName(relative(root, copy(file)).slice(0, -".lean".length).split("/"));
    imported.add(`+${name}`);
    return name;
  };

  try {
    const copies = files.map(copy);
    // One that fails to build shows as an error of its importers.
    if (imported.size > 0) await execa(lake, ["build", ...imported], { cwd: root, reject: false });
    return await work({ ...problems, folder: placeOf(folder), files: copies, isModule: true });
  } finally {
    const built = ["lib/lean", "ir"].map((kind) => join(root, ".lake/build", kind, library, basename(scratch)));
    for (const path of [scratch, ...built]) rmSync(path, { recursive: true, force: true });
  }
}

function isModule(file: string): boolean {
  return readHeader(readFileSync(file, "utf8")).isModule;
}
