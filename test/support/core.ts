import { expect } from "vitest";
import type { LocalLean } from "../../src/lean/local.ts";
import type { Answers, Checked, Finding, Goal, Statement } from "../../src/lean/protocol.ts";
import { applyEdits } from "../../src/files/input.ts";
import { ask, source } from "./lean.ts";

export function sketchOf(checked: Checked) {
  if (!("sketch" in checked)) expect.fail(JSON.stringify(checked, null, 1));
  return checked.sketch;
}

/** The server's methods at the last target of a file. */
export async function lastTarget(lean: LocalLean, text: string, answers: Answers = {}) {
  const file = source(text);
  const target = (await ask(lean, "load", { source: file })).targets.at(-1)!;
  const place = { source: file, target: target.name, answers };
  const opened = await ask(lean, "open", place);
  const check = (code: string, goal: Goal = opened.goal, lemmas: Statement[] = []) =>
    ask(lean, "check", { ...place, goal, code, lemmas });

  /** Checks a sketch, proves each hole that it needs with the next of `proofs` or the last, and assembles them. */
  async function complete(code: string, ...proofs: string[]) {
    const { text: sketch, holes } = sketchOf(await check(code));
    const texts: Record<string, string> = {};
    for (const [index, hole] of holes.filter(({ needed }) => needed).entries())
      texts[hole.key] = sketchOf(await check(proofs[index] ?? proofs.at(-1)!, hole)).text;
    return ask(lean, "assemble", { ...place, goal: opened.goal, sketch, proofs: texts });
  }

  async function solved(checked: Checked, kind: Finding["kind"] = "proof") {
    expect(checked).toMatchObject({ verdict: "proof" });
    const findings = [{ target: target.name, kind, text: sketchOf(checked).text, answers, assumed: [] }];
    return applyEdits(Buffer.from(file.text), await ask(lean, "splice", { source: file, findings })).toString();
  }

  return { ...opened, target, place, check, complete, solved };
}
