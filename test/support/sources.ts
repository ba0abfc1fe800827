import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { FORK, HOOKS, readModules, SOURCES, withImports } from "../../src/lean/toolchain/modules.ts";

/** A copy of the core and the hooks, with these files added or changed. Call it outside the tests. */
export function sourcesWith(changes: Record<string, (text: string) => string>): string {
  const folder = mkdtempSync(join(tmpdir(), "prove-sources-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const { core, optional } = readModules(SOURCES);
  const modules = withImports([...core, ...optional.filter(({ name }) => HOOKS.includes(name))]);
  const texts = new Map([...modules].map(({ file, text }) => [file, text]));
  texts.set(FORK, readFileSync(join(SOURCES, FORK), "utf8"));
  for (const [file, change] of Object.entries(changes)) texts.set(file, change(texts.get(file) ?? ""));
  for (const [file, text] of texts) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  return folder;
}
