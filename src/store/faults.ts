import { existsSync, statfsSync, statSync } from "node:fs";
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
  [/^SQLITE_CANTOPEN/, `it or its folder is read-only or unreadable. ${ELSEWHERE}`],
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

/** SQLite reports a folder as a failing disk. */
export function refuseFolder(path: string): void {
  if (existsSync(path) && statSync(path).isDirectory()) {
    throw new StoreError(`Cannot use the database ${path}: it is a folder. --db takes a file, such as runs/prove.db.`);
  }
}

/** By the type that Linux's `statfs` gives. */
const NETWORK_FILE_SYSTEMS = new Map([
  [0x6969, "NFS"],
  [0x517b, "SMB"],
  [0xff534d42, "SMB"],
  [0xfe534d42, "SMB"],
  [0x5346414f, "AFS"],
  [0x6b414653, "AFS"],
  [0x00c36400, "Ceph"],
  [0x0bd00bd0, "Lustre"],
  [0x47504653, "GPFS"],
  [0x19830326, "BeeGFS"],
  [0x01021997, "9P"],
]);

/** SQLite's write-ahead log needs memory that all users of the file share, which two machines do not. */
export function networkWarning(path: string, type = statfsSync(path).type): string | null {
  const system = NETWORK_FILE_SYSTEMS.get(type >>> 0);
  if (!system) return null;
  return (
    `Warning: the database ${path} is on a network disk (${system}). SQLite needs a local disk, and using the file ` +
    "from two machines can damage it. Choose a local file with --db."
  );
}
