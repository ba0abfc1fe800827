/** Compares the strategies at equal budget. Each starts from an empty store. */

import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { execa } from "execa";
import { table } from "../../src/cli/terminal.ts";
import { dollars, duration } from "../../src/format.ts";
import type { Result, TargetResult } from "../../src/results.ts";
import { STRATEGIES } from "../../src/config/search.ts";
import { readDatabase } from "../../src/store/database.ts";
import { rows } from "../../src/store/rows.ts";
import { pathsInForm } from "../../test/support/modules.ts";

const PROVE = fileURLToPath(new URL("../../prove", import.meta.url));

const program = new Command("npm run bench:search --")
  .argument("<files...>", "files or folders, then any flags of prove: --model, --base-url, --budget, --no-auto, …")
  .option("--strategies <names>", "which to compare; the first is the baseline", STRATEGIES.join(","))
  .option("--keep <folder>", "where the stores and solved copies go")
  .allowUnknownOption()
  .parse();
const { strategies, keep } = program.opts<{ strategies: string; keep?: string }>();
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
  const all = [...pathsInForm(paths, folder), ...args, "--db", db, "--out", join(folder, name), "--json"];
  const { stdout } = await execa(PROVE, all, { cwd, env, stderr: "inherit", reject: false });
  if (stdout === "") process.exit(2);
  const result = JSON.parse(stdout) as Result;
  const targets = result.targets.map((target) => ({ ...target, id: `${resolve(cwd, target.file)}:${target.name}` }));
  return { name, db, run: result.run, targets, solved: targets.filter(isSettled).map(({ id }) => id) };
}

function tokensByTarget(db: string): Map<string, number> {
  const sql = `SELECT location || ':' || name AS id, sum(input_tokens + output_tokens) AS tokens
               FROM call_totals JOIN targets ON targets.id = target_id JOIN files ON files.id = file_id GROUP BY 1`;
  const found = readDatabase(db, (store) => rows<{ id: string; tokens: number }>(store, sql));
  return new Map(found.map(({ id, tokens }) => [id, tokens]));
}

// An empty prove.toml keeps the user's own, and so any model, out of the pass without one.
writeFileSync(join(folder, "prove.toml"), "", { flag: "a" });
const free = flags.includes("--no-auto") ? null : await prove("automation", [], folder, { PROVE_MODEL: "" });
const left = free?.targets.filter((target) => !isSettled(target)) ?? [];
if (free) console.log(`Automation alone settles ${free.solved.length} of ${free.targets.length}. They are left out.`);
if (free && left.length === 0) process.exit(0);

const chosen = left.flatMap(({ id }) => ["--theorem", id]);
const results = [];
for (const strategy of strategies.split(",")) {
  const result = await prove(strategy, [...flags, ...chosen, "--strategy", strategy], process.cwd());
  results.push({ ...result, tokens: tokensByTarget(result.db) });
}

const baseline = results[0]!;
const lines = results.map(({ name, run, targets, solved, tokens }) => {
  const both = solved.filter((id) => baseline.solved.includes(id));
  const [own, base] = [tokens, baseline.tokens].map((counts) => sum(both.map((id) => counts.get(id) ?? 0)));
  return [
    name,
    `${solved.length} of ${targets.length}`,
    dollars(run.costUsd),
    String(run.modelCalls),
    String(run.inputTokens + run.outputTokens),
    `${Math.round((100 * run.cachedTokens) / Math.max(1, run.inputTokens))}%`,
    base ? `${(own! / base).toFixed(2)} on ${both.length}` : "-",
    duration(run.seconds),
  ];
});
const ratio = `tokens against ${baseline.name}, where both solve`;
console.log(table([["strategy", "solved", "dollars", "calls", "tokens", "cached", ratio, "time"], ...lines]));
console.log(`The stores and solved copies are in ${folder}.`);
