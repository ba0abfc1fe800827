/** A theorem that the scripted model can only prove lemma by lemma, and the props that the end-to-end tests share. */
import { onTestFinished } from "vitest";
import { latch } from "../../src/signals.ts";
import { lean, type Script, type ScriptedRequest, startScriptedModel } from "../support/scripted-model.ts";

export const PROBLEM = `def total : Nat → Nat
  | 0 => 0
  | n + 1 => total n + (n + 1)

theorem both (n : Nat) : n ≤ total n ∧ 2 * total n = n * (n + 1) := by
  sorry
`;

const BLUEPRINT = `/-- The last term alone is n. -/
theorem total_ge (n : Nat) : n ≤ total n := sorry

/-- By induction. -/
theorem total_twice (n : Nat) : 2 * total n = n * (n + 1) := sorry

theorem both (n : Nat) : n ≤ total n ∧ 2 * total n = n * (n + 1) := ⟨total_ge n, total_twice n⟩`;

/** It gets `total_ge` right only once it has seen Lean's error. */
export function lemmaByLemma({ role, goal, prompt }: ScriptedRequest): string {
  if (role === "decomposer") return lean(BLUEPRINT);
  if (role !== "proposer") return "I have no opinion.";
  if (goal === "total_twice") return lean("by\n  induction n <;> grind [total]");
  if (goal === "total_ge" && /unknown identifier/i.test(prompt)) return lean("by\n  cases n <;> simp [total]");
  return lean("by\n  exact no_such_lemma n");
}

/** Tidying a lemma builds the index of `exact?`, which takes longer than the rest of a short run. */
export const UNTIDIED = { "prove.toml": "tidy = false\n" };

/** With the flags that leave all the work to it. */
export async function scripted(script: Script) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  const flags = ["--model", "scripted", "--base-url", model.url, "--price", "1,1", "--no-auto", "--jobs", "1"];
  return { ...model, flags };
}

/** A reply that is held back until the test lets it go. */
export function gate() {
  const [arrival, release] = [latch(), latch()];
  return { reached: arrival.opened, open: release.open, pass: () => (arrival.open(), release.opened) };
}
