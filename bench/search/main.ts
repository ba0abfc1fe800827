/** Compares the strategies, and a plain agent, at equal budget. Each starts from an empty store. */

import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Command } from "commander";
import { execa } from "execa";
import { table } from "../../src/cli/terminal.ts";
import { dollars, duration } from "../../src/format.ts";
import type { Result, TargetResult } from "../../src/results.ts";
import { STRATEGIES } from "../../src/config/search.ts";
import { readDatabase } from "../../src/store/database.ts";
import { rows } from "../../src/store/rows.ts";
import { pathsInForm } from "../../test/support/modules.ts";
import { copyOf, provedIn, runPlainAgent } from "./plain.ts";

const PROVE = fileURLToPath(new URL("../../prove", import.meta.url));

const program = new Command("npm run bench:search --")
  .argument("<files...>", "files or folders, then any flags of prove: --model, --base-url, --budget, --no-auto, …")
  .option(
    "--strategies <names>",
    "which to compare, the first as the baseline; `plain` is an agent with a shell",
    STRATEGIES.join(","),
  )
  .option("--all", "keep the targets that automation settles alone, as with `plain`")
  .option("--keep <folder>", "where the stores and solved copies go")
  .allowUnknownOption()
  .parse();
const { strategies, keep, all } = program.opts<{ strategies: string; keep?: string; all?: boolean }>();
const keepsAll = all || strategies.split(",").includes("plain");
const firstFlag = program.args.findIndex((word) => word.startsWith("-"));
const paths = program.args.slice(0, firstFlag < 0 ? undefined : firstFlag).map((path) => resolve(path));
const flags = program.args.slice(paths.length);
const folder = keep ? resolve(keep) : mkdtempSync(join(tmpdir(), "prove-bench-"));
mkdirSync(folder, { recursive: true });

const isSettled = ({ status }: TargetResult) => status === "proved" || status === "disproved";
const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

async function prove(name: string, args: string[], cwd: string, env = {}) {
  const db = join(folder, `${name}.db`);
  if (existsSync(db)) program.error(`${db} is from an earlier run. Give --keep an empty folder.`);
  const words = [...pathsInForm(paths, folder), ...args, "--db", db, "--out", join(folder, name), "--json"];
  const { stdout } = await execa(PROVE, words, { cwd, env, stderr: "inherit", reject: false });
  if (stdout === "") process.exit(2);
  const result = JSON.parse(stdout) as Result;
  const targets = result.targets.map((target) => ({ ...target, id: `${resolve(cwd, target.file)}:${target.name}` }));
  const solved = targets.filter(isSettled).map(({ id }) => id);
  const copies = new Map(
    targets.flatMap(({ file, solution }) => (solution ? [[resolve(cwd, file), resolve(cwd, solution)]] : [])),
  );
  return { name, run: result.run, targets, solved, lines: linesAdded(copies), tokens: tokensByTarget(db) };
}

async function plain(): Promise<Awaited<ReturnType<typeof prove>>> {
  const text = { type: "string" } as const;
  const options = { model: text, "base-url": text, price: text, budget: text };
  const {
    model,
    "base-url": baseUrl,
    price,
    budget,
  } = parseArgs({ args: flags, options, strict: false }).values as Record<string, string>;
  if (!model || !baseUrl || !price || !budget || !paths.every((path) => path.endsWith(".lean")))
    return program.error("`plain` needs files of one Lake project, and --model, --base-url, --price and --budget.");
  const setting = {
    root: rootOf(paths[0]!),
    files: paths,
    copy: join(folder, "plain"),
    model,
    baseUrl,
    price: price.split(",").map(Number),
    budget: Number(budget),
  };
  const started = performance.now();
  const usage = await runPlainAgent(setting);
  const run = { ...usage, seconds: (performance.now() - started) / 1000 } as Result["run"];
  const copies = new Map(paths.map((path) => [path, copyOf(path, setting)]));
  const listed = await prove("listing", ["--list"], process.cwd());
  const solved = [];
  for (const path of paths) {
    const ofFile = listed.targets.filter(({ id }) => id.startsWith(`${path}:`));
    const proved = await provedIn(
      path,
      ofFile.map(({ name }) => name),
      setting,
    );
    solved.push(...proved.map((name) => `${path}:${name}`));
  }
  return { name: "plain", run, targets: listed.targets, solved, lines: linesAdded(copies), tokens: new Map() };
}

function rootOf(path: string): string {
  if (path === dirname(path)) return program.error("`plain` needs a Lake project.");
  return existsSync(join(path, "lake-manifest.json")) ? path : rootOf(dirname(path));
}

function linesAdded(copies: Map<string, string>): number {
  const lines = (path: string): number => readFileSync(path, "utf8").match(/^.*\S/gm)?.length ?? 0;
  return sum([...copies].map(([original, copy]) => lines(copy) - lines(original)));
}

function tokensByTarget(db: string): Map<string, number> {
  const sql = `SELECT location || ':' || name AS id, sum(input_tokens + output_tokens) AS tokens
               FROM call_totals JOIN targets ON targets.id = target_id JOIN files ON files.id = file_id GROUP BY 1`;
  const found = readDatabase(db, (store) => rows<{ id: string; tokens: number }>(store, sql));
  return new Map(found.map(({ id, tokens }) => [id, tokens]));
}

// An empty prove.toml keeps the user's own, and so any model, out of the pass without one.
writeFileSync(join(folder, "prove.toml"), "", { flag: "a" });
// A plain agent has no automation, so against it all targets count.
const free =
  flags.includes("--no-auto") || keepsAll ? null : await prove("automation", [], folder, { PROVE_MODEL: "" });
const left = free?.targets.filter((target) => !isSettled(target)) ?? [];
if (free) console.log(`Automation alone settles ${free.solved.length} of ${free.targets.length}. They are left out.`);
if (free && left.length === 0) process.exit(0);

const chosen = left.flatMap(({ id }) => ["--theorem", id]);
const results = [];
for (const strategy of strategies.split(",")) {
  const args = [...flags, ...chosen, "--strategy", strategy];
  results.push(await (strategy === "plain" ? plain() : prove(strategy, args, process.cwd())));
}

const baseline = results[0]!;
const lines = results.map(({ name, run, targets, solved, lines: added, tokens }) => {
  const both = solved.filter((id) => baseline.solved.includes(id));
  const [own, base] = [tokens, baseline.tokens].map((counts) => sum(both.map((id) => counts.get(id) ?? 0)));
  return [
    name,
    `${solved.length} of ${targets.length}`,
    dollars(run.costUsd),
    String(run.modelCalls),
    String(added),
    String(run.inputTokens + run.outputTokens),
    `${Math.round((100 * run.cachedTokens) / Math.max(1, run.inputTokens))}%`,
    base && own ? `${(own! / base).toFixed(2)} on ${both.length}` : "-",
    duration(run.seconds),
  ];
});
const ratio = `tokens against ${baseline.name}, where both solve`;
console.log(table([["strategy", "solved", "dollars", "calls", "lines", "tokens", "cached", ratio, "time"], ...lines]));
console.log(`The stores and solved copies are in ${folder}.`);
