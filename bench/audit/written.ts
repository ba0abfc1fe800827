/** Model-written statements with one fault each, beside their corrections. */
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { audit, type AuditedTarget, type AuditOptions } from "../../src/audit/audit.ts";

/** The kind of finding that a statement's namespace asks for. */
export function kindOf(name: string): string {
  return name.split(".")[0]!.replaceAll("_", "-");
}

export async function auditWritten(root: string, options: AuditOptions): Promise<AuditedTarget[]> {
  const folder = mkdtempSync(join(root, ".audit-"));
  try {
    cpSync(new URL("written", import.meta.url), folder, { recursive: true });
    const { targets, errors } = await audit([folder], options);
    for (const { file, message } of errors) console.error(`${file}: ${message}`);
    return targets;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
