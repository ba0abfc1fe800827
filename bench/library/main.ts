/** Measures library search in a Lake project that has Mathlib. docs/library-search.md has the method. */
import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { table } from "../../src/cli/terminal.ts";
import { withScratch } from "../../src/lean/cache.ts";
import { LocalLean } from "../../src/lean/local.ts";
import type { AtGoal } from "../../src/lean/protocol.ts";
import { byGoal, isPremise } from "../../src/library/by-features.ts";
import { Library } from "../../src/library/library.ts";
import { Scope, sum } from "../../src/library/scope.ts";
import { endOf } from "../../src/run/search-library.ts";
import { seeded } from "../../test/search/random.ts";

const THEOREMS = 200;

const program = new Command("npm run bench:library --")
  .argument("<project>", "a built Lake project in which `import Mathlib` works")
  .option("--index <file>", "keep the index there, and build only what it lacks")
  .option("--misses", "list the queries for tuning that are missed")
  .parse();
const flags = program.opts<{ index?: string; misses?: boolean }>();
const percent = (shares: number[]) => `${((100 * sum(shares)) / shares.length).toFixed(0)}% of ${shares.length}`;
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
  return ["words", "name", "pattern", "all"].map((kind) => {
    const chosen = outcomes.filter((outcome) => kind === "all" || outcome.kind === kind);
    const hits = (part: string) => percent(chosen.filter((one) => one.part === part).map(({ isHit }) => Number(isHit)));
    return [kind, hits("tuning"), hits("held"), `${median(chosen.map(({ ms }) => ms)).toFixed(0)} ms`];
  });
}

/** A theorem's own module and all later ones are hidden, so only its premises from earlier modules count. */
function premiseRecall(whole: Scope, mathlib: number[], seed: number): number[] {
  const random = seeded(seed);
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)];
  const recalls: number[] = [];
  while (recalls.length < THEOREMS) {
    const place = pick(mathlib)!;
    const theorem = pick(whole.index.entriesOf(whole.modules[place]!).filter(({ premises }) => premises.length > 0));
    const earlier = new Scope(whole.index, whole.modules.slice(0, place), []);
    const premises = earlier.named(theorem?.premises ?? []).filter(isPremise);
    if (premises.length === 0) continue;
    const first = new Set(
      byGoal(earlier, theorem!.features)
        .slice(0, 32)
        .map(({ name }) => name),
    );
    recalls.push(premises.filter(({ name }) => first.has(name)).length / premises.length);
  }
  return recalls;
}

await withScratch(async (folder) => {
  const lean = new LocalLean({ jobs: 1, notify: console.error });
  const index = flags.index ?? join(folder, "library.db");
  const library = new Library(index, lean, console.error);
  const source = { path: resolve(program.args[0]!, "Library.lean"), text: "import Mathlib\n" };
  const [at, importMs] = await timed(() => endOf(source, lean));
  const [, buildMs] = await timed(() => library.inScope(at, [], () => null));
  const megabytes = (statSync(index).size / 2 ** 20).toFixed(0);
  console.log(
    `Index: ${(buildMs / 1000).toFixed(0)} s, ${(buildMs / importMs).toFixed(0)} cold imports, ${megabytes} MB`,
  );
  console.log(
    table([["In the first ten", "For tuning", "Held out", "Median"], ...(await measureQueries(library, at))]),
  );

  const modules = await lean.request("libraryModules", at);
  if (!modules.ok) throw new Error(modules.message);
  const mathlib = modules.result.flatMap(({ name }, place) => (name.startsWith("Mathlib.") ? [place] : []));
  const [recalls, ms] = await timed(() => library.inScope(at, [], (scope) => premiseRecall(scope, mathlib, 1)));
  console.log(`Premises among the first 32: ${percent(recalls)} theorems, ${(ms / THEOREMS).toFixed(0)} ms each`);
  library.close();
  await lean.close();
});
