/** The Markdown side of a reply. What is inside a block is for Lean to read. */

export interface Block {
  /** In lower case, and empty if the fence names none. */
  language: string;
  code: string;
}

export interface Markdown {
  /** The text outside the blocks. */
  prose: string;
  blocks: Block[];
  /** The last block has no closing fence. */
  unclosed: boolean;
}

const OPENING = /^(.*?)(`{3,}|~{3,})[ \t]*([\w+-]*)[^`~]*$/;
const CODE_AFTER_FENCE = /^(`{3,9}(?:lean4?)?) ?(?=(?:theorem|lemma|example|by|import) )/gm;
const THINKING = /<think(?:ing)?>/;
const THOUGHT = /<\/think(?:ing)?>/;

/** In so many blocks a comment is followed past a fence. In all of them, reading would take quadratic time. */
const BLOCKS_WITH_COMMENTS = 20;

/** Splits a reply into prose and fenced blocks. What the model only thought is left out. */
export function readMarkdown(reply: string): Markdown {
  const lines = reply
    .replace(/^\uFEFF/, "")
    .replace(CODE_AFTER_FENCE, "$1\n")
    .split(/\r\n?|\n/);
  let prose: string[] = [];
  let blocks: Block[] = [];
  let thinking = false;
  let unclosed = false;
  for (let index = 0; index < lines.length; index++) {
    const pieces = (lines[index] ?? "").split(THOUGHT);
    // Some chat templates open the thought in the prompt, so its end is all that the reply shows.
    if (pieces.length > 1 && !thinking && !THINKING.test(pieces[0] ?? "")) [prose, blocks] = [[], []];
    if (pieces.length > 1) thinking = false;
    if (thinking) continue;
    const [line = "", ...thought] = (pieces.at(-1) ?? "").split(THINKING);
    thinking = thought.length > 0;
    const fence = thinking ? null : openingOf(line);
    if (!fence) {
      prose.push(line);
      continue;
    }
    const end = closingOf(lines, index + 1, fence.marker, blocks.length < BLOCKS_WITH_COMMENTS);
    unclosed = end === lines.length;
    // A lone fence below text that no fence opened closes that text.
    if (unclosed && fence.language === "" && blocks.length === 0 && prose.some((above) => above.trim())) {
      const after = lines.slice(index + 1).join("\n");
      return { prose: `${prose.join("\n")}\n\n${after}`.trimEnd(), blocks, unclosed: false };
    }
    const body = lines.slice(index + 1, end);
    const last = lines[end]?.trimEnd().replace(/(?<![`~])(?:`+|~+)$/, "") ?? "";
    const unquoted = (inner: string): string => (/^\s*>/.test(line) ? inner.replace(/^\s*> ?/, "") : inner);
    blocks.push({ language: fence.language, code: dedent([...body, last].map(unquoted)) });
    index = end;
  }
  return { prose: dedent(prose), blocks, unclosed };
}

function openingOf(line: string): { marker: string; language: string } | null {
  const [, before = "", marker, language = ""] = (line.length < 500 && OPENING.exec(line)) || [];
  if (!marker) return null;
  // After other words, only a fence that names Lean and ends the line is one.
  const alone = /^[\s>*\d.-]*$/.test(before);
  return alone || /`lean4?\s*$/i.test(line) ? { marker, language: language.toLowerCase() } : null;
}

/** The line that closes a block. A fence inside a Lean comment does not, unless that comment never ends. */
function closingOf(lines: string[], start: number, marker: string, followsComments: boolean): number {
  let depth = 0;
  let first: number | null = null;
  for (let index = start; index < lines.length; index++) {
    const line = lines[index] ?? "";
    if (followsComments) depth = commentDepth(line, depth);
    if (depth === 0) first = null;
    if (!line.trimEnd().endsWith(marker) || line.trimStart().startsWith("--")) continue;
    if (depth === 0) return index;
    first ??= index;
  }
  return first ?? lines.length;
}

function commentDepth(line: string, before: number): number {
  let depth = before;
  let quoted = false;
  for (const [token] of line.matchAll(/\\.|'"'|"|\/-|-\/|--(?!\/)/g)) {
    if (depth === 0 && token === '"') quoted = !quoted;
    if (quoted) continue;
    if (depth === 0 && token === "--") break;
    if (token === "/-") depth++;
    if (token === "-/" && depth > 0) depth--;
  }
  return depth;
}

function dedent(lines: string[]): string {
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const indent = indents.reduce((least, each) => Math.min(least, each), Infinity);
  return lines
    .map((line) => line.slice(indent))
    .join("\n")
    .replace(/^\n+/, "")
    .trimEnd();
}

/** A block that `readMarkdown` reads back as `code`. */
export function fenced(code: string, language = "lean"): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const marker = "`".repeat(longest + 1);
  return `${marker}${language}\n${code.trimEnd()}\n${marker}`;
}

/** Code that should have come without a fence. */
export function unfenced(code: string): string {
  return /^\s*(```|~~~)/.test(code) ? paragraphs(...readMarkdown(code).blocks.map((block) => block.code)) : code;
}

/** Joins the parts that are there. */
export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function bullets(title: string, items: string[]): string | null {
  return items.length > 0 ? [title, ...items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`)].join("\n") : null;
}

/** Keeps both ends of a text that is too long. */
export function shortened(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit / 2)}\n[…]\n${text.slice(-limit / 2)}`;
}

/** What follows the last `LABEL:` that starts a line, however the model has dressed it. */
export function labelled(prose: string, label: string): string | null {
  const found = [...prose.matchAll(new RegExp(`^[ \\t#*_>-]*${label}[ *_]*:[ *_]*(.+)$`, "gim"))];
  return found.at(-1)?.[1]?.trim() ?? null;
}
