import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { applyEdits } from "../../src/files/input.ts";
import { tidied } from "../../src/verify/tidy.ts";
import { lastTarget, sketchOf } from "../support/core.ts";
import { ask, plainLean, sharedLean } from "../support/lean.ts";
import { folderWith } from "../support/system.ts";

const lean = sharedLean();

const TOTAL = `def total : Nat → Nat
  | 0 => 0
  | n + 1 => total n + (n + 1)

`;

/** The tidied proof of the file's last target. Its solved copy must compile with no warning about our text. */
async function tidy(file: string, code: string, isPlanned = false) {
  const { check, place, target } = await lastTarget(lean, file);
  const { text } = sketchOf(await check(code));
  const found = { target: target.name, kind: "proof" as const, text, answers: {}, assumed: [] };
  const options = { isPlanned, allowNative: false, signal: new AbortController().signal };
  const finding = (await tidied(lean, place.source, found, options))!;
  const edits = await ask(lean, "splice", { source: place.source, findings: [finding] });
  const solved = applyEdits(Buffer.from(place.source.text), edits).toString();
  expect(await plainLean(join(folderWith({ "A.lean": solved }), "A.lean"))).toEqual({ ok: true, output: "" });
  return finding.text;
}

describe("steps", () => {
  test("idle steps and arguments go, with their comments", async () => {
    const text = await tidy(
      `${TOTAL}theorem t (n : Nat) (p : Nat → Prop) (h : p (total n + n + 1)) : p (total (n + 1)) := by\n  sorry\n`,
      `-- Not needed.
have idle : n < n + 5 := by omega
skip
-- Unfold one step.
simp only [total, Nat.mul_comm, ← Nat.add_assoc]
apply h`,
    );
    expect(text).not.toMatch(/idle|Not needed|skip|mul_comm/);
  });

  test("a block becomes one closing tactic", async () => {
    const text = await tidy(
      "theorem t (a b c : Nat) (h : a < b) (k : b < c) : a + 2 ≤ c := by\n  sorry\n",
      "have one : a + 1 ≤ b := by omega\nhave two : b + 1 ≤ c := by omega\nomega",
    );
    expect(text).toMatch(/:= by\n {2}omega$/);
  });

  test("a short proof is not replaced by a slower tactic", async () => {
    const proof = "intro h\n  exact Nat.lt_trans h (Nat.lt_succ_self b)";
    expect(await tidy("theorem t (a b : Nat) : a < b → a < b + 1 := by\n  sorry\n", `by\n  ${proof}`)).toContain(proof);
  });

  test("calls of intro and of rw are joined, and `by exact` is dropped", async () => {
    const text = await tidy(
      `theorem t (f g : Nat → Nat) (p : Nat → Nat → Prop) : ∀ a, f a = g a → g a = a → p a 7 → ∃ k, p (f a) k := by
  sorry\n`,
      "intro a\nintro one two\nintro h\nrw [one]\nrw [two]\nexact ⟨7, by exact h⟩",
    );
    expect(text).toContain("intro a one two h\n  rw [one, two]\n  exact ⟨7, h⟩");
  });

  test("a final `done` goes, and so do the idle `have`s of a term", async () => {
    const file = "theorem t (p q : Prop) (h : p) (k : q) : q ∧ p := sorry\n";
    expect(await tidy(file, "by\n  exact ⟨k, h⟩\n  done")).not.toContain("done");
    expect(
      await tidy(
        file,
        "theorem t (p q : Prop) (h : p) (k : q) : q ∧ p :=\n  have idle : p = p := rfl\n  let w := 3\n  ⟨k, h⟩",
      ),
    ).toMatch(/:=\s+⟨k, h⟩$/);
  });

  test("a comment of the user's above a hole keeps its trailing space", async () => {
    const start = "theorem t (a : Nat) : a < a + 1 ∧ a < a + 2 := by\n  constructor\n  · omega\n  · -- Last.  \n    ";
    expect(await tidy(`${start}sorry\n`, `${start}omega`)).toBe(`${start}omega`);
  });

  test("the user's own steps keep their bytes, idle or not", async () => {
    const start = "theorem t (a : Nat) : a < a + 1 ∧ a < a + 2 := by\n  have   _mine : a = a := rfl  \n  constructor\n";
    const text = await tidy(
      `${start}  · sorry\n  · omega\n`,
      `${start}  · have ours : 1 = 1 := rfl  \n    omega\n  · omega`,
    );
    expect(text).toBe(`${start}  · omega\n  · omega`);
  });
});

