import { UsageError } from "../errors.ts";

/** The store cannot be used, for a reason that the user can mend. A run stops at the first one. */
export class StoreError extends UsageError {}

const ELSEWHERE = "Choose another file with --db.";
const KEPT = "What was stored is intact: free some space, then run the same command again.";

/** By the start of SQLite's or the system's error code. The first match counts. */
const CAUSES: [RegExp, string][] = [
  [/^SQLITE_NOTADB/, `it is not a database. ${ELSEWHERE}`],
  [/^SQLITE_CORRUPT/, `it is damaged. The sqlite3 shell's .recover may save its rows. ${ELSEWHERE}`],
  [/^(SQLITE_FULL|ENOSPC|EDQUOT)/, `the disk is full. ${KEPT}`],
  [/^SQLITE_IOERR/, `the disk is full or failing. ${KEPT}`],
  [/^(SQLITE_READONLY|SQLITE_PERM|EACCES|EPERM|EROFS)/, `it or its folder is read-only. ${ELSEWHERE}`],
  [/^SQLITE_CANTOPEN/, `it is a folder, or it or its folder is read-only or unreadable. ${ELSEWHERE}`],
  [/^(ENOTDIR|EEXIST|ENOENT|ENAMETOOLONG|ELOOP)/, `its folder cannot be made. ${ELSEWHERE}`],
  [
    /^SQLITE_BUSY$/,
    "another program keeps it locked. End that program's transaction, then run the same command again.",
  ],
];

export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** Runs `work`, and words a fault of the file or the disk for the user. Any other error is a bug, and passes. */
export function explainFaults<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const cause = CAUSES.find(([code]) => code.test(codeOf(error)));
    throw cause ? new StoreError(`Cannot use the database ${path}: ${cause[1]}`, { cause: error }) : error;
  }
}
