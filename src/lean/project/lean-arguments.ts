/** The `-D` options in a project's `moreLeanArgs` and `weakLeanArgs`, which `lake setup-file` leaves out. */
import { parse } from "smol-toml";
import { z } from "zod";
import { modulePath } from "./header.ts";

/** The options of a module, as the text that Lean reads each from. */
export type LeanArguments = (module: string) => Record<string, string>;

const strings = z.array(z.string());
const argumentsSchema = z.object({ weakLeanArgs: strings.default([]), moreLeanArgs: strings.default([]) });
const librarySchema = argumentsSchema.extend({
  name: z.string(),
  roots: strings.optional(),
  globs: strings.optional(),
});
const packageSchema = argumentsSchema.extend({ lean_lib: z.array(librarySchema).default([]) });

export function readLeanArguments(lakefile: string): LeanArguments {
  const project = packageSchema.parse(parse(lakefile));
  return (module) => {
    const library = project.lean_lib.findLast((candidate) => holds(candidate, module));
    const owners = library ? [project, library] : [project];
    const words = [...owners.flatMap((owner) => owner.weakLeanArgs), ...owners.flatMap((owner) => owner.moreLeanArgs)];
    const settings = words.join("\n").matchAll(/^-D\s*([^=\n]+)=(.*)$/gm);
    return Object.fromEntries([...settings].map(([, name = "", value = ""]) => [name, value]));
  };
}

/** A root holds all that lies under it. The glob `A.+` holds only that, `A.*` also `A`, and `A` only itself. */
function holds({ name, roots = [name], globs = [] }: z.infer<typeof librarySchema>, module: string): boolean {
  const path = modulePath(module);
  return [...roots.map((root) => `${root}.*`), ...globs].some((glob) =>
    path === modulePath(glob) ? !glob.endsWith(".+") : /\.[*+]$/.test(glob) && path.startsWith(`${modulePath(glob)}/`),
  );
}
