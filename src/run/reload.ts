/** Loading a file again when it, or what it imports, has changed on disk. */
import type { RunContext } from "./context.ts";
import type { FileSession } from "./file-session.ts";
import type { ChosenFile } from "./files.ts";
import { loadFile } from "./load.ts";
import { select } from "./select.ts";

/** A file that only we have written keeps the text that it had first, so that the proofs in it are judged again. */
export async function reload(old: FileSession, { db, settings, lean, signal }: RunContext): Promise<ChosenFile> {
  const { name, bytes, source } = old.file;
  const file = await loadFile(
    name,
    lean,
    signal,
    old.output.isInputIntact() ? { bytes, source: { ...source } } : undefined,
  );
  const planned = file.targets.filter((target) => old.steering.planned.some((other) => other.name === target.name));
  const selection = select({ files: [file], errors: [] }, settings, db, false);
  return { file, selection, steering: { ...old.steering, planned } };
}
