import { readFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { join, resolve } from "node:path";
import { Command, Option } from "commander";
import { audit, type AuditedTarget, type AuditOptions } from "../../src/audit/audit.ts";
import { numeric } from "../../src/cli/options.ts";
import { print, table } from "../../src/cli/terminal.ts";
import { withScratch } from "../../src/lean/cache.ts";
import type { Doubt } from "../../src/results.ts";
import { findProblems, openProject } from "../mathlib/project.ts";
import { type AuditedPair, auditPairs, hasMore, readPairs, readTable } from "./pairs.ts";
import { auditWritten, kindOf } from "./written.ts";

const MODEL_PAIRS = 20;
const DRAWN = 40;
/** So many Erdős files at the start of the shuffled order were in view while the audit was tuned. */
const TUNED_ON = 345;

const command = new Command("npm run bench:audit --")
  .argument("<project>", "formal-conjectures, built")
  .option("--history <repository>", "a clone with its history (default: the project)")
  .addOption(new Option("--only <rows...>").choices(["tuning", "held-out", "written", "model", "erdos"]))
  .option("--model <name>", "for the row with a model")
  .option("--base-url <url>")
  .option("--budget <usd>", "its cap", numeric)
  .option("--sample <n>", "at most so many Erdős files, and pairs for the model", numeric)
  .option("--skip <n>", "leave out the first Erdős files, to take the row in parts", numeric)
  .option("--verbose", "print each pair's findings")
  .parse();
const {
  history: clone,
  only,
  sample,
  skip = 0,
  verbose,
  ...model
} = command.opts<
  AuditOptions & { history?: string; only?: string[]; sample?: number; skip?: number; verbose?: boolean }
>();
const [project, history] = [command.args[0]!, clone ?? command.args[0]!].map((path) =>
  resolve(process.env.INIT_CWD ?? "", path),
);
const opened = await openProject(project!);
delete process.env.PROVE_MODEL;

const isWanted = (row: string): boolean => !only || only.includes(row);
const share = (part: number, whole: number): string => `${part} of ${whole} (${Math.round((100 * part) / whole)}%)`;
const times: number[] = [];
const free: AuditOptions = { jobs: 1, notify: console.error, onTarget: (_, seconds) => times.push(seconds) };
const rows = [["Measure", "Result", "Target"]];

function score(title: string, pairs: AuditedPair[], target: string): void {
  if (pairs.length === 0) return;
  const caught = pairs.filter(({ wrong, fixed }) => hasMore(wrong, fixed));
  const reversed = pairs.filter(({ wrong, fixed }) => hasMore(fixed, wrong));
  rows.push([title, `${share(caught.length, pairs.length)}; the other way round, ${reversed.length}`, target]);
}

function describe(pairs: AuditedPair[]): void {
  for (const { commit, theorem, wrong, fixed } of verbose ? pairs : []) {
    print(`${commit} ${theorem}: ${hasMore(wrong, fixed) ? "caught" : "missed"}`);
    for (const { message } of wrong) print(`  - ${message}`);
    for (const { message } of fixed) print(`  + ${message}`);
  }
}

/** One in a definition recurs in each statement that uses it, and counts once. */
function distinctFindings(targets: AuditedTarget[]): (Doubt & { name: string })[] {
  const all = targets.flatMap(({ file, name, findings }) => findings.map((finding) => ({ ...finding, file, name })));
  return all.filter((one) => one === all.find(({ file, message }) => file === one.file && message === one.message));
}

const chosen = readPairs().filter(({ set }) => isWanted(set));
if (chosen.length > 0) {
  const pairs = await auditPairs(chosen, opened.root, history!, free);
  describe(pairs);
  score("Wrong statements with a finding that the fixed one lacks, no model", pairs, "40%");
  for (const set of ["tuning", "held-out"])
    score(
      `  ${set}`,
      pairs.filter((pair) => pair.set === set),
      "",
    );
}

if (isWanted("written")) {
  const targets = await auditWritten(opened.root, free);
  const [wrong, right] = [".wrong", ".right"].map((end) => targets.filter(({ name }) => name.endsWith(end)));
  const missed = wrong!.filter(({ name, findings }) => !findings.some(({ kind }) => kind === kindOf(name)));
  const doubted = right!.filter(({ findings }) => findings.length > 0);
  for (const { name, findings } of verbose ? [...missed, ...doubted] : [])
    print([name, ...findings.map(({ message }) => message)].join("\n  "));
  rows.push(["Written faults that are found", share(wrong!.length - missed.length, wrong!.length), ""]);
  rows.push(["Their corrections with a finding", share(doubted.length, right!.length), ""]);
}

if (isWanted("model") && model.model) {
  const heldOut = readPairs().filter(({ set }) => set === "held-out");
  const pairs = await withScratch((folder) => {
    const options = { ...model, jobs: 1, notify: console.error, db: join(folder, "prove.db") };
    return auditPairs(heldOut.slice(0, Math.min(MODEL_PAIRS, sample ?? Infinity)), opened.root, history!, options);
  });
  describe(pairs);
  score(`The same with ${model.model}`, pairs, "75%");
}

if (isWanted("erdos")) {
  // One that imports another problem would have it built.
  const files = findProblems([opened], "FormalConjectures/ErdosProblems")!.files.filter(
    (file) => !readFileSync(file, "utf8").includes("import FormalConjectures."),
  );
  const targets: AuditedTarget[] = [];
  const enough = new AbortController();
  const onTarget = (target: AuditedTarget, seconds: number): void => {
    times.push(seconds);
    targets.push(target);
    if (distinctFindings(targets).length >= DRAWN) enough.abort();
  };
  await audit(files.slice(TUNED_ON + skip).slice(0, sample), { ...free, onTarget, signal: enough.signal }).catch(
    (error: unknown) => {
      if (!enough.signal.aborted) throw error;
    },
  );
  const drawn = distinctFindings(targets).slice(0, DRAWN);
  const labels = new Map(readTable("labels.tsv").map(([name, kind, label]) => [`${name} ${kind}`, label]));
  const labelled = drawn.map(({ name, kind, message }) => {
    const label = labels.get(`${name} ${kind}`);
    if (!label || verbose) print([name, kind, label ?? "unlabelled", message].join("\t"));
    return label;
  });
  const doubted = targets.filter(({ findings }) => findings.length > 0);
  const worth = labelled.filter((label) => label === "worth").length;
  rows.push(["Erdős statements with a finding", share(doubted.length, targets.length), ""]);
  rows.push(["Findings drawn from them that are worth a look, model-labelled", share(worth, drawn.length), "70%"]);
}

if (times.length > 0) {
  const mean = times.reduce((sum, seconds) => sum + seconds, 0) / times.length;
  rows.push([
    "Time for the free audit of a statement",
    `mean ${mean.toFixed(2)} s, most ${Math.max(...times).toFixed(1)} s`,
    "1 s",
  ]);
}
print(`Lean ${opened.lean.version}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]}\n\n${table(rows)}`);
