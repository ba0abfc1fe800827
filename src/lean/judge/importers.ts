/** Whether the project still builds once a file is solved in place. */
import { readFile } from "node:fs/promises";
import { FileError } from "../../errors.ts";
import { realPath } from "../../real-path.ts";
import type { LeanFile } from "../project/context.ts";
import type { Lake } from "../project/lake.ts";
import type { SourceModule } from "../project/sources.ts";
import { OverlayError, type Overlays } from "./overlay.ts";

/** The first error that `solution` brings about in the modules that import `file`. One that fails as it is does not count. */
export async function brokenImporter(overlays: Overlays, file: LeanFile, solution: string): Promise<string | null> {
  const { lake } = file.imports;
  const path = realPath(file.path);
  const modules = lake?.sources.dependentsOf(path).filter((module) => lake.builds(module.path)) ?? [];
  if (!lake || modules.length < 2) return null;

  /** The error of each module that fails, or that imports one which does. */
  const errorsWith = async (text: string | null): Promise<Map<string, string>> => {
    const [compiled, errors] = [new Map<string, string>(), new Map<string, string>()];
    for (const module of modules) {
      const inherited = module.header.imports.map((one) => errors.get(one.module)).find(Boolean);
      try {
        if (inherited) throw new OverlayError(inherited);
        await buildOtherImports(lake, module, modules);
        const own = (module.path === path ? text : null) ?? (await readFile(module.path, "utf8"));
        compiled.set(module.name, await overlays.compile(file.imports, lake, module, own, compiled));
      } catch (error) {
        if (!(error instanceof OverlayError || error instanceof FileError)) throw error;
        errors.set(module.name, error.message);
      }
    }
    return errors;
  };

  const errors = await errorsWith(solution);
  const earlier = errors.size > 0 ? await errorsWith(null) : errors;
  return [...errors].find(([name]) => !earlier.has(name))?.[1] ?? null;
}

async function buildOtherImports(lake: Lake, { path, header }: SourceModule, compiled: SourceModule[]): Promise<void> {
  const imports = header.imports.filter(({ module }) => !compiled.some(({ name }) => name === module));
  const others = { ...header, imports };
  if (imports.length > 0 && !(await lake.checkImports(path, others))) await lake.buildImports(path, others);
}