describe("lemmas", () => {
  const BOTH = `${TOTAL}theorem t (n : Nat) : n ≤ total n ∧ n + 1 ≤ total (n + 1) := sorry\n`;
  const PROOF = "by\n  cases m with\n  | zero => exact Nat.le_refl 0\n  | succ k => exact Nat.le_add_left _ _";

  test("two with one statement are merged, under a name that says it, and keep the docstring", async () => {
    const text = await tidy(
      BOTH,
      `/-- The last term alone. -/
theorem helper1 (m : Nat) : m ≤ total m := ${PROOF}
theorem Step2 (m : Nat) : m ≤ total m := ${PROOF}
theorem t (n : Nat) : n ≤ total n ∧ n + 1 ≤ total (n + 1) := ⟨helper1 n, Step2 (n + 1)⟩`,
    );
    expect(text).toMatch(/^\/-- The last term alone. -\/\ntheorem le_total \(m : Nat\)/);
    expect(text).toContain("⟨le_total n, le_total (n + 1)⟩");
    expect(text.match(/^theorem/gm)).toHaveLength(2);
  });

  test("two that differ only in how they are written are merged", async () => {
    const text = await tidy(
      BOTH,
      `theorem one (m : Nat) : total m ≥ m := ${PROOF}
theorem two {m : Nat} : m ≤ total m := ${PROOF}
theorem t (n : Nat) : n ≤ total n ∧ n + 1 ≤ total (n + 1) := ⟨one n, two⟩`,
    );
    expect(text.match(/^theorem/gm)).toHaveLength(2);
  });

  test("a `simp` lemma is cited instead, and so leaves the user's later proofs alone", async () => {
    const text = await tidy(
      `${TOTAL}theorem t (n : Nat) : n ≤ total n ∨ n = 7 := sorry\nexample : 2 ≤ total 2 ∧ True := by\n  simp\n  decide\n`,
      `@[simp] theorem bound (m : Nat) : m ≤ total m := ${PROOF}\ntheorem t (n : Nat) : n ≤ total n ∨ n = 7 := by simp`,
    );
    expect(text).toMatch(/^theorem [^]*simp \[\w+\]$/);
  });

  test("an idle hypothesis goes also if it is given by name, with its implicit variable", async () => {
    const text = await tidy(
      BOTH,
      `theorem total_bound (m : Nat) {k : Nat} (hk : k = 0) : m ≤ total m := ${PROOF}
theorem t (n : Nat) : n ≤ total n ∧ n + 1 ≤ total (n + 1) := ⟨total_bound n (hk := rfl), total_bound _ rfl⟩`,
    );
    expect(text).toContain("theorem total_bound (m : Nat) : m ≤ total m");
  });

  const WITH_IDLE = `theorem total_bound (m k : Nat) (_h : 0 < k) : m ≤ total m := ${PROOF}
theorem t (n : Nat) : n ≤ total n ∧ n + 1 ≤ total (n + 1) :=
  ⟨total_bound n 1 Nat.one_pos, total_bound (n + 1) 2 (by decide)⟩`;

  test("a hypothesis that is not used goes, with its variable and its arguments", async () => {
    const text = await tidy(BOTH, WITH_IDLE);
    expect(text).toContain("theorem total_bound (m : Nat) : m ≤ total m");
    expect(text).toContain("⟨total_bound n, total_bound (n + 1)⟩");
  });

  test("those of a person's plan keep their statements", async () => {
    expect(await tidy(BOTH, WITH_IDLE, true)).toContain("theorem total_bound (m k : Nat) (_h : 0 < k)");
  });

  test("one that says x = x goes", async () => {
    const text = await tidy(
      `${TOTAL}theorem t (n : Nat) : total n = total n ∧ total (n + 1) = total (n + 1) := sorry\n`,
      `theorem same (m : Nat) : total m = total m := by\n  cases m with\n  | zero => rfl\n  | succ k => rfl
theorem t (n : Nat) : total n = total n ∧ total (n + 1) = total (n + 1) := ⟨same n, same (n + 1)⟩`,
    );
    expect(text).toMatch(/^theorem t .*⟨rfl, rfl⟩$/s);
  });

  test("one that restates the library gives way to it", async () => {
    const text = await tidy(
      "theorem t (p : List Nat → Prop) (l : List Nat) (h : p l) : p l.reverse.reverse := sorry\n",
      `theorem twice (l : List Nat) : l.reverse.reverse = l := by\n  induction l <;> simp
theorem t (p : List Nat → Prop) (l : List Nat) (h : p l) : p l.reverse.reverse := (twice l).symm ▸ h`,
    );
    expect(text).toMatch(/^theorem t .*\(List.reverse_reverse l\)/s);
  });

  test("one that is trivial and used once is inlined", async () => {
    const text = await tidy(
      "theorem t (f : Nat → Nat) (n : Nat) (h : ∀ a b, a < b → f a < f b) : f n < f (2 * n + 3) := sorry\n",
      `theorem small (m : Nat) : m < 2 * m + 3 := by omega
theorem t (f : Nat → Nat) (n : Nat) (h : ∀ a b, a < b → f a < f b) : f n < f (2 * n + 3) := h _ _ (small n)`,
    );
    expect(text).toMatch(/^theorem t .*h _ _ \(by omega\)$/s);
  });
});

test("the layout has two spaces, 100 columns and no trailing space, and the linters are silent", async () => {
  const [a, b] = ["the_first_of_two_long_names", "the_second_of_two_long_names"];
  const text = await tidy(
    `${TOTAL}theorem t (n : Nat) : total n ≤ total (n + n) ∧ ∀ k : Nat, k = k → True := sorry\n`,
    `/-- ${"A long docstring. ".repeat(8)}-/
theorem total_le_total (${a}:Nat) (${b}:Nat) : total ${a} ≤ total (${a}+${b}) := by  
    induction ${b} with
        | zero => exact Nat.le_refl _

        | succ ${b} ih =>
                -- One more term.   
                refine  Nat.le_trans ih ?_
                exact Nat.le_add_right (total (${a} + ${b})) (${a} + ${b} + 1)
theorem t (n : Nat) : total n ≤ total (n + n) ∧ ∀ k : Nat, k = k → True :=
  ⟨total_le_total n n, fun k unused => trivial⟩`,
  );
  expect(text.split("\n").filter((line) => line.length > 100 || line.endsWith(" "))).toEqual([]);
  expect(text).toContain(`(${a} : Nat) (${b} : Nat) :\n    total ${a} ≤`);
  expect(text).toMatch(
    /\n {2}induction \w+ with\n {2}\| zero => .*\n {2}\| succ \w+ ih =>\n {4}-- One more term.\n {4}\w/,
  );
  expect(text).toContain("fun _ _ => trivial");
});
