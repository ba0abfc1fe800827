/** The user's files as they are now. The dashboard asks every second, so a file is read again only when it has changed. */
import { readFileSync, statSync } from "node:fs";
import { digestOf } from "../digest.ts";
import { tokenize } from "../tokens.ts";

/** Line ends and a byte order mark do not count, since Lean is not shown them. */
export function digestOfText(text: string): string {
  return digestOf(text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"));
}

/** Gives a function from a path to what `read` makes of its text, or to null if there is no readable file. */
function reading<Value>(read: (text: string) => Value): (path: string) => Value | null {
  const known = new Map<string, { stamp: string; value: Value }>();
  return (path) => {
    try {
      const { ino, size, ctimeMs } = statSync(path);
      const stamp = `${ino} ${size} ${ctimeMs}`;
      if (known.get(path)?.stamp !== stamp) known.set(path, { stamp, value: read(readFileSync(path, "utf8")) });
      return known.get(path)!.value;
    } catch {
      return null;
    }
  };
}

export const digestOnDisk = reading(digestOfText);

/** An estimate of the targets in a file that Lean has not read. */
export const sorrysOnDisk = reading(
  (source) => tokenize(source).filter(({ text }) => text === "sorry" || text === "admit").length,
);
