import { stripVTControlCharacters } from "node:util";

/** Control characters but for tab and line feed, and the marks that reorder text. */
const UNSAFE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from files and models must not drive the terminal. */
export function safe(text: string): string {
  return stripVTControlCharacters(text).replace(UNSAFE, "");
}

export function oneLine(text: string): string {
  return safe(text).replace(/\s+/g, " ").trim();
}

/** Results go to stdout. */
export function print(text: string): void {
  process.stdout.write(`${safe(text)}\n`);
}

/** Progress and errors go to stderr. */
export function note(text: string): void {
  process.stderr.write(`${safe(text)}\n`);
}

/** JSON that keeps such text whole, by escaping it. */
export function safeJson(value: unknown, indent?: number): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, indent).replace(UNSAFE, escape);
}

export function printJson(value: unknown): void {
  print(safeJson(value, 2));
}

/** Rows of cells as aligned columns. */
export function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const align = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return cells.map((row) => align(row).trimEnd()).join("\n");
}
