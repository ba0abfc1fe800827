/**
 * Rewrites names.tsv and syntax.tsv: each name of Lean's and each form of syntax in the core, and which code for other
 * releases uses it too. Fails if the core does not compile with the `do` elaborator of the releases before 4.32.
 * Usage: npx tsx lean-project/api/update.ts CLONE…, with clones of repositories that have a tag for each Lean release.
 */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { execaSync } from "execa";
import { withScratch } from "../../src/lean/cache.ts";
import { Compiler } from "../../src/lean/toolchain/compiler.ts";
import { readModules, SOURCES, withImports } from "../../src/lean/toolchain/modules.ts";
import { provideToolchain } from "../../src/lean/toolchain/toolchain.ts";

const OLDEST = "4.24";
const RELEASES = [OLDEST, "4.27", "4.34"];
/** Namespaces that Lean code opens, so that what they hold is written without them. */
const OPENED = /^(Lean\.)?((Elab|Meta|Parser|Core)\.)?((Command|Term|Tactic)\.)?/;
/** A file with one of these is a program. The others are mathematics, and are most of Mathlib. */
const PROGRAMS = String.raw`\b(IO|MetaM|CoreM|TacticM|TermElabM|CommandElabM|Syntax|Expr|Array|String)\b`;

const host = { notify: console.error, signal: new AbortController().signal };
const toolchain = await provideToolchain(null, host);
const core = [...withImports(readModules(SOURCES).core)];
const clones = process.argv.slice(2);

const witnesses = RELEASES.map((release) =>
  clones.map((clone) => ({ by: basename(clone), ...wordsIn(programsOf(clone, release)) })),
);
const names = (await namesInCore()).map((name) => [name, ...witnesses.map((all) => evidenceFor(name, all))]);
writeTable("names.tsv", [["name", ...RELEASES], ...names]);
writeTable("syntax.tsv", [["form", OLDEST], ...(await evidenceForSyntax())]);

function writeTable(file: string, rows: string[][]): void {
  writeFileSync(new URL(file, import.meta.url), rows.map((row) => `${row.join("\t")}\n`).join(""));
}

/** Lean resolves each name in a source, dot notation included, and lists them in the `.ilean` file. */
function namesInCore(): Promise<string[]> {
  return withScratch(async (folder) => {
    await new Compiler(toolchain, host).gather(core, folder);
    const index = join(folder, "index.ilean");
    const references = core.flatMap(({ file }) => {
      const options = { cwd: SOURCES, env: { LEAN_PATH: folder }, stdout: "inherit", reject: false } as const;
      if (execaSync(toolchain.path, ["-Dbackward.do.legacy=true", "-i", index, file], options).failed) {
        process.exitCode = 1;
        return [];
      }
      return Object.keys((JSON.parse(readFileSync(index, "utf8")) as { references: object }).references);
    });
    const constants = references.flatMap((key) => (JSON.parse(key) as { c?: { m: string; n: string } }).c ?? []);
    return [...new Set(constants.filter(({ m }) => !m.startsWith("Prove")).map(({ n }) => n))].toSorted();
  });
}

/** The texts of a clone's programs at its last tag for a release. */
function programsOf(clone: string, release: string): string[] {
  const git = (...args: string[]): string =>
    execaSync("git", args, { cwd: clone, maxBuffer: 2 ** 30, reject: false }).stdout;
  const tag = git("tag", "--list", "--sort=creatordate", `*v${release}.0*`).split("\n").at(-1);
  const files = tag ? git("grep", "-lE", PROGRAMS, tag, "--", "*.lean") : "";
  if (!files) return [];
  const { stdout } = execaSync("git", ["cat-file", "--batch=\f"], { cwd: clone, input: files, maxBuffer: 2 ** 30 });
  return stdout.split("\f\n");
}

/** The dotted names in some texts, each also without its first parts. */
function wordsIn(texts: string[]): { words: Set<string>; fields: Set<string> } {
  const text = texts.join("\n").replaceAll(/[«»]/g, "");
  const dotted = new Set(text.match(/[\p{L}_][\p{L}\p{N}_'!?]*(\.[\p{L}_][\p{L}\p{N}_'!?]*)*/gu));
  const words = new Set([...dotted].flatMap((name) => [name, ...tailsOf(name).slice(0, -1)]));
  return { words, fields: new Set([...dotted].flatMap((name) => name.split("."))) };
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

/** For each form in the core, the first clone that has it at the oldest release. */
async function evidenceForSyntax(): Promise<string[][]> {
  const wanted = [...(await formsIn(core.map(({ text }) => text)))].toSorted();
  const found = new Map<string, string>();
  for (const clone of clones) {
    for (const form of await formsIn(programsOf(clone, OLDEST))) if (!found.has(form)) found.set(form, basename(clone));
  }
  return wanted.map((form) => [form, found.get(form) ?? "UNCONFIRMED"]);
}

function formsIn(texts: string[]): Promise<Set<string>> {
  return withScratch((scratch) => {
    const folder = join(scratch, "sources");
    mkdirSync(folder);
    for (const [index, text] of texts.entries()) writeFileSync(join(folder, `${index}.lean`), text);
    const { stdout } = execaSync(toolchain.path, [join(import.meta.dirname, "Forms.lean")], {
      env: { SOURCES: folder },
    });
    return Promise.resolve(new Set(stdout.match(/(?<=^form ).*/gm)));
  });
}
