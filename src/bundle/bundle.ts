/** `prove bundle`: a settled target as a Lake project that stands alone, in the form that comparator checks. */
import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { AUDIT_SECONDS } from "../audit-seconds.ts";
import type { Flags } from "../config/flags.ts";
import { resolveSettings } from "../config/settings.ts";
import { FileError, UsageError } from "../errors.ts";
import { shown } from "../files/disk.ts";
import { readInput } from "../files/input.ts";
import { holds, writeAtomically } from "../files/write.ts";
import { memo } from "../lean/host.ts";
import { LocalLean } from "../lean/local.ts";
import { isOfLean } from "../lean/project/header.ts";
import { pinnedToolchain } from "../lean/project/project.ts";
import type { Doubt } from "../results.ts";
import { modelCosts } from "../store/bundles.ts";
import { type Database, openReadOnly } from "../store/database.ts";
import { findingsIn } from "../store/findings.ts";
import { solutionsOf, type StoredSolution } from "../store/history.ts";
import { findNamed } from "../store/names.ts";
import { storedFiles } from "../store/read/files.ts";
import { stands } from "../verify/admit.ts";
import { patchFor } from "./patch.ts";
import { projectFiles } from "./project.ts";
import { ask } from "./protocol.ts";
import { readme } from "./readme.ts";
import { type SolvedFile, solvedFile } from "./solved.ts";
import { STANDARD_AXIOMS, textsOf } from "./texts.ts";

export interface Bundle {
  name: string;
  /** The theorem that it proves. For a disproof that is `NAME.disproof`. */
  theorem: string;
  out: string;
  files: string[];
  axioms: string[];
  assumes: string[];
  /** For a target of formal-conjectures. */
  patch: ReturnType<typeof patchFor>;
}

export async function bundle(
  query: string,
  out: string,
  flags: Pick<Flags, "db">,
  notify: (line: string) => void,
): Promise<Bundle> {
  const settings = resolveSettings(flags);
  const db = openReadOnly(settings.db);
  const lean = new LocalLean({ jobs: 1, checker: settings.checker, notify });
  try {
    const { contents, ...made } = await make(query, db, lean);
    write(resolve(out), contents);
    return { ...made, out, files: Object.keys(contents) };
  } finally {
    await lean.close();
    db.close();
  }
}

async function make(
  query: string,
  db: Database,
  lean: LocalLean,
): Promise<Omit<Bundle, "out" | "files"> & { contents: Record<string, string> }> {
  const { name, location, path, solution } = findSettled(db, query);
  const solved = await solvedFile(path, db, lean).catch((error: unknown) => {
    throw error instanceof FileError ? new UsageError(`${shown(path)}: ${error.message}`) : error;
  });
  const { file, copy } = solved;
  if (!["slice", "audit"].every((method) => file.environment.methods.includes(method)))
    throw new UsageError(
      "A bundle needs the optional modules Prove.Bundle and Prove.Audit. `prove doctor` says why one is left out.",
    );
  const theorem = theoremFor(name, solved);

  const lake = await lean.projectOf(path);
  const solvedTexts = memo<Promise<string>>();
  const solvedText = (module: string): Promise<string> =>
    solvedTexts(module, async () =>
      solutionsOf(db, module).size > 0 ? (await solvedFile(module, db, lean)).text : readInput(module).source.text,
    );
  const texts = await textsOf({ lean, lake, source: { ...file.source, text: solved.text }, theorem, solvedText });
  const { axioms, assumes } = texts;

  const target = file.targets.find((one) => one.name === name);
  const { docstring, claim } = await ask(lean, "reading", { source: file.source, theorem: name });
  const root = lake && texts.imports.some((module) => !isOfLean(module)) ? lake.root : null;
  const toolchain = pinnedToolchain(dirname(path)) ?? `leanprover/lean4:v${file.environment.version}`;
  const account = {
    ...texts,
    name,
    theorem,
    docstring,
    statement: target?.statement ?? claim,
    answer: Object.values(solution.finding.answers).join("\n") || null,
    toolchain,
    dependencies: root ? file.environment.dependencies : {},
    costs: modelCosts(db, location, name),
    findings: await doubtsAbout(name, solved, db, lean),
  };
  const config = {
    challenge_module: "Challenge",
    solution_module: "Solution",
    theorem_names: [theorem],
    permitted_axioms: [...STANDARD_AXIOMS, ...assumes],
    enable_nanoda: false,
  };
  const contents = {
    "Challenge.lean": texts.challenge,
    "Solution.lean": texts.solution,
    "config.json": `${JSON.stringify(config, null, 2)}\n`,
    "README.md": readme(account),
    ...projectFiles(root, toolchain),
  };

  const finding = copy.findings.find((one) => one.target === name);
  // A proof may cite other targets of its file.
  const needed = copy.findings.filter((one) => one === finding || texts.declared.includes(one.target));
  const patch =
    target && finding && lake
      ? patchFor({
          path: relative(lake.root, file.location),
          text: file.source.text,
          target,
          finding,
          edits: await ask(lean, "splice", { source: file.source, findings: needed }),
          assumes,
        })
      : null;
  return { name, theorem, axioms, assumes, patch, contents };
}

function findSettled(
  db: Database,
  query: string,
): { name: string; location: string; path: string; solution: StoredSolution } {
  const { kind, name, location } = findNamed(db, query);
  if (kind === "lemma") throw new UsageError(`${name} is a lemma. Bundle the target that it serves.`);
  const solution = solutionsOf(db, location).get(name);
  if (!solution) throw new UsageError(`${name} has no proof or disproof to bundle.`);
  if (name.includes("@"))
    throw new UsageError(`${name} has no name of its own, and comparator needs one. Make it a theorem.`);
  return { name, location, path: storedFiles(db, location)[0]?.place ?? location, solution };
}

/** The name of the theorem that settles a target. One that was solved in place is no target any more. */
function theoremFor(name: string, { file, copy, refusals }: SolvedFile): string {
  const target = file.targets.find((one) => one.name === name);
  if (!target) return name;
  if (target.kind !== "theorem") throw new UsageError(`${name} is no theorem. Bundle one that uses it.`);
  const verdict = copy.verdicts.get(name);
  if (stands(verdict)) return verdict.status === "disproved" ? `${name}.disproof` : name;
  const reason = refusals.get(name) ?? "its statement has changed";
  throw new Error(`The stored proof of ${name} does not hold for ${shown(file.location)} as it is now: ${reason}`);
}

async function doubtsAbout(name: string, { file }: SolvedFile, db: Database, lean: LocalLean): Promise<Doubt[]> {
  const audited = await ask(lean, "audit", { source: file.source, theorems: [name], seconds: AUDIT_SECONDS });
  const all = [...audited.flatMap(({ findings }) => findings), ...(findingsIn(db, file.digest).get(name) ?? [])];
  return [...new Map(all.map((finding) => [finding.message, finding])).values()];
}

/** Nothing that is there is replaced, since a README may have been edited by hand. */
function write(folder: string, contents: Record<string, string>): void {
  const files = Object.entries(contents).map(([name, text]) => ({
    path: join(folder, name),
    bytes: Buffer.from(text),
  }));
  const taken = files.find(({ path, bytes }) => existsSync(path) && !holds(path, bytes));
  if (taken)
    throw new UsageError(`${shown(taken.path)} exists, and would be replaced. Remove it, or choose another --out.`);
  for (const { path, bytes } of files) writeAtomically(path, bytes);
}
