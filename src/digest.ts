import { createHash } from "node:crypto";

/** Stands for a value in the store. */
export function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64url");
}
