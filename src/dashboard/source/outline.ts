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

const MODIFIERS = new Set(["private", "protected", "public", "noncomputable", "partial", "unsafe", "nonrec", "meta"]);

/** These change how the text below them is read. */
const SCOPING = new Set(
  `namespace section end mutual open variable universe set_option attribute include omit export import instance local
   scoped notation infix infixl infixr prefix postfix macro macro_rules syntax elab elab_rules`.split(/\s+/),
);

/** What a command can begin with. */
const STARTING = new Set([...DECLARING, ...MODIFIERS, ...SCOPING, "example", "@", "#"]);

/** What else may stand at the margin, within a declaration. */
const CONTINUING = new Set([
  "|",
  ":",
  "(",
  "{",
  "[",
  "⟨",
  "by",
  "fun",
  "sorry",
  "where",
  "termination_by",
  "decreasing_by",
]);

function code(text: string): string {
  return tokenize(text)
    .map((token) =>
      token.kind === "comment" || token.kind === "string" ? token.text.replace(/[^\n]/g, " ") : token.text,
    )
    .join("");
}

/** The keywords and the dotted names in the text. */
export function fullNames(text: string): string[] {
  return tokenize(text).flatMap((token) => (token.kind === "word" ? token.text : []));
}

/** Every part of every name in the text, but for the names at the heads of its declarations. */
export function cited(text: string): string[] {
  return fullNames(text).flatMap((word, index, all) => (DECLARING.has(all[index - 1] ?? "") ? [] : word.split(".")));
}

/** Every part of every name in the last declaration of the text. */
export function citedByLast(text: string): string[] {
  const all = fullNames(text);
  return all.slice(all.findLastIndex((word) => DECLARING.has(word)) + 2).flatMap((word) => word.split("."));
}

/** The last part of each name that the text declares. */
export function declared(text: string): string[] {
  return fullNames(text)
    .filter((_, index, all) => DECLARING.has(all[index - 1] ?? ""))
    .map((name) => name.split(".").at(-1)!);
}

/** Cuts the text where a command is sure to begin, above its comments. The pieces join to the text, and one may hold several. */
export function commandsOf(text: string): string[] {
  const starts = [0];
  let offset = 0;
  let commentStart: number | null = null;
  // Attributes, modifiers and `… in` belong to the command below them, and so does all of a `mutual` block.
  let keyword = "";
  let isMutual = false;
  for (const { kind, text: token } of tokenize(text)) {
    const atMargin = text[offset - 1] === "\n";
    if (kind === "comment") commentStart ??= atMargin ? offset : null;
    else if (token.trim() !== "") {
      if (atMargin && keyword && !isMutual && STARTING.has(token)) {
        starts.push(commentStart ?? offset);
        keyword = "";
      }
      if (token === "mutual" || token === "end") isMutual = token === "mutual";
      if (token === "in" && SCOPING.has(keyword)) keyword = "";
      else if (!keyword && STARTING.has(token) && token !== "@" && !MODIFIERS.has(token)) keyword = token;
      commentStart = null;
    }
    offset += token.length;
  }
  return starts.map((start, index) => text.slice(start, starts[index + 1]));
}

/**
 * A `proof` only proves or prints something, and a `definition` is a plain one. Neither has any effect on text that does not
 * name it, unless it feeds tactics. Anything else, or anything in doubt, is `other`.
 */
export function kindOf(command: string): "proof" | "definition" | "other" {
  const plain = code(command).trimStart();
  const words = fullNames(plain);
  const atMargin = plain
    .split("\n")
    .slice(1)
    .flatMap((line) => (/^\S/.test(line) ? tokenize(line)[0]!.text : []));
  if (
    words.some((word) => SCOPING.has(word)) ||
    atMargin.some((token) => !STARTING.has(token) && !CONTINUING.has(token))
  )
    return "other";
  const keywords = words.filter((word) => DECLARING.has(word) || word === "example");
  if (keywords.length === 0) return plain.startsWith("#") ? "proof" : "other";
  if (keywords.every((word) => ["theorem", "lemma", "example"].includes(word))) return "proof";
  return keywords.length === 1 && ["def", "abbrev"].includes(keywords[0]!) && !plain.includes("@[")
    ? "definition"
    : "other";
}

/** The last parts of the names whose definitions differ between two texts, or lead to one that does. */
export function changedDefinitions(before: string, after: string): Set<string> {
  if (before === after) return new Set();
  const [old, current] = [definitions(before), definitions(after)];
  const changed = new Set<string>();
  for (const [name, text] of old) {
    if (current.get(name) !== text || cited(text).some((other) => changed.has(other))) changed.add(name);
  }
  return changed;
}

/** Without comments and layout, by the last part of the name. */
function definitions(text: string): Map<string, string> {
  const found = new Map<string, string>();
  for (const command of commandsOf(text).filter((one) => kindOf(one) !== "proof")) {
    const tokens = tokenize(command).filter((token) => token.kind !== "comment" && token.text.trim() !== "");
    for (const name of declared(command))
      found.set(name, (found.get(name) ?? "") + tokens.map((token) => `${token.text} `).join(""));
  }
  return found;
}

/** Every part of each name that the text declares, since `open` may name a namespace that only a declaration makes. */
export function declaredParts(text: string): string[] {
  return fullNames(text).flatMap((word, index, all) => (DECLARING.has(all[index - 1] ?? "") ? word.split(".") : []));
}

export function holdsInstance(text: string): boolean {
  return fullNames(text).includes("instance");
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
