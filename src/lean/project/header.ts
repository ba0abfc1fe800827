/** The start of a file, in the form that Lake takes. It only groups files and asks Lake: Lean parses it again. */
export interface Header {
  isModule: boolean;
  prelude: boolean;
  imports: { module: string; importAll: boolean; isExported: boolean; isMeta: boolean }[];
}

const NAME_PART = String.raw`«[^»]*»|[\p{L}_][\p{L}\p{N}_'!?]*`;
const NAME = new RegExp(`(?:${NAME_PART})(?:\\.(?:${NAME_PART}))*`, "uy");

export function readHeader(text: string): Header {
  const words = leadingWords(text);
  let word = words.next().value;
  const accept = (keyword: string): boolean => {
    const found = word === keyword;
    if (found) word = words.next().value;
    return found;
  };
  const header: Header = { isModule: accept("module"), prelude: accept("prelude"), imports: [] };
  for (;;) {
    const isExported = accept("public") || !header.isModule;
    const isMeta = accept("meta");
    if (!accept("import")) return header;
    const importAll = accept("all");
    if (word === undefined) return header;
    header.imports.push({ module: word, importAll, isExported, isMeta });
    accept(word);
  }
}

/** A file that has nothing but this header. */
export function headerText({ isModule, prelude, imports }: Header): string {
  const lines = imports.map(({ module, importAll, isExported, isMeta }) => {
    const words = [isModule && isExported && "public", isMeta && "meta", "import", importAll && "all", module];
    return words.filter(Boolean).join(" ");
  });
  return [isModule && "module", prelude && "prelude", ...lines].filter(Boolean).join("\n");
}

/** Whether a module is of one of the libraries that come with Lean. */
export function isOfLean(module: string): boolean {
  return /^(Init|Std|Lean|Lake)(\.|$)/.test(module);
}

/** `A.«1.2»` lies at `A/1.2`. */
export function modulePath(module: string): string {
  const parts = module.match(new RegExp(NAME_PART, "gu")) ?? [];
  return parts.map((part) => part.replace(/^«(.*)»$/s, "$1")).join("/");
}

/** The module that lies at `A/1.2` is `A.«1.2»`. */
export function moduleName(parts: string[]): string {
  return parts.map((part) => (/^[A-Za-z_]\w*$/.test(part) ? part : `«${part}»`)).join(".");
}

/** The names that a text starts with, up to the first thing that is neither a name nor a comment. */
function* leadingWords(text: string): Generator<string, undefined> {
  for (let at = skipBlanks(text, 0); ;) {
    NAME.lastIndex = at;
    const word = NAME.exec(text)?.[0];
    if (word === undefined) return;
    yield word;
    at = skipBlanks(text, at + word.length);
  }
}

function skipBlanks(text: string, from: number): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const pair = text.slice(at, at + 2);
    const isDocstring = depth === 0 && /[-!]/.test(text.charAt(at + 2));
    if (pair === "/-" && !isDocstring) [depth, at] = [depth + 1, at + 1];
    else if (pair === "-/" && depth > 0) [depth, at] = [depth - 1, at + 1];
    else if (pair === "--" && depth === 0) at = text.includes("\n", at) ? text.indexOf("\n", at) : text.length;
    else if (depth === 0 && /\S/.test(text.charAt(at))) return at;
  }
  return text.length;
}
