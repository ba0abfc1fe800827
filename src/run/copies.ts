/** Joins the files in `--out` to the store's record of them. */
import { existsSync, readFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { CopyFile, digestOfBytes, type Ledger, type Origin } from "../files/copy.ts";
import { applyEdits, decode } from "../files/input.ts";
import { copyPath, Output } from "../files/output.ts";
import { copyWrites, lastSolution, saveCopyWrite } from "../store/copies.ts";
import type { RunContext } from "./context.ts";
import type { LoadedFile } from "./load.ts";

type Context = Pick<RunContext, "db" | "settings" | "emit">;
type File = Pick<LoadedFile, "bytes" | "source" | "location" | "digest" | "readAt">;

export function outputOf(file: File, run: Context): Output {
  const path = copyPath(file.source.path, run.settings);
  adoptUnrecorded(path, file, run);
  return new Output(file, copyAt(path, file, run), run.settings.inPlace, noticeOf(run));
}

export function copyAt(path: string, { digest, readAt }: Origin, run: Context): CopyFile {
  return new CopyFile(path, { digest, readAt }, ledgerOf(path, run), noticeOf(run));
}

function noticeOf({ emit }: Context): (message: string) => void {
  return (message) => emit({ kind: "notice", message });
}

function ledgerOf(path: string, { db, settings }: Context): Ledger {
  // Relative, so that the record holds when the project is moved.
  const name = relative(dirname(settings.db), path);
  return {
    record: (text, origin) => saveCopyWrite(db, name, { ...origin, text }),
    entries: () => copyWrites(db, name),
  };
}

/** Stores before format 3 have no such record, but their rows give the text of the last copy. */
function adoptUnrecorded(path: string, file: File, run: Context): void {
  const ledger = ledgerOf(path, run);
  if (!existsSync(path) || ledger.entries().length > 0) return;
  const last = lastSolution(run.db, file.location);
  if (!last) return;
  const bytes = readFileSync(path);
  if (decode(bytes) !== applyEdits(Buffer.from(last.text), last.edits).toString()) return;
  ledger.record(digestOfBytes(bytes), { digest: last.text === file.source.text ? file.digest : "", readAt: 0 });
}
