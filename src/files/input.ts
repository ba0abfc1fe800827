/** The way between a user's bytes and the text that Lean reads, there and back. */
import { resolve } from "node:path";
import { FileError } from "../errors.ts";
import type { Edit, Source } from "../lean/protocol.ts";
import { readBytes } from "./disk.ts";

export interface Input {
  bytes: Buffer;
  source: Source;
}

const VALID_SEQUENCE = [
  /[\xc2-\xdf][\x80-\xbf]/,
  /(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]/,
  /(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}/,
]
  .map((sequence) => sequence.source)
  .join("|");

/** Over bytes read as Latin-1. Lean takes a stray byte, with the continuation bytes after it, for one U+FFFD. */
const NOT_PLAIN = new RegExp(`(^\xef\xbb\xbf|\r(?=\n))|${VALID_SEQUENCE}|([\x80-\xff][\x80-\xbf]*)`, "g");
const REPLACEMENT = "\xef\xbf\xbd";

/** From the offset `from` of the text on, a byte lies `shift` further in the user's file. */
interface Shift {
  from: number;
  shift: number;
}

function normalise(bytes: Buffer): { text: string; shifts: Shift[] } {
  const shifts: Shift[] = [];
  let shift = 0;
  const text = bytes.toString("latin1").replace(NOT_PLAIN, (match: string, dropped, stray, offset: number) => {
    if (!dropped && !stray) return match;
    const kept = stray ? REPLACEMENT : "";
    // A CR belongs with its LF, so that an edit which ends at a line's end does not come between them.
    const from = offset - shift + (match === "\r" ? 1 : kept.length);
    shift += match.length - kept.length;
    shifts.push({ from, shift });
    return kept;
  });
  return { text: Buffer.from(text, "latin1").toString(), shifts };
}

/** The text that Lean reads in `bytes`, without a byte order mark. */
export function decode(bytes: Buffer): string {
  return normalise(bytes).text;
}

export function readInput(path: string): Input {
  const bytes = readBytes(path);
  if (["fffe", "feff"].includes(bytes.toString("hex", 0, 2)) || bytes.subarray(0, 2).includes(0))
    throw new FileError("is UTF-16 or binary, and Lean reads UTF-8: save it as UTF-8");
  const text = decode(bytes);
  // Lean would normalise such a text a second time, and read other offsets than ours.
  const doubled = text.indexOf("\r\n");
  if (doubled >= 0)
    throw new FileError(`has two carriage returns at the end of line ${text.slice(0, doubled).split("\n").length}`);
  if (text.includes("\r") && !text.includes("\n"))
    throw new FileError("ends its lines in a lone carriage return, which Lean refuses: save it with LF or CRLF");
  return { bytes, source: { path: resolve(path), text } };
}

/** Makes edits of the text in the user's own bytes. New lines end as the line does that they are put into. */
export function applyEdits(bytes: Buffer, edits: Pick<Edit, "start" | "end" | "text">[]): Buffer {
  const { shifts } = normalise(bytes);
  let passed = 0;
  const locate = (offset: number): number => {
    while ((shifts[passed]?.from ?? Infinity) <= offset) passed++;
    return offset + (shifts[passed - 1]?.shift ?? 0);
  };
  const parts: Buffer[] = [];
  let kept = 0;
  for (const edit of edits) {
    const start = locate(edit.start);
    parts.push(bytes.subarray(kept, start), Buffer.from(edit.text.replace(/\r*\n/g, lineEndAt(bytes, start))));
    kept = locate(edit.end);
  }
  return Buffer.concat([...parts, bytes.subarray(kept)]);
}

function lineEndAt(bytes: Buffer, offset: number): string {
  const next = bytes.indexOf("\n", offset);
  return bytes[(next < 0 ? bytes.lastIndexOf("\n") : next) - 1] === 0x0d ? "\r\n" : "\n";
}
