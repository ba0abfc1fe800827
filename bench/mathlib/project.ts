import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { findProject, pinnedToolchain } from "../../src/lean/project/project.ts";
import { provideToolchain, type Toolchain } from "../../src/lean/toolchain/toolchain.ts";
import { shuffled } from "../auto/rivals.ts";

export interface Project {
  root: string;
  lean: Toolchain;
  /** The `lake` program. */
  lake: string;
}

/** Problem files, and the project that they lie in. */
export interface Problems extends Project {
  folder: string;
  files: string[];
  /** Whether the files that a row writes itself are to be modules too. */
  isModule: boolean;
}

export async function openProject(folder: string): Promise<Project> {
  const root = findProject(folder);
  if (!root) throw new Error(`${folder} is in no Lake project.`);
  const host = { notify: console.error, signal: new AbortController().signal };
  const lean = await provideToolchain(pinnedToolchain(root), host);
  return { root, lean, lake: join(lean.prefix, "bin", "lake") };
}

/** The files under `folder` in the first project that has it, shuffled. */
export function findProblems(projects: Project[], folder: string): Problems | undefined {
  const project = projects.find(({ root }) => existsSync(join(root, folder)));
  if (!project) return undefined;
  const cwd = join(project.root, folder);
  const files = shuffled(globSync("**/*.lean", { cwd }));
  return { ...project, folder: cwd, files: files.map((file) => join(cwd, file)), isModule: false };
}

export function shortestFirst({ files }: Problems): string[] {
  return files.toSorted((a, b) => statSync(a).size - statSync(b).size);
}
