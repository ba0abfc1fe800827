/** The command that a run was started with, and the commands that pages and messages offer. */
import { existsSync } from "node:fs";
import { delimiter, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { digestOf } from "../digest.ts";
import { shown } from "../files/disk.ts";
import { realPath } from "../real-path.ts";
import { shellWord } from "../format.ts";
import type { Flags } from "./flags.ts";
import { FLAGS } from "./schema.ts";
import { resolveSettings } from "./settings.ts";
import { kebabCase } from "./validate.ts";

/** These say how the work gets done and not what it is, so they may differ when a run is resumed. */
const INCIDENTAL = ["baseUrl", "checker", "concurrency", "db", "jobs", "pricesUrl", "redis"];

/** These are on unless a flag turns them off. */
const NEGATED = ["auto", "tidy"];

const SWITCHES = Object.entries(FLAGS.shape).flatMap(([key, schema]) =>
  schema.safeParse(true).success ? `--${NEGATED.includes(key) ? "no-" : ""}${kebabCase(key)}` : [],
);

export function signatureOf(patterns: string[], flags: Flags): string {
  // One tag is the same choice, as a text or as a list.
  const tagged = Array.isArray(flags.tagged) && flags.tagged.length === 1 ? flags.tagged[0] : flags.tagged;
  const essential = Object.entries({ ...flags, tagged }).filter(
    ([key, value]) => value !== undefined && !INCIDENTAL.includes(key),
  );
  return digestOf([process.cwd(), patterns.toSorted(), essential.toSorted(([a], [b]) => (a < b ? -1 : 1))]);
}

/** As it is stored: without secrets. */
export function commandLine(patterns: string[], flags: Flags): string {
  const words = Object.entries(flags).flatMap(([key, value]: [string, Flags[keyof Flags]]) => {
    const flag = `--${kebabCase(key)}`;
    if (NEGATED.includes(key)) return value === false ? [`--no-${key}`] : [];
    if (value === undefined || typeof value === "boolean") return value ? [flag] : [];
    if (["baseUrl", "pricesUrl", "redis"].includes(key) && value !== "off")
      return [flag, withoutSecrets(String(value))];
    return (key === "price" ? [value] : [value].flat()).flatMap((one) => [flag, String(one)]);
  });
  return ["prove", ...patterns.map(asArgument), ...words].map(shellWord).join(" ");
}

function withoutSecrets(address: string): string {
  const { protocol, host, pathname } = new URL(address);
  return `${protocol}//${host}${pathname}`;
}

/** A path that no program takes for a flag. */
export function asArgument(path: string): string {
  return path.startsWith("-") ? `./${path}` : path;
}

/** Reads what `commandLine` wrote. Each flag comes with its value, if it takes one. */
export function parseCommand(line: string): { patterns: string[]; flags: string[][] } {
  const [, ...words] = Array.from(line.matchAll(/(?:'[^']*'|\\'|[^\s'])+/g), ([word]) =>
    word.replace(/'([^']*)'|\\'/g, (_, quoted?: string) => quoted ?? "'"),
  );
  const first = words.findIndex((word) => /^--[a-z-]+$/.test(word));
  const patterns = words.splice(0, first < 0 ? words.length : first).map(asArgument);
  const flags: string[][] = [];
  while (words.length > 0) flags.push(words.splice(0, SWITCHES.includes(words[0]!) ? 1 : 2));
  return { patterns, flags };
}

/** Terminals and pages do not show these as they are. */
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;

/** A word that any POSIX shell reads as this text, on one line of printable characters. */
export function quote(word: string): string {
  if (!UNPRINTABLE.test(word)) return shellWord(word);
  const escaped = Array.from(Buffer.from(word), (byte) =>
    /[\w./]/.test(String.fromCharCode(byte)) ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, "0")}`,
  );
  return `"$(printf '${escaped.join("")}')"`;
}

const ROOT = resolve(fileURLToPath(new URL("../..", import.meta.url)));

/** How a shell in any folder starts this program. `prove` on the PATH is often Perl's. */
export function program(): string {
  const own = ["prove", "dist/cli/main.js"].map((file) => join(ROOT, file));
  // npm adds these for one command only.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.endsWith("node_modules/.bin"));
  const onPath = ["prove", "lean-prove"].find((name) => {
    const found = folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
    return found !== undefined && own.includes(realPath(found));
  });
  return onPath ?? own.find((path) => existsSync(path)) ?? "lean-prove";
}

/** A command for the user to paste into a shell in the working folder. It runs in `folder`, on the store at `store`. */
export function offer(args: string[], store?: string, folder = process.cwd()): string {
  const here = folder === process.cwd();
  const db = store === undefined || (here && isDefaultStore(store)) ? [] : ["--db", here ? shown(store) : store];
  const name = program();
  const line = [relative(folder, name) === "prove" && name !== "prove" ? "./prove" : name, ...args, ...db];
  return `${here ? "" : `cd ${quote(folder)} && `}${line.map(quote).join(" ")}`;
}

function isDefaultStore(store: string): boolean {
  try {
    return resolveSettings({}).db === store;
  } catch {
    // A prove.toml that is being edited must not take the dashboard down.
    return false;
  }
}
