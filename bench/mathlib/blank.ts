import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { headerText, readHeader } from "../../src/lean/project/header.ts";
import { talkTo } from "../check/checkers.ts";
import { openProject, type Project } from "./project.ts";

export interface Blanked {
  /** A copy in the original's library, with `sorry` for the proofs of `targets`. */
  path: string;
  original: string;
  /** `code` is the original's whole command. */
  targets: { name: string; code: string }[];
}

interface Proved {
  name: string;
  start: number;
  value: number;
  stop: number;
}

const SCRIPT = fileURLToPath(new URL("Proofs.lean", import.meta.url));

/**
 * Lends `work` copies of files of formal-conjectures, with the proofs of their `test` and `API` theorems blanked. Files
 * that have an error or no such proof are left out, and so are all after the first `limit` others.
 */
export async function withBlanked<Result>(
  files: string[],
  work: (blanked: Blanked[]) => Promise<Result>,
  limit = Infinity,
): Promise<Result> {
  const [first] = files;
  if (!first) return work([]);
  const project = await openProject(dirname(first));
  const library = join(project.root, "FormalConjectures");
  const proofs = await findProofs(project, files, limit);
  const folder = mkdtempSync(join(library, "Blanked"));
  try {
    return await work(
      [...proofs].map(([original, theorems]) => {
        const bytes = readFileSync(original);
        const path = join(folder, relative(library, original).replaceAll("/", "_"));
        const kept = theorems.map(({ value }, index) => bytes.toString("utf8", theorems[index - 1]?.stop, value));
        writeFileSync(path, [...kept, bytes.toString("utf8", theorems.at(-1)?.stop)].join(":= by\n  sorry"));
        const targets = theorems.map(({ name, start, stop }) => ({ name, code: bytes.toString("utf8", start, stop) }));
        return { path, original, targets };
      }),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** One process reads all files with one header. The commonest header comes first. */
async function findProofs(project: Project, files: string[], limit: number): Promise<Map<string, Proved[]>> {
  const groups = new Map<string, string[]>();
  for (const file of files) {
    const text = readFileSync(file, "utf8");
    // This only spares Lean the files that cannot have any.
    if (!text.includes("category test") && !text.includes("category API")) continue;
    const header = headerText(readHeader(text));
    groups.set(header, [...(groups.get(header) ?? []), file]);
  }
  const found = new Map<string, Proved[]>();
  for (const group of [...groups.values()].toSorted((a, b) => b.length - a.length)) {
    if (found.size >= limit) break;
    const { ask, close } = talkTo([project.lake, "env", "lean", "--run", SCRIPT], project.lean, "\n", project.root);
    try {
      for (const file of group) {
        const theorems = found.size < limit ? await ask<Proved[]>(file) : [];
        if (theorems.length > 0) found.set(file, theorems);
      }
    } finally {
      close();
    }
  }
  return found;
}
