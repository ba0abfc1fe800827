/** Whether the project still builds once a file is solved in place. */
import { FileError } from "../../errors.ts";
import { realPath } from "../../real-path.ts";
import type { LeanFile } from "../project/context.ts";
import type { Lake } from "../project/lake.ts";
import type { SourceModule, Sources } from "../project/sources.ts";
import type { Source } from "../protocol.ts";
import { OverlayError, type Overlays } from "./overlay.ts";

/**
 * The first error that `copies` bring about in the modules of `file`'s project that import them. A module that fails as it
 * is does not count.
 */
export async function brokenImporter(overlays: Overlays, file: LeanFile, copies: Source[]): Promise<string | null> {
  const { lake } = file.imports;
  if (!lake) return null;
  const paths = copies.map(({ path }) => realPath(path));

  /** The error of each module that fails, or that imports one which does. */
  const errorsWith = async (sources: Sources): Promise<Map<string, string>> => {
    const modules = sources.dependentsOf(paths).filter(({ path }) => lake.builds(path));
    const [compiled, errors] = [new Map<string, string>(), new Map<string, string>()];
    if (modules.every(({ path }) => paths.includes(path))) return errors;
    for (const module of modules) {
      const inherited = module.header.imports.map((one) => errors.get(one.module)).find(Boolean);
      try {
        if (inherited) throw new OverlayError(inherited);
        await buildOtherImports(lake, module, modules);
        compiled.set(module.name, await overlays.compile(file, sources, module, compiled));
      } catch (error) {
        if (!(error instanceof OverlayError || error instanceof FileError)) throw error;
        errors.set(module.name, error.message);
      }
    }
    return errors;
  };

  const errors = await errorsWith(lake.sources.with(copies));
  const earlier = errors.size > 0 ? await errorsWith(lake.sources) : errors;
  return [...errors].find(([name]) => !earlier.has(name))?.[1] ?? null;
}

async function buildOtherImports(lake: Lake, { path, header }: SourceModule, compiled: SourceModule[]): Promise<void> {
  const imports = header.imports.filter(({ module }) => !compiled.some(({ name }) => name === module));
  const others = { ...header, imports };
  if (imports.length > 0 && !(await lake.checkImports(path, others))) await lake.buildImports(path, others);
}
