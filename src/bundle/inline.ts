/** One text with a theorem and all that it needs of the user's own modules. */
import type { LocalLean } from "../lean/local.ts";
import { type Header, isOfLean, readHeader } from "../lean/project/header.ts";
import type { Lake } from "../lean/project/lake.ts";
import type { Source } from "../lean/protocol.ts";
import { ask } from "./protocol.ts";

export interface Origin {
  lean: LocalLean;
  lake: Lake | null;
  /** The solved copy that holds the theorem. */
  source: Source;
  theorem: string;
  /** Of one of the project's modules, with its proofs. */
  solvedText: (path: string) => Promise<string>;
}

export interface Inlined {
  /** The notices of copyright, and the imports. */
  header: string;
  imports: string[];
  body: string;
  /** The names of the project's declarations that it has. */
  declared: string[];
}

/** `import Mathlib` brings all that these libraries have to offer a statement. */
const UNDER_MATHLIB = /^(Mathlib\.|(Init|Std|Lean|Batteries|Aesop|Qq|Plausible)(\.|$))/;
const COPYRIGHT = /^\s*(\/-(?![-!])(?:(?!-\/)[^])*copyright[^]*?-\/)/i;
/** Options that have no say in what a text means. */
const COSMETIC = /^(weak|linter|pp|warn|warningAsError|doc|google|experimental)\b/;

export async function inline(origin: Origin, isGenerous: boolean): Promise<Inlined> {
  const { lean, lake, source, theorem, solvedText } = origin;
  const { own, foreign } = importsOf(readHeader(source.text), lake);
  const roots = new Map<string, string[]>();
  const parts: { source: Source; text: string }[] = [];
  const declared: string[] = [];
  const cut = async (from: Source, names: string[]): Promise<void> => {
    const slice = await ask(lean, "slice", { source: from, roots: names, challenge: [], axioms: [], isGenerous });
    for (const { module, name } of slice.imported) {
      const path = lake!.sources.find(module)!.path;
      roots.set(path, [...(roots.get(path) ?? []), name]);
    }
    declared.push(...slice.declared);
    parts.unshift({ source: from, text: [...(await optionsOf(from, lake)), slice.text].join("\n\n") });
  };

  await cut(source, [theorem]);
  for (const path of own.toReversed()) {
    const names = roots.get(path);
    if (names) await cut({ path, text: await solvedText(path) }, names);
  }
  const imports = foreign.includes("Mathlib") ? foreign.filter((module) => !UNDER_MATHLIB.test(module)) : foreign;
  const notices = new Set(parts.flatMap((part) => COPYRIGHT.exec(part.source.text)?.[1] ?? []));
  const header = [...notices, imports.map((module) => `import ${module}`).join("\n")].filter(Boolean).join("\n\n");
  // What a module opens or sets must end with it.
  const texts = parts.map(({ text }, index) => (index < parts.length - 1 ? `section\n\n${text}\n\nend` : text));
  return { header, imports, body: texts.join("\n\n"), declared };
}

/** The paths of the project's modules, each after those that it imports, and the names of all that those import. */
function importsOf(header: Header, lake: Lake | null): { own: string[]; foreign: string[] } {
  const order =
    lake?.sources.loadOrder(header, ({ dependency }) => !dependency) ?? header.imports.map(({ module }) => module);
  const pathOf = (module: string): string[] => {
    const found = isOfLean(module) ? undefined : lake?.sources.find(module);
    return found && !found.dependency ? [found.path] : [];
  };
  return { own: order.flatMap(pathOf), foreign: order.filter((module) => pathOf(module).length === 0) };
}

async function optionsOf({ path, text }: Source, lake: Lake | null): Promise<string[]> {
  const { options = {} } = (await lake?.setUpFile(path, readHeader(text))) ?? {};
  const lines = Object.entries(options)
    .filter(([name]) => !COSMETIC.test(name))
    .map(([name, value]) => `set_option ${name} ${JSON.stringify(value)}`);
  return lines.length > 0 ? [lines.join("\n")] : [];
}
