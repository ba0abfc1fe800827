/** prove.toml. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse, TomlError } from "smol-toml";
import type { z } from "zod";
import { UsageError } from "../errors.ts";
import { readText, shown } from "./disk.ts";
import { CONFIG } from "./schema.ts";
import { validate } from "./validate.ts";

export type Config = z.output<typeof CONFIG>;

export function nearestConfig(folder: string): string | null {
  const file = join(folder, "prove.toml");
  if (existsSync(file)) return file;
  return dirname(folder) === folder ? null : nearestConfig(dirname(folder));
}

export function readConfig(file: string): Config {
  try {
    return validate(CONFIG, camelCased(parse(readText(file))), (key) => `${shown(file)}: ${key}`);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new UsageError(`${shown(file)}:${error.line}: ${error.message.split("\n")[0]}.`);
  }
}

/** What is under `parameters` goes to the provider as it was written. */
function camelCased(table: object): object {
  const rename = (key: string): string => key.replace(/[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase());
  const isTable = (value: unknown): value is object =>
    typeof value === "object" && !Array.isArray(value) && !(value instanceof Date);
  return Object.fromEntries(
    Object.entries(table).map(([key, value]) => [
      rename(key),
      key !== "parameters" && isTable(value) ? camelCased(value) : value,
    ]),
  );
}
