/** Theorems of Mathlib drawn at random, each in a copy of its module where its proof is `sorry`. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import type { LocalLean } from "../../src/lean/local.ts";
import type { AtGoal } from "../../src/lean/protocol.ts";
import { seeded } from "../../test/search/random.ts";
import type { Project } from "../mathlib/project.ts";
import { USES_MODULES } from "../../test/support/modules.ts";

export interface Theorem {
  at: AtGoal;
  module: string;
  tactics: string[];
}

/** Each module needs a worker of its own, so several theorems are drawn from one. */
const PER_MODULE = 8;
const OPTIONS = "set_option autoImplicit false\nset_option maxSynthPendingDepth 3\n";

/** Where the proof of a command starts: at its first `:=` outside brackets. This is a sample, so -1 just leaves it out. */
function proofStart(command: string): number {
  if (!/^(@\[.*\] )?(protected )?(theorem|lemma) /.test(command) || /\b(let|have)I? /.test(command.split(":=")[0]!))
    return -1;
  let depth = 0;
  for (const { 0: token, index } of command.matchAll(/[([{⟨⦃]|[)\]}⟩⦄]|:=|\n +\|/g)) {
    if (token === ":=" || token.endsWith("|")) {
      if (depth === 0) return token === ":=" ? index : -1;
    } else depth += "([{⟨⦃".includes(token) ? 1 : -1;
  }
  return -1;
}

/** The commands of one of Mathlib's modules, as a plain file unless modules are asked for. */
function commandsOf(path: string): string[] {
  const text = readFileSync(path, "utf8").replace(/^\/-!/m, `${OPTIONS}/-!`);
  const plain = text
    .replace(/^module\b.*/m, "")
    .replaceAll(/^(@\[expose\] )?(public )?(meta )?(?=import |(noncomputable )?section)/gm, "")
    .replaceAll(/^import all /gm, "import ");
  return (USES_MODULES ? text : plain).split(/^(?=\S)/m);
}

/** A module is drawn in proportion to its theorems. */
export async function* draw(
  lean: LocalLean,
  project: Project,
  modules: string[],
  count: number,
  seed: number,
): AsyncGenerator<Theorem> {
  const { stdout } = await execa(project.lake, ["env", "printenv", "LEAN_SRC_PATH"], { cwd: project.root });
  const sources = stdout.split(":").find((folder) => existsSync(join(folder, "Mathlib")))!;
  const places = modules.flatMap((module) => {
    const commands = commandsOf(join(sources, `${module.replaceAll(".", "/")}.lean`));
    const theorems = commands.filter((command) => proofStart(command) > 0);
    return theorems.length < PER_MODULE ? [] : theorems.map(() => ({ module, commands, theorems }));
  });
  const random = seeded(seed);
  for (let drawn = 0; drawn < count;) {
    const { module, commands, theorems } = places[Math.floor(random() * places.length)]!;
    const keys = new Map(theorems.map((theorem) => [theorem, random()]));
    const chosen = theorems.toSorted((a, b) => keys.get(a)! - keys.get(b)!).slice(0, PER_MODULE);
    const text = commands
      .slice(0, 1 + commands.findLastIndex((command) => chosen.includes(command)))
      .map((command) => (chosen.includes(command) ? `${command.slice(0, proofStart(command))}:= sorry\n\n` : command));
    const source = { path: join(project.root, "Drawn.lean"), text: text.join("") };
    const loaded = await lean.request("load", { source }, { seconds: 600 });
    if (!loaded.ok) throw new Error(`${module}: ${loaded.message}`);
    for (const { name: target, obstacle, kind } of loaded.result.targets) {
      const opened = obstacle || kind !== "theorem" ? null : await lean.request("open", { source, target });
      if (!opened?.ok || drawn++ >= count) continue;
      yield { at: { source, target, goal: opened.result.goal }, module, tactics: loaded.result.tactics };
    }
  }
}
