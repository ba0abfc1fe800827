/** The `targets` tool: a page at a time, since clients cut long results off and a project takes long to load. */
import { UsageError } from "../errors.ts";
import type { FileFault } from "../results.ts";
import { type Loader, loadFiles } from "../run/load.ts";

const PAGE = { targets: 100, characters: 30_000 };
const FILES_AT_ONCE = 8;

interface Page {
  targets: object[];
  errors: FileFault[];
  nextCursor?: string;
}

/** A cursor names a file, and how many of its targets have been listed. */
export async function targetsPage(
  names: string[],
  cursor: string | undefined,
  lean: Loader,
  signal: AbortSignal,
): Promise<Page> {
  const [, listed = "0", start = names[0]] = /^(\d+):(.+)$/s.exec(cursor ?? "") ?? [];
  const left = names.slice(names.indexOf(start!));
  if (cursor && !(cursor === `${listed}:${start}` && names.includes(start!))) {
    throw new UsageError("The cursor is not from a listing of these files. Leave it out to start again.");
  }

  const page: Page = { targets: [], errors: [] };
  const isFull = (): boolean => page.targets.length >= PAGE.targets || JSON.stringify(page).length >= PAGE.characters;
  while (left.length > 0) {
    const batch = left.splice(0, FILES_AT_ONCE);
    const { files, errors } = await loadFiles(batch, lean, signal);
    signal.throwIfAborted();
    for (const file of batch) {
      if (isFull()) return { ...page, nextCursor: `0:${file}` };
      page.errors.push(...errors.filter((error) => error.file === file));
      const targets = files.find(({ name }) => name === file)?.targets ?? [];
      for (const [index, { name, line, statement, docstring, obstacle }] of targets.entries()) {
        if (file === start && index < Number(listed)) continue;
        if (isFull()) return { ...page, nextCursor: `${index}:${file}` };
        page.targets.push({ file, name, line, statement, docstring, ...obstacle });
      }
    }
  }
  return page;
}
