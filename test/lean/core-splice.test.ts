import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdits } from "../../src/files/input.ts";
import { sketchOf } from "../support/core.ts";
import { ask, sharedLean, source } from "../support/lean.ts";

const lean = sharedLean();

const declaration = fc.record({
  above: fc.constantFrom("", "\n", "\n-- sorry, é ∀\n", "/-- Not a `sorry`. -/\n", "open Nat in\n", "@[simp] "),
  indent: fc.constantFrom("", "  "),
  value: fc.constantFrom("sorry", "by sorry", "by\n    -- 𝔸 hole\n    sorry", "\n    sorry", "by admit"),
  after: fc.constantFrom("\n", " -- é\n", " /- a\nb -/\n", "\n\n\n"),
  proof: fc.constantFrom("none", "line", "lines", "lemma"),
});

const PROOFS = {
  line: () => "exact Nat.le_add_right _ _",
  lines: () => "have h := Nat.le_add_right\nexact h _ _",
  lemma: (header: string) =>
    `theorem aux (a b : Nat) : a ≤ a + b := Nat.le_add_right a b\n${header} := by exact aux _ _`,
};

test("a solved copy differs only in its holes and by lemmas above its targets", async () => {
  const property = fc.asyncProperty(fc.array(declaration, { minLength: 1, maxLength: 4 }), async (declarations) => {
    const texts = declarations.map(
      ({ above, indent, value, after }, n) =>
        `${above}${indent}theorem t${n} (α : Nat) : α ≤ α + ${n} := ${value}${after}`,
    );
    const file = source(`namespace N\n${texts.join("")}end N`);
    const findings = [];
    for (const [n, { proof }] of declarations.entries()) {
      if (proof === "none") continue;
      const place = { source: file, target: `N.t${n}` };
      const { goal } = await ask(lean, "open", place);
      const { text } = sketchOf(await ask(lean, "check", { ...place, goal, code: PROOFS[proof](goal.header) }));
      findings.push({ target: place.target, kind: "proof" as const, text, answers: {}, assumed: [] });
    }
    const solved = applyEdits(Buffer.from(file.text), await ask(lean, "splice", { source: file, findings })).toString();

    const bare = solved
      .replaceAll(/^(?: *open Nat in\n)? *theorem aux .*\n\n/gm, "")
      .replaceAll(/(?:\s*have h := \S+\s+)?exact (?:Nat.le_add_right|h|aux) _ _/g, "sorry");
    const squeezed = (text: string) => text.replaceAll(/(?:\s*by)?\s*(?:sorry|admit)(?=\s)/g, "□");
    expect(squeezed(bare)).toBe(squeezed(file.text));
    const left = (await ask(lean, "load", { source: source(solved) })).targets.map(({ name }) => name);
    expect(left).toEqual(declarations.flatMap(({ proof }, n) => (proof === "none" ? `N.t${n}` : [])));
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test("the edits say which lemma had to take another name", async () => {
  const file = source("theorem one : 1 < 2 := sorry\ntheorem two : 2 < 3 := sorry\n");
  const findings = Object.entries({ one: "1 < 2", two: "2 < 3" }).map(([target, claim]) => {
    const text = `theorem key : ${claim} := by decide\n\ntheorem ${target} : ${claim} := key`;
    return { target, kind: "proof" as const, text, answers: {}, assumed: [] };
  });
  const edits = await ask(lean, "splice", { source: file, findings });
  expect(Object.fromEntries(edits.map(({ target, renamed }) => [target, renamed]))).toEqual({
    one: {},
    two: { key: "key_1" },
  });
});

test("a layout has what each command needs, named or not, and a meaning changes with all below it", async () => {
  const text = `namespace A.B
def base := 1
def next := base + 1
def apart := 3
@[simp] theorem next_eq : next = 2 := sorry
theorem next_eq.variant : apart = 3 := rfl
section
local notation "one" => base
infixl:65 " +++ " => Nat.add
open Nat in
theorem silent : next = 2 := by simp
`;
  const layoutOf = async (code: string) => (await ask(lean, "load", { source: source(code) })).layout;
  const { commands, meanings } = await layoutOf(text);
  const declaring = (name: string) => commands.find(({ declares }) => declares.includes(`A.B.${name}`))!;
  const needsOf = (name: string) => declaring(name).needs.flatMap((index) => commands[index]!.declares);
  expect(needsOf("silent")).toEqual(["A.B.next", "A.B.next_eq"]);
  expect(needsOf("next_eq.variant")).toEqual(["A.B.apart"]);
  expect(declaring("silent")).toMatchObject({ kind: "proof", prefixes: ["open Nat"] });
  expect(declaring("silent").scopes.slice(0, 3)).toEqual(["", "B", "A"]);
  expect(commands.flatMap(({ localAt }) => localAt ?? [])).toEqual([source(text).text.indexOf("infixl")]);

  const edited = (await layoutOf(`-- A comment.\n${text.replace("base := 1", "base := 0")}`)).meanings;
  const changed = ["base", "next", "apart"].filter((name) => edited[`A.B.${name}`] !== meanings[`A.B.${name}`]);
  expect(changed).toEqual(["base", "next"]);
});
