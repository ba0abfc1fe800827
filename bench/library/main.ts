/** Measures library search in a Lake project that has Mathlib. bench/README.md has the method. */
import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { table } from "../../src/cli/terminal.ts";
import { withScratch } from "../../src/lean/cache.ts";
import { LocalLean } from "../../src/lean/local.ts";
import { memoryOf } from "../../src/lean/pool/memory.ts";
import type { AtGoal } from "../../src/lean/protocol.ts";
import { isPremise } from "../../src/library/by-features.ts";
import { Library } from "../../src/library/library.ts";
import { sum } from "../../src/library/scope.ts";
import { endOf } from "../../src/run/search-library.ts";
import { descendantsOf } from "../../test/support/processes.ts";
import { openProject } from "../mathlib/project.ts";
import { FIRST, proofsOf, recall, rivalPremises } from "./goals.ts";
import { draw } from "./theorems.ts";
import { inForm } from "../../test/support/modules.ts";

const program = new Command("npm run bench:library --")
  .argument("<project>", "a built Lake project in which `import Mathlib` works")
  .option("--index <file>", "keep the index there, and build only what it lacks")
  .option("--misses", "list the queries for tuning that are missed")
  .option("--theorems <n>", "to draw from Mathlib; 0 measures only the queries", Number, 200)
  .option("--seed <n>", "of that draw", Number, 1)
  .option("--seconds <n>", "for the hammer and for each baseline; 0 leaves them out", Number, 10)
  .option("--rivals <n>", "how many of the theorems MePo and SineQuaNon get, which are slow", Number, 200)
  .parse();
const flags = program.opts<
  { index?: string; misses?: boolean } & Record<"theorems" | "seed" | "seconds" | "rivals", number>
>();
const project = await openProject(resolve(process.env.INIT_CWD ?? "", program.args[0]!));
const percent = (shares: number[]) =>
  shares.length === 0 ? "-" : `${((100 * sum(shares)) / shares.length).toFixed(0)}% of ${shares.length}`;
const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1]!;

async function timed<Result>(work: () => Promise<Result>): Promise<[Result, number]> {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

async function measureQueries(library: Library, at: AtGoal): Promise<string[][]> {
  const lines = readFileSync(new URL("queries.tsv", import.meta.url), "utf8")
    .trim()
    .split("\n");
  const outcomes: { part?: string; kind?: string; isHit: boolean; ms: number }[] = [];
  for (const [part, kind, query = "", right = ""] of lines.map((line) => line.split("\t"))) {
    const answers = await library.inScope(at, [], (scope) => scope.named(right.split(" ")).map(({ name }) => name));
    // A query whose answers this library lacks is left out.
    if (answers.length === 0) continue;
    const [{ results }, ms] = await timed(() => library.search(at, query, 10));
    const isHit = results.some(({ name }) => answers.includes(name));
    if (!isHit && part === "tuning" && flags.misses) console.error(query, "→", ...results.map(({ name }) => name));
    outcomes.push({ part, kind, isHit, ms });
  }
  return ["words", "speech", "drawn", "fresh", "named", "code", "name", "pattern", "all"].map((kind) => {
    const chosen = outcomes.filter((outcome) => kind === "all" || outcome.kind === kind);
    const hits = (part: string) => percent(chosen.filter((one) => one.part === part).map(({ isHit }) => Number(isHit)));
    return [kind, hits("tuning"), hits("held"), `${median(chosen.map(({ ms }) => ms)).toFixed(0)} ms`];
  });
}

async function measureGoals(lean: LocalLean, library: Library, whole: AtGoal): Promise<void> {
  const modules = await lean.request("libraryModules", whole);
  if (!modules.ok) throw new Error(modules.message);
  const mathlib = modules.result.map(({ name }) => name).filter((name) => /^Mathlib\.(?!Tactic|Util|Lean)/.test(name));
  const citedBy = (name: string) =>
    library.inScope(whole, [], (scope) => scope.named(scope.named([name])[0]?.premises ?? []).filter(isPremise));
  const recalls: { name: string; cited: string[]; share: number }[] = [];
  const proved = { baselines: 0, hammer: 0 };
  for await (const theorem of draw(lean, project, mathlib, flags.theorems, flags.seed)) {
    const name = theorem.at.target;
    const cited = (await citedBy(name)).map((entry) => entry.name);
    if (cited.length > 0) recalls.push({ name, cited, share: recall(await library.premises(theorem.at), cited) });
    if (flags.seconds === 0) continue;
    const { baseline, ours } = await proofsOf(lean, library, theorem, flags.seconds);
    proved.baselines += Number(baseline !== null);
    proved.hammer += Number(ours !== null);
    console.error(`${theorem.module} ${name}: ${baseline ?? "-"} | ${ours?.replaceAll(/\n */g, "; ") ?? "-"}`);
  }
  console.log(`Premises among the first ${FIRST}: ${percent(recalls.map(({ share }) => share))} theorems`);
  const ratio = (proved.hammer / proved.baselines).toFixed(2);
  console.log(
    `Of ${flags.theorems}, the hammer proves ${proved.hammer} and the baselines ${proved.baselines}: ${ratio}×`,
  );

  const some = recalls.filter((_, index) => index % Math.ceil(recalls.length / flags.rivals) === 0);
  if (some.length === 0 || flags.rivals === 0) return;
  const rivals = await rivalPremises(
    project,
    some.map(({ name }) => name),
  );
  const of = (rival: 0 | 1) => percent(some.map(({ cited }, index) => recall(rivals[index]![rival], cited)));
  console.log(`On a part of them: ${percent(some.map(({ share }) => share))}, MePo ${of(0)}, SineQuaNon ${of(1)}`);
}

await withScratch(async (folder) => {
  const lean = new LocalLean({ jobs: 1, notify: console.error });
  const index = flags.index ?? join(folder, "library.db");
  const library = new Library(index, lean, console.error);
  const source = { path: join(project.root, "Library.lean"), text: inForm("import Mathlib\n") };
  const [at, importMs] = await timed(() => endOf(source, lean));
  const [, buildMs] = await timed(() => library.inScope(at, [], () => null));
  const megabytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(0)} MB`;
  const memory = sum([process, ...descendantsOf(process.pid)].map(({ pid }) => memoryOf(pid)));
  const imports = `${(buildMs / importMs).toFixed(0)} cold imports of ${(importMs / 1000).toFixed(1)} s`;
  console.log(`Index: ${imports}, ${megabytes(statSync(index).size)} on disk, ${megabytes(memory)} of memory`);
  console.log(
    table([["In the first ten", "For tuning", "Held out", "Median"], ...(await measureQueries(library, at))]),
  );
  if (flags.theorems > 0) await measureGoals(lean, library, at);
  library.close();
  await lean.close();
});
