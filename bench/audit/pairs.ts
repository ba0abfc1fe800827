/** Statements of formal-conjectures as they were before and after a fix, as files that load in today's project. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { audit, type AuditOptions } from "../../src/audit/audit.ts";
import type { Doubt } from "../../src/results.ts";

export interface Pair {
  commit: string;
  file: string;
  theorem: string;
  set: string;
}

export interface AuditedPair extends Pair {
  wrong: Doubt[];
  fixed: Doubt[];
}

const HEADER = "module\npublic import FormalConjecturesUtil\n@[expose] public section\n";

export function readTable(name: string): string[][] {
  const lines = readFileSync(new URL(name, import.meta.url), "utf8").split("\n");
  return lines.filter((line) => line && !line.startsWith("#")).map((line) => line.split("\t"));
}

export function readPairs(): Pair[] {
  return readTable("pairs.tsv").map(([commit = "", file = "", theorem = "", set = ""]) => ({
    commit,
    file,
    theorem,
    set,
  }));
}

/** With today's header and tags, so that all share one loaded import. It ends with the theorem. */
function modernised(text: string, theorem: string): string {
  const start = text.search(new RegExp(`(theorem|lemma) ${theorem.replaceAll(".", "\\.")}\\s`));
  const length = text.slice(start).search(/\n\n+(\/-|@\[|end\b|theorem|lemma)/);
  const body = text
    .slice(0, length < 0 ? undefined : start + length)
    .replace(/^import .*\n/gm, "")
    .replace(/category (high_school|undergraduate|graduate)/g, "category textbook")
    .replace(/category research formally solved using \w+ at\s*"[^"]*"/g, "category research solved")
    .replace(/category (open|solved)/g, "category research $1")
    .replace(
      /^open (scoped )?ArithmeticFunction\b.*/m,
      "$&\nopen scoped ArithmeticFunction.sigma ArithmeticFunction.omega ArithmeticFunction.Omega",
    )
    .replace(/AMS +[A-Z]\w*/g, "AMS 0");
  return `${HEADER}${body}\n`;
}

/** A pair is left out if either of its files has an error. */
export async function auditPairs(
  pairs: Pair[],
  root: string,
  history: string,
  options: AuditOptions,
): Promise<AuditedPair[]> {
  const folder = mkdtempSync(join(root, ".audit-"));
  try {
    const paths = pairs.map(({ commit, file, theorem }) =>
      [`${commit}^`, commit].map((revision, index) => {
        const { stdout } = execaSync("git", ["-C", history, "show", `${revision}:FormalConjectures/${file}`]);
        const path = join(folder, `P${commit}_${index}.lean`);
        writeFileSync(path, modernised(stdout, theorem));
        return path;
      }),
    );
    const theorem = pairs.flatMap((pair, index) => paths[index]!.map((path) => `${path}:${pair.theorem}`));
    const { targets, errors } = await audit(paths.flat(), { ...options, theorem });
    const findingsIn = (path: string): Doubt[] | undefined => {
      const isOf = ({ file }: { file: string }): boolean => path.endsWith(file.replace(/^(\.\.\/)+/, ""));
      const error = errors.find(isOf);
      if (error) console.error(`${error.file}: ${error.message.split("\n")[0]}`);
      return error ? undefined : targets.findLast(isOf)?.findings;
    };
    return pairs.flatMap((pair, index) => {
      const [wrong, fixed] = paths[index]!.map(findingsIn);
      return wrong && fixed ? { ...pair, wrong, fixed } : [];
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** By kind and number, since a fix that only renames a variable would change a message. */
export function hasMore(these: Doubt[], those: Doubt[]): boolean {
  const amount = (findings: Doubt[], kind: string): number => findings.filter((one) => one.kind === kind).length;
  return these.some(({ kind }) => amount(these, kind) > amount(those, kind));
}
