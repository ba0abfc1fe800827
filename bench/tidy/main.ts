/** Tidies stored proofs, and compares the solved copies. bench/README.md has the method. */
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { Command } from "commander";
import { execa } from "execa";
import { note, print, table } from "../../src/cli/terminal.ts";
import { withScratch } from "../../src/lean/cache.ts";
import { LocalLean } from "../../src/lean/local.ts";
import type { Finding } from "../../src/lean/protocol.ts";
import { provideToolchain } from "../../src/lean/toolchain/toolchain.ts";
import { sum } from "../../src/library/scope.ts";
import { judgeCopy } from "../../src/verify/copy.ts";
import { tidied } from "../../src/verify/tidy.ts";
import { openProject } from "../mathlib/project.ts";
import { inForm } from "../../test/support/modules.ts";

/** A file with one target, and the proof of it that a run found. */
interface Sample {
  by: "automation" | "model";
  file: string;
  finding: Finding;
}

const program = new Command("npm run bench:tidy --")
  .argument("[project]", "a built Lake project in which `import Mathlib` works; without it those proofs are left out")
  .option("--stores <files...>", "also the proofs in these databases")
  .option("--only <text>", "the targets whose names hold it", "")
  .option("--show", "print each proof before and after")
  .parse();
const { stores = [], only, show } = program.opts<{ stores?: string[]; only: string; show?: boolean }>();
const project = program.args[0] ? await openProject(resolve(process.env.INIT_CWD ?? "", program.args[0])) : null;
const { signal } = new AbortController();
const toolchain = await provideToolchain(null, { notify: note, signal });
const lean = new LocalLean({ jobs: 1, notify: note });

/** Lines like those of proofs.jsonl. */
function samplesIn(store: string): string[] {
  const query = `SELECT json_object('by', iif(EXISTS (SELECT 1 FROM calls WHERE target_id = targets.id), 'model', 'automation'),
                                    'file', text, 'finding', json_set(finding, '$.text', coalesce(untidied, finding ->> 'text')))
                 FROM targets JOIN files ON files.id = file_id WHERE status = 'proved' GROUP BY location, name`;
  const path = resolve(process.env.INIT_CWD ?? "", store);
  return new Sqlite(path, { readonly: true }).prepare(query).pluck().all() as string[];
}

const hasMathlib = ({ file }: Sample) => file.includes("import Mathlib");
const samples = readFileSync(fileURLToPath(new URL("proofs.jsonl", import.meta.url)), "utf8")
  .trim()
  .split("\n")
  .concat(stores.flatMap(samplesIn))
  .map((line) => JSON.parse(line) as Sample)
  .map((sample) => ({ ...sample, file: inForm(sample.file) }))
  .filter((sample) => sample.finding.target.includes(only) && (project || !hasMathlib(sample)));

/** Names, numerals and symbols, outside comments. */
function tokenCount(code: string): number {
  const bare = code.replaceAll(/\/-[^]*?-\/|--.*/g, "");
  return bare.match(/[\p{L}\p{N}_][\p{L}\p{N}_.'!?]*|:=|=>|<;>|\?_|<\||\S/gu)?.length ?? 0;
}

/** The solved copy as the judge and a cold `lean` see it. Warnings count only in the lines that we wrote. */
async function measure(sample: Sample, finding: Finding, folder: string) {
  const source = { path: join(hasMathlib(sample) ? project!.root : folder, "Tidy.lean"), text: sample.file };
  const copy = await judgeCopy(lean, { source, bytes: Buffer.from(sample.file) }, [finding], {
    allowNative: false,
    signal,
  });
  const path = join(folder, "Solved.lean");
  writeFileSync(path, copy.bytes);
  const linters = ["-Dweak.linter.mathlibStandardSet=true", "-Dweak.linter.style.header=false"];
  const [command, ...args] = hasMathlib(sample) ? [project!.lake, "env", "lean", ...linters] : [toolchain.path];
  const start = performance.now();
  const { stdout } = await execa(command, [...args, "-DElab.async=false", path], { cwd: project?.root, reject: false });
  const seconds = (performance.now() - start) / 1000;
  const lines = copy.bytes.toString().split("\n");
  const isOurs = (line: string) => !sample.file.split("\n").includes(line);
  const warnings = Array.from(stdout.matchAll(/:(\d+):\d+: warning.*/g)).filter(([, line]) =>
    isOurs(lines[Number(line) - 1]!),
  );
  const faults = [
    ...warnings.map(([warning]) => warning),
    ...lines.filter((line) => isOurs(line) && line.endsWith(" ")),
  ];
  const added = tokenCount(copy.bytes.toString()) - tokenCount(sample.file);
  return { isProved: copy.verdicts.get(finding.target)?.status === "proved", seconds, faults, tokens: added };
}

const results = await withScratch(async (folder) => {
  const all = [];
  for (const sample of samples) {
    const source = { path: join(hasMathlib(sample) ? project!.root : folder, "Tidy.lean"), text: sample.file };
    const before = await measure(sample, sample.finding, folder);
    const start = performance.now();
    const finding = await tidied(lean, source, sample.finding, { isPlanned: false, allowNative: false, signal });
    const ratio = (performance.now() - start) / 1000 / before.seconds;
    const after = await measure(sample, finding ?? sample.finding, folder);
    note(
      [
        `${sample.finding.target}: ${before.tokens} to ${after.tokens} tokens, ${ratio.toFixed(1)}×`,
        ...after.faults,
      ].join("\n"),
    );
    if (show) note(`${sample.finding.text}\n-- became\n${finding?.text}\n`);
    all.push({ ...sample, before, after, ratio, failed: finding === null });
  }
  return all;
}).finally(() => lean.close());

const change = (chosen: typeof results, pick: (side: (typeof results)[number]["before"]) => number, digits = 0) => {
  const [before, after] = [sum(chosen.map((one) => pick(one.before))), sum(chosen.map((one) => pick(one.after)))];
  const share = before === 0 ? "" : `, ${((100 * (after - before)) / before).toFixed(0)}%`;
  return `${before.toFixed(digits)} to ${after.toFixed(digits)}${share}`;
};
const written = results.filter(({ by }) => by === "model");
const ratios = results.map(({ ratio }) => ratio).toSorted((a, b) => a - b);
print(`${results.length} proofs: ${written.length} model-written, ${results.filter(hasMathlib).length} with Mathlib`);
print(
  table([
    ["Measure", "Result", "Target"],
    [
      "Tidied proofs that the judge refuses",
      `${results.filter(({ before, after }) => before.isProved && !after.isProved).length}`,
      "0",
    ],
    ["Requests that failed, and left the proof as it was", `${results.filter(({ failed }) => failed).length}`, ""],
    ["Linter warnings and trailing spaces in our text", change(results, ({ faults }) => faults.length), "0"],
    ["Tokens of model-written proofs", change(written, ({ tokens }) => tokens), "-20%"],
    [
      "Tokens of automation's proofs",
      change(
        results.filter(({ by }) => by !== "model"),
        ({ tokens }) => tokens,
      ),
      "",
    ],
    ["Seconds to compile the solved copies", change(results, ({ seconds }) => seconds, 1), "no more"],
    [
      "Time to tidy, in compilations",
      `median ${ratios[ratios.length >> 1]!.toFixed(1)}, most ${ratios.at(-1)!.toFixed(1)}`,
      "20",
    ],
  ]),
);
