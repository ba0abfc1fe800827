/** What we read in a lakefile ourselves, because `lake setup-file` leaves it out or answers for one file only. */
import { relative, resolve } from "node:path";
import { parse } from "smol-toml";
import { z } from "zod";
import { modulePath } from "./header.ts";

const strings = z.union([z.array(z.string()), z.string().transform((one) => [one])]);
const commonSchema = z.object({
  srcDir: z.string().default("."),
  weakLeanArgs: strings.default([]),
  moreLeanArgs: strings.default([]),
});
const librarySchema = commonSchema.extend({ name: z.string(), roots: strings.optional(), globs: strings.default([]) });
const programSchema = commonSchema.extend({ name: z.string(), root: z.string().optional() });
const packageSchema = commonSchema.extend({
  lean_lib: z.array(librarySchema).default([]),
  lean_exe: z.array(programSchema).default([]),
});

export class Lakefile {
  readonly #package: z.infer<typeof packageSchema>;

  constructor(
    readonly root: string,
    toml: string,
  ) {
    this.#package = packageSchema.parse(parse(toml));
  }

  /** The `-D` options in a module's `moreLeanArgs` and `weakLeanArgs`, as the text that Lean reads each from. */
  optionsOf(module: string): Record<string, string> {
    const path = modulePath(module);
    const library = this.#package.lean_lib.findLast((candidate) => globsOf(candidate).some((glob) => fits(path, glob)));
    const owners = library ? [this.#package, library] : [this.#package];
    const words = [...owners.flatMap((owner) => owner.weakLeanArgs), ...owners.flatMap((owner) => owner.moreLeanArgs)];
    const settings = words.join("\n").matchAll(/^-D\s*([^=\n]+)=(.*)$/gm);
    return Object.fromEntries([...settings].map(([, name = "", value = ""]) => [name, value]));
  }

  /** For each root and glob of each library and program, whether a file fits it. Lake decides by nothing else. */
  matchesOf(file: string): boolean[] {
    const { srcDir, lean_lib: libraries, lean_exe: programs } = this.#package;
    const matches = (folder: string, globs: string[]): boolean[] => {
      const path = relative(resolve(this.root, srcDir, folder), file).replace(/\.lean$/, "");
      return globs.map((glob) => fits(path, glob));
    };
    return [
      ...libraries.flatMap((library) => matches(library.srcDir, globsOf(library))),
      ...programs.flatMap((program) => matches(program.srcDir, [program.root ?? program.name])),
    ];
  }
}

/** A root holds all that lies under it. */
function globsOf({ name, roots = [name], globs }: z.infer<typeof librarySchema>): string[] {
  return [...roots.map((root) => `${root}.*`), ...globs];
}

/** The glob `A.+` holds what lies under `A`, `A.*` also `A`, and `A` only itself. */
function fits(path: string, glob: string): boolean {
  const base = modulePath(glob);
  return path === base ? !glob.endsWith(".+") : /\.[*+]$/.test(glob) && path.startsWith(`${base}/`);
}
