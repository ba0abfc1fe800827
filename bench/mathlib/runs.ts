/** The rows that run the real command. */
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { execa } from "execa";
import { LocalLean } from "../../src/lean/local.ts";
import { readInput } from "../../src/files/input.ts";
import { lean, type Script, startScriptedModel } from "../../test/support/scripted-model.ts";
import { withBlanked } from "./blank.ts";
import type { Problems } from "./project.ts";
import { inUnits, prove, startProve, timed, unitOf } from "./timing.ts";

export interface Setting {
  problems: Problems;
  sample: number;
  jobs: number;
  /** An empty folder. */
  folder: string;
}

/** What is measured, the figure, and its target. */
export type Row = [string, string, string];

const CLOSERS = ["omega", "linarith", "norm_num", "simp_all"];

export async function listing({ problems, sample, jobs, folder }: Setting): Promise<Row[]> {
  const files = problems.files.slice(0, sample);
  const unit = await unitOf(problems);
  const time = await timed(() => prove(folder, [...files, "--list", "--jobs", `${jobs}`]));
  const whole = new Set(time.value.targets.filter(({ status }) => status !== "error").map(({ file }) => file));
  return [[`--list on ${files.length} files, of which ${whole.size} elaborate`, inUnits(time, unit), "10 for 244"]];
}

/** The wall time ends at the first stored attempt. The CPU time also holds what follows until the command has stopped. */
export async function firstCheck({ problems, jobs, folder }: Setting): Promise<Row[]> {
  const unit = await unitOf(problems);
  const db = join(folder, "prove.db");
  const inputs = [problems.folder, "--db", db, "--out", join(folder, "solved")];
  const { cpu, value: wall } = await withModel(
    () => lean("by\n  omega"),
    (flags) =>
      timed(async () => {
        const started = performance.now();
        const command = startProve(folder, [...inputs, ...flags, "--jobs", `${jobs}`]);
        while (!hasAttempt(db)) {
          if (command.exitCode !== null) throw new Error(`prove checked nothing: ${(await command).stderr}`);
          await setTimeout(50);
        }
        const seconds = (performance.now() - started) / 1000;
        command.kill("SIGINT");
        await command;
        return seconds;
      }),
  );
  return [[`To the first check, on ${problems.files.length} Erdős files`, inUnits({ wall, cpu }, unit), "4"]];
}

/** The batch is those files that a model solves with one of `CLOSERS`. Each figure includes starting and importing. */
export async function judging({ problems, sample, jobs, folder }: Setting): Promise<Row[]> {
  const unit = await unitOf(problems);
  const calls = new Map<string, number>();
  const script: Script = ({ goal }) => {
    const made = calls.get(goal) ?? 0;
    calls.set(goal, made + 1);
    return lean(`by\n  ${CLOSERS[made % CLOSERS.length]}`);
  };
  const limits = ["--max-calls", `${CLOSERS.length}`, "--timeout", "5s", "--jobs", `${jobs}`];
  const first = await withModel(script, (flags) =>
    prove(folder, [...problems.files.slice(0, sample), ...flags, ...limits]),
  );
  const solved = first.targets.flatMap(({ status, file, solution }) =>
    status === "proved" && solution ? [{ file: resolve(folder, file), solution: resolve(folder, solution) }] : [],
  );
  const [one] = solved;
  if (!one) throw new Error("The scripted model solved nothing. Take a larger sample.");

  const judged = await timed(async () => {
    const local = new LocalLean({ jobs });
    const judgements = solved.map(({ file, solution }) =>
      local.judge(readInput(file).source, readFileSync(solution, "utf8")),
    );
    return (await Promise.all(judgements).finally(() => local.close())).flatMap(({ verdicts }) => verdicts);
  });
  const again = await timed(() => prove(folder, [...solved.map(({ file }) => file), "--jobs", `${jobs}`]));
  const verified = await timed(() => startProve(folder, ["verify", one.file, one.solution]));
  const statuses = [...judged.value, ...again.value.targets].map(({ status }) => status);
  if (statuses.some((status) => status !== "proved") || verified.value.exitCode !== 0)
    throw new Error("A proof was not accepted again.");
  return [
    [`Judging ${solved.length} files, a file`, inUnits(judged, unit, solved.length), "0.3"],
    [`That solved batch run again, a file`, inUnits(again, unit, solved.length), "0.3"],
    ["prove verify on one of them", inUnits(verified, unit), "none"],
  ];
}

export function originalProofs({ problems, sample, jobs, folder }: Setting): Promise<Row[]> {
  return withBlanked(
    problems.files,
    async (blanked) => {
      const targets = blanked.flatMap(({ path, targets }) => targets.map((target) => ({ ...target, path })));
      // Two files may use one name. Each call for it gets the next of their proofs.
      const calls = new Map<string, number>();
      const script: Script = ({ goal }) => {
        const named = targets.filter(({ name }) => name === goal);
        calls.set(goal, (calls.get(goal) ?? -1) + 1);
        return lean(named[(calls.get(goal) ?? 0) % named.length]?.code ?? "by\n  omega");
      };
      const chosen = [...blanked.map(({ path }) => path), ...targets.flatMap(({ name }) => ["--theorem", name])];
      const limits = ["--allow-native", "--max-calls", "3", "--jobs", `${jobs}`];
      const result = await withModel(script, (flags) => prove(folder, [...chosen, ...flags, ...limits]));
      const outcomes = result.targets.filter(({ file, name }) =>
        targets.some((target) => target.name === name && target.path === resolve(folder, file)),
      );
      const proved = outcomes.filter(({ status }) => status === "proved");
      for (const { file, name, status, reason } of outcomes)
        if (status !== "proved") console.error(`${status}: ${name} in ${file}: ${reason}`);

      const copies = new Set(proved.flatMap(({ solution }) => (solution ? [resolve(folder, solution)] : [])));
      let accepted = 0;
      for (const copy of copies) {
        const { exitCode, stdout } = await execa(problems.lake, ["env", "lean", copy], {
          cwd: problems.root,
          reject: false,
        });
        if (exitCode === 0) accepted++;
        else console.error(stdout);
      }
      return [
        ["Blanked test and API theorems, sent their own proofs", `${proved.length} of ${targets.length} proved`, "all"],
        ["Their solved copies that lake env lean accepts", `${accepted} of ${copies.size}`, "all"],
      ];
    },
    sample,
  );
}

/** Lends `work` the flags of a run in which only the scripted model proves. */
async function withModel<Result>(script: Script, work: (flags: string[]) => Promise<Result>): Promise<Result> {
  const model = await startScriptedModel(script);
  const flags = ["--model", "scripted", "--base-url", model.url, "--strategy", "direct", "--no-auto"];
  return work(flags).finally(() => model.close());
}

function hasAttempt(path: string): boolean {
  if (!existsSync(path)) return false;
  const db = new Sqlite(path, { readonly: true });
  try {
    return db.prepare("SELECT 1 FROM attempt_log LIMIT 1").get() !== undefined;
  } catch {
    return false; // The store is still being made.
  } finally {
    db.close();
  }
}
