import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parse, TomlError } from "smol-toml";
import type { z } from "zod";
import { UsageError } from "../errors.ts";
import { readText, shown } from "./disk.ts";
import { FLAGS, type Flags, LASTING } from "./options.ts";

const CONFIG = LASTING.partial();
const VARIABLES = { model: "PROVE_MODEL", baseUrl: "OPENAI_BASE_URL", checker: "PROVE_CHECKER" };

export type Settings = ReturnType<typeof resolveSettings>;

/** A flag beats the environment, which beats the nearest prove.toml. */
export function resolveSettings(flags: Flags) {
  const file = nearestConfig(process.cwd());
  const root = file ? dirname(file) : process.cwd();
  const config = file ? readConfig(file) : {};
  const given = { ...readEnvironment(), ...validate(FLAGS, withoutBlanks(flags), (key) => `--${key}`) };
  const chosen = { ...config, ...given };
  return {
    budget: 5,
    timeout: chosen.model ? 3600 : 20,
    strategy: "evolve" as const,
    auto: true,
    allowNative: false,
    checker: "auto" as const,
    concurrency: 8,
    theorem: [],
    hint: [],
    planOnly: false,
    inPlace: false,
    ...chosen,
    /** The folder of prove.toml, or else the working folder. */
    root,
    db: given.db ? resolve(given.db) : resolve(root, config.db ?? "runs/prove.db"),
    out: given.out ? resolve(given.out) : resolve(root, config.out ?? "runs/solved"),
  };
}

function nearestConfig(folder: string): string | null {
  const file = join(folder, "prove.toml");
  if (existsSync(file)) return file;
  return dirname(folder) === folder ? null : nearestConfig(dirname(folder));
}

function readConfig(file: string): z.output<typeof CONFIG> {
  try {
    return validate(CONFIG, camelCased(parse(readText(file))), (key) => `${shown(file)}: ${key}`);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new UsageError(`${shown(file)}:${error.line}: ${error.message.split("\n")[0]}`);
  }
}

function readEnvironment(): z.output<typeof FLAGS> {
  const settings = Object.entries(VARIABLES).map(([option, variable]) =>
    validate(FLAGS, withoutBlanks({ [option]: process.env[variable] || undefined }), () => variable),
  );
  return Object.assign({}, ...settings);
}

function withoutBlanks(values: object): object {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));
}

/** What is under `extra` goes to the provider as it was written. */
function camelCased(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const rename = (key: string): string => key.replace(/[-_](\w)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [rename(key), key === "extra" ? inner : camelCased(inner)]),
  );
}

/** `label` says how the user spells a key in the place that `values` came from. */
function validate<Schema extends z.ZodType>(
  schema: Schema,
  values: unknown,
  label: (key: string) => string,
): z.output<Schema> {
  const result = schema.safeParse(values, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  const name = (path: PropertyKey[]): string =>
    label(path.join(".").replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`));
  if (issue.code === "unrecognized_keys")
    throw new UsageError(`${name([...issue.path, ...issue.keys.slice(0, 1)])} is not a setting.`);
  // An address may hold a password.
  const got = issue.code === "invalid_format" ? "" : `, not ${JSON.stringify(issue.input)}`;
  throw new UsageError(`${name(issue.path)} takes ${issue.message}${got}.`);
}
