/** Leaves out the files whose text shows that `--theorem` or `--tagged` can choose nothing in them. */
import { resolve } from "node:path";
import type { Settings } from "../config/settings.ts";
import { FileError } from "../errors.ts";
import { readInput } from "../files/input.ts";
import type { Source } from "../lean/protocol.ts";
import { realPath } from "../real-path.ts";
import type { Database } from "../store/database.ts";
import { matchNames, readQuery } from "../store/names.ts";
import { holdsTag } from "./tags.ts";

type Filters = Pick<Settings, "theorem" | "tagged">;

/** With `--theorem` the tags are not looked at, so that a name which lacks the tag is not taken for a wrong one. */
export function narrow(names: string[], { theorem, tagged }: Filters, db?: Database): string[] {
  if (theorem.length === 0 && tagged.length === 0) return names;
  const withStoredName = new Set(
    theorem.flatMap((query) => (db ? matchNames(db, query) : [])).map(({ location }) => location),
  );
  const mayMatch = (source: Source): boolean => {
    if (theorem.length === 0) return holdsTag(source.text, tagged);
    return withStoredName.has(realPath(source.path)) || theorem.some((query) => mayFit(source, query));
  };
  return names.filter((name) => {
    try {
      return mayMatch(readInput(name).source);
    } catch (error) {
      // Loading it will report the fault.
      if (error instanceof FileError) return true;
      throw error;
    }
  });
}

function mayFit({ path, text }: Source, query: string): boolean {
  const { file, name } = readQuery(query);
  if (file) return resolve(file) === path;
  // Names such as `example@12` and `instInhabitedTree` are made up, and stand nowhere in the text.
  if (name.includes("@")) return true;
  if (/\*|inst/.test(name) && /\b(example|instance)\b/.test(text)) return true;
  const lastWord = name.split(/[.*«»]/).findLast(Boolean) ?? "";
  return text.includes(lastWord);
}
