/**
 * Rewrites evidence.tsv: each name of Lean's that the core refers to, and which code for other releases uses it too.
 * Usage: npx tsx lean-project/api/update.ts CLONE…, with clones of repositories that have a tag for each Lean release.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { execaSync } from "execa";
import { withScratch } from "../../src/lean/cache.ts";
import { Compiler } from "../../src/lean/toolchain/compiler.ts";
import { readModules, SOURCES, withImports } from "../../src/lean/toolchain/modules.ts";
import { provideToolchain } from "../../src/lean/toolchain/toolchain.ts";

const RELEASES = ["4.24", "4.27", "4.34"];
/** Namespaces that Lean code opens, so that what they hold is written without them. */
const OPENED = /^(Lean\.)?((Elab|Meta|Parser|Core)\.)?((Command|Term|Tactic)\.)?/;

const host = { notify: console.error, signal: new AbortController().signal };
const toolchain = await provideToolchain(null, host);
const clones = process.argv.slice(2);

const witnesses = RELEASES.map((release) =>
  clones.map((clone) => ({ by: basename(clone), ...wordsIn(clone, release) })),
);
const rows = (await namesInCore()).map((name) => [name, ...witnesses.map((all) => evidenceFor(name, all))]);
writeFileSync(
  new URL("evidence.tsv", import.meta.url),
  [["name", ...RELEASES], ...rows].map((row) => `${row.join("\t")}\n`).join(""),
);

/** Lean resolves each name in a source, dot notation included, and lists them in the `.ilean` file. */
function namesInCore(): Promise<string[]> {
  const core = [...withImports(readModules(SOURCES).core)];
  return withScratch(async (folder) => {
    await new Compiler(toolchain, host).gather(core, folder);
    const index = join(folder, "index.ilean");
    const references = core.flatMap(({ file }) => {
      execaSync(toolchain.path, ["-i", index, file], { cwd: SOURCES, env: { LEAN_PATH: folder } });
      return Object.keys((JSON.parse(readFileSync(index, "utf8")) as { references: object }).references);
    });
    const constants = references.flatMap((key) => (JSON.parse(key) as { c?: { m: string; n: string } }).c ?? []);
    return [...new Set(constants.filter(({ m }) => !m.startsWith("Prove")).map(({ n }) => n))].toSorted();
  });
}

/** The dotted names in a clone's Lean files at its last tag for a release, each also without its first parts. */
function wordsIn(clone: string, release: string): { words: Set<string>; fields: Set<string> } {
  const git = (...args: string[]): string => execaSync("git", args, { cwd: clone, maxBuffer: 2 ** 30 }).stdout;
  const tag = git("tag", "--list", "--sort=creatordate", `*v${release}.0*`).split("\n").at(-1);
  const text = tag ? git("grep", "-h", "", tag, "--", "*.lean") : "";
  const names = new Set(
    text.replaceAll(/[«»]/g, "").match(/[\p{L}_][\p{L}\p{N}_'!?]*(\.[\p{L}_][\p{L}\p{N}_'!?]*)*/gu),
  );
  const words = new Set([...names].flatMap((name) => [name, ...tailsOf(name).slice(0, -1)]));
  return { words, fields: new Set([...names].flatMap((name) => name.split("."))) };
}

/** A clone that writes the name; else, in brackets, one that has only its last part, perhaps on another type. */
function evidenceFor(name: string, all: (typeof witnesses)[number]): string {
  const spellings = [name.replace(OPENED, ""), ...tailsOf(name).slice(0, -1)];
  const naming = all.find(({ words }) => spellings.some((spelling) => words.has(spelling)));
  const hinting = all.find(({ fields }) => fields.has(tailsOf(name).at(-1) ?? ""));
  return naming?.by ?? (hinting ? `(${hinting.by})` : "UNCONFIRMED");
}

function tailsOf(name: string): string[] {
  return name.split(".").map((_, index, parts) => parts.slice(index).join("."));
}
