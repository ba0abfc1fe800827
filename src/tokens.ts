/** Lean text as tokens, for readers that have no Lean. */
export interface Token {
  kind: "comment" | "string" | "number" | "word" | "other";
  text: string;
}

const LETTER = String.raw`(?![λΠΣ])[\p{L}_]`;
const NAME_PART = String.raw`(?:«[^»\n]*»|${LETTER}(?:${LETTER}|[\p{N}'!?])*)`;

/** The kinds in the order they are tried. A block comment only starts here, since comments nest. */
const PATTERNS: [Token["kind"], RegExp][] = [
  ["comment", /--.*|\/-/y],
  ["string", /"(?:[^"\\]|\\[^])*"?|'(?:[^'\\\n]|\\.)'/uy],
  ["number", /0x[\da-fA-F]+|\d+(?:\.\d+)?/y],
  ["word", new RegExp(String.raw`${NAME_PART}(?:\.${NAME_PART})*`, "uy")],
  ["other", /\s+|[^]/uy],
];

/** Splits Lean text into pieces that join to the same text. Good enough to show it; it decides nothing about proofs. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < text.length;) {
    const token = tokenAt(text, at);
    tokens.push(token);
    at += token.text.length;
  }
  return tokens;
}

/** Each part of each name in the text, and its keywords. */
export function wordsIn(source: string): string[] {
  return tokenize(source).flatMap(({ kind, text }) => (kind === "word" ? text.split(".") : []));
}

export function lastPart(name: string): string {
  return name.split(".").at(-1)!;
}

function tokenAt(text: string, start: number): Token {
  const [kind, pattern] = PATTERNS.find(([, candidate]) => {
    candidate.lastIndex = start;
    return candidate.test(text);
  })!;
  const end = text.startsWith("/-", start) ? endOfBlockComment(text, start) : pattern.lastIndex;
  return { kind, text: text.slice(start, end) };
}

function endOfBlockComment(text: string, start: number): number {
  const marks = /\/-|-\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (const mark of text.matchAll(marks)) {
    depth += mark[0] === "/-" ? 1 : -1;
    if (depth === 0) return mark.index + 2;
  }
  return text.length;
}
