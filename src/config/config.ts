/** prove.toml. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse, TomlError } from "smol-toml";
import type { z } from "zod";
import { UsageError } from "../errors.ts";
import { readText, shown } from "../files/disk.ts";
import { CONFIG } from "./schema.ts";
import { kebabCase, validate } from "./validate.ts";

export type Config = z.output<typeof CONFIG>;

export function nearestConfig(folder: string): string | null {
  const file = join(folder, "prove.toml");
  if (existsSync(file)) return file;
  return dirname(folder) === folder ? null : nearestConfig(dirname(folder));
}

export function readConfig(file: string): Config {
  const label = (key: string): string => `${shown(file)}: ${key}`;
  const text = readText(file);
  try {
    return validate(CONFIG, camelCased(parse(text), label), label);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const pasted = /[^\S \t]|[\u200b‘’“”]/.test(text.split("\n")[error.line - 1] ?? "");
    const advice = pasted ? " The line holds a typographic space or quote: type it again." : "";
    throw new UsageError(`${shown(file)}:${error.line}: ${error.message.split("\n")[0]}.${advice}`);
  }
}

/** What is under `parameters` goes to the provider as it was written. */
function camelCased(table: object, label: (key: string) => string): object {
  const renamed = new Map<string, unknown>();
  for (const [written, value] of Object.entries(table)) {
    const key = written.replace(/[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase());
    if (renamed.has(key)) throw new UsageError(`${label(kebabCase(key))} is set twice.`);
    const isTable = typeof value === "object" && !Array.isArray(value) && !(value instanceof Date);
    renamed.set(key, isTable && key !== "parameters" ? camelCased(value, label) : value);
  }
  return Object.fromEntries(renamed);
}
