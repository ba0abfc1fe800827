/** The start of a file, in the form that Lake takes. It only groups files and asks Lake: Lean parses it again. */
export interface Header {
  isModule: boolean;
  prelude: boolean;
  imports: { module: string; importAll: boolean; isExported: boolean; isMeta: boolean }[];
}

const NAME_PART = String.raw`«[^»]*»|[\p{L}_][\p{L}\p{N}_'!?]*`;
const NAME = new RegExp(`(?:${NAME_PART})(?:\\.(?:${NAME_PART}))*`, "uy");

export function readHeader(text: string): Header {
  return parseHeader(text).header;
}

/** The insertion that makes a text import `modules` too. Its offset counts UTF-8 bytes. */
export function importing(text: string, modules: string[]): { start: number; end: number; text: string } {
  const { header, end } = parseHeader(text);
  const missing = modules.filter(
    (module) => !header.imports.some((one) => modulePath(one.module) === modulePath(module)),
  );
  const lines = missing.map((module) => `${header.isModule ? "public " : ""}import ${module}`);
  const start = Buffer.byteLength(text.slice(0, end));
  const inserted = lines.map((line) => (end > 0 ? `\n${line}` : `${line}\n`)).join("");
  return { start, end: start, text: end === 0 && inserted ? `${inserted}\n` : inserted };
}

/** `end` is the index behind its last word. */
function parseHeader(text: string): { header: Header; end: number } {
  const words = leadingWords(text);
  let [word, wordEnd = 0] = words.next().value ?? [];
  let accepted = 0;
  const accept = (keyword: string): boolean => {
    if (word !== keyword) return false;
    accepted = wordEnd;
    [word, wordEnd = 0] = words.next().value ?? [];
    return true;
  };
  const header: Header = { isModule: accept("module"), prelude: accept("prelude"), imports: [] };
  for (;;) {
    const end = accepted;
    const isExported = accept("public") || !header.isModule;
    const isMeta = accept("meta");
    if (!accept("import")) return { header, end };
    const importAll = accept("all");
    if (word === undefined) return { header, end };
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
function* leadingWords(text: string): Generator<[word: string, end: number], undefined> {
  for (let at = skipBlanks(text, 0); ;) {
    NAME.lastIndex = at;
    const word = NAME.exec(text)?.[0];
    if (word === undefined) return;
    yield [word, at + word.length];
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
