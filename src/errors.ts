/** Wrong usage or set-up. The message is one line for the user, and the exit status is 2. */
export class UsageError extends Error {}

/** One input cannot be loaded. The others go on. */
export class FileError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
