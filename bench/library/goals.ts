/** Premises and the hammer, on theorems that see only what stands before them. */
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { hammer } from "../../src/auto/index.ts";
import type { LocalLean } from "../../src/lean/local.ts";
import type { Library } from "../../src/library/library.ts";
import type { Project } from "../mathlib/project.ts";
import type { Theorem } from "./theorems.ts";

export const FIRST = 32;
const BASELINES = ["exact?", "simp", "grind", "aesop"];

export function recall(found: string[], cited: string[]): number {
  return cited.filter((name) => found.slice(0, FIRST).includes(name)).length / cited.length;
}

/** For each theorem, the premises of MePo and those of SineQuaNon. */
export async function rivalPremises({ lake, root }: Project, names: string[]): Promise<[string[], string[]][]> {
  const script = fileURLToPath(new URL("Rivals.lean", import.meta.url));
  const { stdout } = await execa(lake, ["env", "lean", script], { cwd: root, env: { THEOREMS: names.join(" ") } });
  return stdout.match(/\[\[.*/g)!.map((line) => JSON.parse(line) as [string[], string[]]);
}

/** The proof of the first baseline that has one, and the hammer's. Each gets `seconds`. */
export async function proofsOf(lean: LocalLean, library: Library, { at, tactics }: Theorem, seconds: number) {
  const firstProof = async (codes: Iterable<string> | AsyncIterable<{ code: string }>): Promise<string | null> => {
    for await (const candidate of codes) {
      const code = typeof candidate === "string" ? candidate : candidate.code;
      const checked = await lean.request("check", { ...at, code }, { seconds });
      if (checked.ok && checked.result.verdict === "proof") return code;
    }
    return null;
  };
  const { methods } = await lean.environment(at.source);
  const toolbox = { checker: lean, methods, tactics, premises: () => library.premises(at), onFault: console.error };
  return { baseline: await firstProof(BASELINES), ours: await firstProof(hammer(toolbox, at, seconds)) };
}
