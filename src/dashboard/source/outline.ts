/** What must be known of Lean text to leave parts of it out and to join it to other text. */
import { tokenize } from "./tokens.ts";

const DECLARING = new Set([
  "theorem",
  "lemma",
  "def",
  "abbrev",
  "instance",
  "inductive",
  "structure",
  "class",
  "opaque",
  "axiom",
]);

function code(text: string): string {
  return tokenize(text)
    .map((token) =>
      token.kind === "comment" || token.kind === "string" ? token.text.replace(/[^\n]/g, " ") : token.text,
    )
    .join("");
}

function words(text: string): string[] {
  return tokenize(text).flatMap((token) => (token.kind === "word" ? token.text : []));
}

/** Every part of every name in the text, but for the names at the heads of its declarations. */
export function cited(text: string): string[] {
  return words(text).flatMap((word, index, all) => (DECLARING.has(all[index - 1] ?? "") ? [] : word.split(".")));
}

/** Every part of every name in the last declaration of the text. */
export function citedByLast(text: string): string[] {
  const all = words(text);
  return all.slice(all.findLastIndex((word) => DECLARING.has(word)) + 2).flatMap((word) => word.split("."));
}

/** The last part of each name that the text declares. */
export function declared(text: string): string[] {
  return words(text)
    .filter((_, index, all) => DECLARING.has(all[index - 1] ?? ""))
    .map((name) => name.split(".").at(-1)!);
}

export function holdsInstance(text: string): boolean {
  return words(text).includes("instance");
}

/** Whether a tactic may use the text without naming it. */
export function feedsTactics(text: string): boolean {
  return /@\[[^\]]*\b(simp|grind|aesop|ext|norm_cast|gcongr|fun_prop|refl|symm|trans)\b/.test(code(text));
}

/** `text` under the `open … in` and its kin that stand before `command`. */
export function underPrefixOf(command: string, text: string): string {
  const prefixes = code(command).matchAll(/\s*(?:open|set_option|variable|omit|include|attribute)\b[^]*?\sin\b/gy);
  const lines = Array.from(prefixes, ({ index, 0: whole }) =>
    command.slice(index, index + whole.length - "in".length).trim(),
  );
  return lines.length === 0 ? text : ["section", ...lines, text, "end"].join("\n");
}

/** The text, with an `end` for each namespace and section that it leaves open. */
export function closed(text: string): string {
  const open: string[] = [];
  const scopes = /^(?:@\[.*?\] *)?(?:(?:public|noncomputable|meta) +)*(namespace|section|mutual|end)\b *(\S*)/gm;
  for (const [, keyword, name = ""] of code(text).replace(/^ +/gm, "").matchAll(scopes)) {
    const parts = keyword === "mutual" ? [""] : name.split(".");
    if (keyword === "end") open.splice(-parts.length);
    else open.push(...parts);
  }
  return [text.trimEnd(), ...open.toReversed().map((name) => `end ${name}`.trim())].join("\n\n") + "\n";
}

/** The modules that a file imports, and the file without its header. */
export function splitHeader(text: string): { imports: string[]; body: string } {
  const [header] = /^(?:\s*(?:module\b|(?:public\s+)?(?:meta\s+)?import\s+(?:all\s+)?\S+))*/.exec(code(text))!;
  const imports = Array.from(header.matchAll(/import\s+(?:all\s+)?(\S+)/g), (match) => match[1]!);
  const comments = tokenize(text.slice(0, header.length)).flatMap((token) =>
    token.kind === "comment" ? token.text : [],
  );
  return { imports, body: [...comments, text.slice(header.length).trimStart()].join("\n") };
}
