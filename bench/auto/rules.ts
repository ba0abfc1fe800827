/** What each rule of the search tries, wins and costs. It runs the short pass and the long pass on their own. */
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { type Candidate, deep, quick, type Toolbox } from "../../src/auto/index.ts";
import type { TraceEvent } from "../../src/auto/trace.ts";
import { note, print, table } from "../../src/cli/terminal.ts";
import { cachePath } from "../../src/lean/cache.ts";
import { LocalLean } from "../../src/lean/local.ts";
import type { AtGoal } from "../../src/lean/protocol.ts";
import { INDEX_FILE, Library } from "../../src/library/library.ts";

interface Options {
  seconds: number;
  sole: boolean;
  trace?: boolean;
}

/** A win is a proof that uses the rule. It is sole if no proof is found with the rule turned off. */
class Score {
  tries = 0;
  wins = 0;
  sole = 0;
  ms = 0;
  errors: string[] = [];
}

export async function profile(targets: { file: string; name: string }[], options: Options): Promise<void> {
  const lean = new LocalLean({ jobs: 1 });
  const library = new Library(cachePath(INDEX_FILE), lean);
  const scores = new Map<string, Score>();
  const scoreOf = (rule: string): Score => scores.get(rule) ?? scores.set(rule, new Score()).get(rule)!;
  const count = (event: TraceEvent): void => {
    if (options.trace) note(lineOf(event));
    const score = scoreOf(event.rule);
    score.tries += Number(event.kind === "run");
    score.ms += event.ms;
    if (event.outcome === "broken") score.errors.push(event.error ?? "");
  };

  for (const { file, name } of targets) {
    const place = { source: { path: resolve(file), text: await readFile(file, "utf8") }, target: name };
    const [loaded, opened] = [await lean.request("load", place), await lean.request("open", place)];
    if (!loaded.ok || !opened.ok) continue;
    const at = { ...place, goal: opened.result.goal };
    const toolbox: Toolbox = {
      checker: lean,
      methods: (await lean.environment(place.source)).methods,
      tactics: loaded.result.tactics,
      avoid: targets.filter((other) => other.file === file && other.name !== name).map((other) => other.name),
      premises: (goal) => library.premises(goal),
      onFault: note,
    };
    const began = performance.now();
    const proof = await proofOf({ ...toolbox, onTrace: (events) => events.forEach(count) }, at, options.seconds);
    note(`${name} (${((performance.now() - began) / 1000).toFixed(1)} s): ${proof?.rules?.join(", ") ?? "open"}`);
    if (proof && options.trace) note(proof.code);
    for (const rule of proof?.rules ?? []) {
      scoreOf(rule).wins++;
      if (options.sole && !(await proofOf({ ...toolbox, without: [rule] }, at, options.seconds))) scoreOf(rule).sole++;
    }
  }
  library.close();
  await lean.close();
  printScores(scores, options);
}

async function proofOf(toolbox: Toolbox, at: AtGoal, seconds: number): Promise<Candidate | null> {
  for (const candidates of [quick(toolbox, at), deep(toolbox, at, seconds)]) {
    for await (const candidate of candidates) {
      const checked = await toolbox.checker.request("check", { ...at, code: candidate.code }, candidate);
      if (checked.ok && checked.result.verdict === "proof") return candidate;
    }
  }
  return null;
}

function lineOf({ kind, rule, outcome, ms, text, error }: TraceEvent): string {
  if (kind === "goal") return text;
  const why = error ? ` -- ${error.split("\n")[0]}` : "";
  return `  ${kind} ${rule}, ${outcome} in ${ms.toFixed(0)} ms: ${text.replaceAll(/\n */g, "; ")}${why}`;
}

/** The most wins for their time first. */
function printScores(scores: Map<string, Score>, { sole }: Options): void {
  const rate = ({ wins, ms }: Score): number => wins / (ms + 1);
  const used = [...scores].filter(([, { tries, ms, errors }]) => tries > 0 || ms >= 50 || errors.length > 0);
  const rows = used
    .toSorted(([, a], [, b]) => rate(b) - rate(a) || a.ms - b.ms)
    .map(([rule, score]) => [rule, score.tries, score.wins, sole ? score.sole : "", (score.ms / 1000).toFixed(1)]);
  print(table([["rule", "tries", "wins", "sole wins", "seconds"], ...rows.map((row) => row.map(String))]));
  for (const [rule, { errors }] of used) {
    if (errors.length > 0) print(`${rule} broke ${errors.length} times: ${errors[0]}`);
  }
}
