import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { FileError, messageOf } from "../../errors.ts";
import { run } from "../process.ts";

export interface Dependency {
  name: string;
  folder: string;
  /** `path` for one that is required by its path and lies outside git. */
  commit: string;
  /** Whether the manifest fixes its commit. One that is required by its path may be edited at any time. */
  isPinned: boolean;
}

export const MANIFEST = "lake-manifest.json";

const LAKEFILES = ["lakefile.lean", "lakefile.toml"];
const REQUIRES = /^\s*(\[\[\s*require\s*\]\]|require\b)/m;

const manifestSchema = z.object({
  packagesDir: z.string().nullish(),
  packages: z.array(z.object({ name: z.string(), rev: z.string().optional(), dir: z.string().optional() })),
});

/** The nearest Lake project that holds `folder`. */
export function findProject(folder: string): string | null {
  const root = findAbove(folder, LAKEFILES);
  return root && realpathSync(root);
}

function lakefileText(root: string): string {
  const files = LAKEFILES.map((name) => join(root, name)).filter(existsSync);
  return files.map((file) => readFileSync(file, "utf8")).join("\n");
}

/** The text that decides a project's options, its Lean and its dependencies. Without those, a manifest may come and go. */
export function configurationOf(root: string): string {
  const [lakefile, manifest] = [lakefileText(root), join(root, MANIFEST)];
  const pins = REQUIRES.test(lakefile) && existsSync(manifest) ? readFileSync(manifest, "utf8") : "";
  return JSON.stringify([lakefile, pins, pinnedToolchain(root)]);
}

/** The files that this text comes from. They need not exist. */
export function configurationFiles(root: string): string[] {
  const pins = REQUIRES.test(lakefileText(root)) ? [MANIFEST] : [];
  return [...LAKEFILES, ...pins, "lean-toolchain"].map((name) => join(root, name));
}

/** The toolchain that elan would pick in `folder`, if a file says so. */
export function pinnedToolchain(folder: string): string | null {
  const holder = findAbove(folder, ["lean-toolchain"]);
  return (holder && readFileSync(join(holder, "lean-toolchain"), "utf8").trim()) || null;
}

/** Throws where Lake, given any command, would start to download or to check out a dependency. */
export async function readDependencies(root: string): Promise<Dependency[]> {
  if (!existsSync(join(root, MANIFEST))) {
    if (!REQUIRES.test(lakefileText(root))) return [];
    throw new FileError(`The project has dependencies but no ${MANIFEST}. Run \`lake update\` in ${root}.`);
  }
  const { packagesDir, packages } = readManifest(join(root, MANIFEST));
  const dependencies = packages.map(async ({ name: quoted, rev, dir }): Promise<Dependency> => {
    const name = quoted.replaceAll(/[«»]/g, "");
    const folder = resolve(root, dir ?? join(packagesDir ?? ".lake/packages", name));
    const advice = buildAdvice(root, packages);
    if (!existsSync(folder)) throw new FileError(`The dependency ${name} is not in ${folder}. ${advice}`);
    const head = await run({ argv: ["git", "rev-parse", "HEAD"], cwd: folder });
    if (rev && head.stdout !== rev) {
      throw new FileError(`The dependency ${name} is not at the commit that ${MANIFEST} names. ${advice}`);
    }
    return { name, folder: realpathSync(folder), commit: head.ok ? head.stdout : "path", isPinned: Boolean(rev) };
  });
  return Promise.all(dependencies);
}

/** By name, in order. */
export function commitsOf(dependencies: Dependency[]): Record<string, string> {
  const sorted = dependencies.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return Object.fromEntries(sorted.map(({ name, commit }) => [name, commit]));
}

export function buildAdvice(root: string, dependencies: { name: string }[]): string {
  const hasMathlib = dependencies.some(({ name }) => name === "mathlib");
  return `Run ${hasMathlib ? "`lake exe cache get`, then " : ""}\`lake build\` in ${root}.`;
}

function readManifest(file: string): z.infer<typeof manifestSchema> {
  try {
    return manifestSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch (error) {
    throw new FileError(`${file} cannot be read: ${messageOf(error).replaceAll(/\s+/g, " ")}`);
  }
}

function findAbove(folder: string, names: string[]): string | null {
  if (names.some((name) => existsSync(join(folder, name)))) return folder;
  return dirname(folder) === folder ? null : findAbove(dirname(folder), names);
}
