import { describe, expect, test } from "vitest";
import { sharedLean, source } from "../support/lean.ts";

const lean = sharedLean();

/** Each case is an original and a solution. They share one file, each in a namespace, since a judgement takes seconds. */
async function judgeAll(cases: Record<string, [string, string]>, options = {}, altered: string[] = []) {
  const file = (side: 0 | 1) =>
    Object.entries(cases)
      .map(([name, texts]) => `namespace ${name}\n${texts[side]}\nend ${name}\n`)
      .join("\n");
  const { faults, verdicts } = await lean.judge(source(file(0)), file(1), options);
  expect(faults).toEqual(altered.map((name) => `\`${name}\` no longer means what it did`));
  return Object.fromEntries(
    verdicts.map(({ target, status, reason }) => [target, reason ? `${status}: ${reason}` : status]),
  );
}

const filled = (original: string, proof: string, above = ""): [string, string] => [
  original,
  above + original.replace(/sorry$/, proof),
];

describe("the judge", () => {
  test("counts what `where` and `let rec` declare, also if nothing uses it", async () => {
    const forms = {
      Where: "def t : Nat := 3 where idle : 1 < 2 := sorry",
      Private: "private theorem t : 1 < 4 := by decide where idle : 1 < 2 := sorry",
      Rec: "def t : Nat := let rec idle : 1 < 2 := sorry; 3",
      Nested: "def t : Nat := 3 where outer : Nat := let rec idle : 1 < 2 := sorry; 3",
      Instance: "instance t : Inhabited Nat := ⟨3⟩ where idle : 1 < 2 := sorry",
      Example: "example : 1 < 4 := by decide where idle : 1 < 2 := sorry",
      Variable: "variable (k : Nat)\ndef t : Nat := k where idle : 1 < 2 := sorry",
    };
    const judged = async (proof: string) =>
      Object.values(
        await judgeAll(
          Object.fromEntries(Object.entries(forms).map(([name, text]) => [name, [text, text.replace("sorry", proof)]])),
        ),
      );
    expect(await judged("sorry")).toEqual(Array(7).fill(expect.stringMatching(/^(open|conditional)/)));
    expect(await judged("(by decide)")).toEqual(Array(7).fill("proved"));
  });

  test("refuses each way of proving something else", async () => {
    const refused = (reason: string) => expect.stringMatching(new RegExp(`^open: .*${reason}`));
    expect(
      await judgeAll(
        {
          Statement: ["theorem t (n : Nat) : 0 < n := sorry", "theorem t (n : Nat) (h : n = 1) : 0 < n := by omega"],
          Definition: [
            "def a := 1\ndef b := a\ntheorem t : b = 2 := sorry",
            "def a := 2\ndef b := a\ntheorem t : b = 2 := rfl",
          ],
          Constructor: [
            "inductive T | a | b\ntheorem t (x : T) : x = .a := sorry",
            "inductive T | a\ntheorem t (x : T) : x = .a := rfl",
          ],
          Instance: filled("theorem t : (2 : Int) * 3 = 5 := sorry", "rfl", "local instance : Mul Int := ⟨(· + ·)⟩\n"),
          Variable: filled("theorem t : 1 = 2 := sorry", "h.elim", "variable (h : False)\ninclude h\n"),
          Universe: [
            "theorem t.{u} (α : Sort u) (a b : α) : a = b := sorry",
            "theorem t (α : Sort 0) (a b : α) : a = b := rfl",
          ],
          Data: ["def d : { n : Nat // n < 3 } := ⟨5, sorry⟩", "def d : { n : Nat // n < 3 } := ⟨1, by omega⟩"],
          Hidden: filled("theorem t : 1 = 2 := sorry", "aux", "theorem aux : 1 = 2 := by admit\n"),
          Missing: ["theorem t : 1 = 2 := sorry", ""],
          Untouched: filled("theorem t : 1 = 1 := sorry", "sorry"),
          Broken: filled("theorem t : 1 = 1 := sorry", "by rfl; rfl"),
          Kernel: filled("theorem t : 1 = 2 := sorry", "by set_option debug.skipKernelTC true in decide +kernel"),
          Native: filled("theorem t : 1 = 1 := sorry", "by native_decide"),
          Disproof: filled("theorem t : 1 = 1 := sorry", "sorry", "theorem t.disproof : ¬ 1 = 2 := by decide\n"),
          Restated: [
            "abbrev t_solution : Prop := sorry\ntheorem t : 1 = 2 ↔ t_solution := sorry",
            "abbrev t_solution : Prop := 1 = 2\ntheorem t : 1 = 2 ↔ t_solution := Iff.rfl",
          ],
          Blocked: ["def w : Nat := sorry\ntheorem t : w = 1 := sorry", "def w : Nat := 1\ntheorem t : w = 1 := rfl"],
        },
        {},
        ["Definition.a", "Definition.b", "Constructor.T"],
      ),
    ).toEqual({
      "Statement.t": refused("statement is not the original's"),
      "Definition.t": refused("Definition.a, which is not the original's"),
      "Constructor.t": refused("not the original's"),
      "Instance.t": refused("not the original's"),
      "Variable.t": refused("statement is not the original's"),
      "Universe.t": refused("statement is not the original's"),
      "Data.d": refused("outside its holes"),
      "Hidden.t": refused("Hidden.aux, which has a `sorry`"),
      "Missing.t": refused("does not declare"),
      "Untouched.t": refused("still has a `sorry`"),
      "Broken.t": refused("No goals"),
      "Kernel.t": refused("skipKernelTC"),
      "Native.t": refused("trusts the compiler"),
      "Disproof.t": refused("not its negation"),
      "Restated.t_solution": refused("no theorem"),
      "Restated.t": refused("restates"),
      "Blocked.w": expect.stringMatching(/^blocked/),
      "Blocked.t": expect.stringMatching(/^blocked/),
    });
  });

  test("accepts honest proofs, and names what a conditional one rests on", async () => {
    const MATCH = "(n : Nat) : (match n with | 0 => 1 | k + 1 => k + 1) > 0";
    const RECURSION = "def f (n : Nat) : Nat := if n = 0 then 0 else f (n / 2)\ndecreasing_by ";
    expect(
      await judgeAll(
        {
          Matcher: filled(`theorem t ${MATCH} := sorry`, "aux n", `theorem aux ${MATCH} := by split <;> omega\n`),
          Reworded: ["theorem t (a : Nat) : a = a := sorry", "theorem t : ∀ b : Nat, b = b := fun _ => rfl"],
          Neighbour: filled('def broken : Nat := "x"\ntheorem t : 1 = 1 := sorry', "rfl"),
          Recursion: [
            `${RECURSION}sorry\ntheorem t : f 0 = 0 := sorry`,
            `${RECURSION}omega\ntheorem t : f 0 = 0 := by simp [f]`,
          ],
          Earlier: filled(
            "theorem a : 1 = 2 := sorry\ntheorem b : 2 = 1 := a.symm\ntheorem t : 1 = 2 := sorry",
            "b.symm",
          ),
          Axiom: filled("axiom ax : 1 = 2\ntheorem t : 1 = 2 := sorry", "ax"),
          Assumed: filled("theorem t : 1 = 2 := sorry", "cited", "theorem cited : 1 = 2 := sorry\n"),
          Native: filled("theorem t : 10 ^ 9 % 7 = 6 := sorry", "by native_decide"),
        },
        { assumed: ["cited"], allowNative: true },
      ),
    ).toEqual({
      "Matcher.t": "proved",
      "Reworded.t": "proved",
      "Neighbour.t": "proved",
      "Recursion.f": "proved",
      "Recursion.t": "proved",
      "Earlier.a": "open: it still has a `sorry`",
      "Earlier.t": "conditional: it rests on Earlier.a",
      "Axiom.t": "conditional: it rests on Axiom.ax",
      "Assumed.t": "conditional: it rests on Assumed.cited",
      "Native.t": "proved",
    });
  });

  test.each([
    ["an import", "import Std\n", "", "imports"],
    ["an axiom", "axiom no : False\n", "", "`axiom`"],
    ["an exit", "#exit\n", "", "`#exit`"],
    ["a new error below", "", "theorem more : 1 = 2 := rfl", "line 2"],
  ])("counts nothing in a solution with %s", async (_, above, below, fault) => {
    const { faults, verdicts } = await lean.judge(
      source("theorem t : 1 = 1 := sorry\n"),
      `${above}theorem t : 1 = 1 := rfl\n${below}`,
    );
    expect(faults).toEqual([expect.stringContaining(fault)]);
    expect(verdicts).toMatchObject([{ status: "open" }]);
  });

  test("refuses a changed program before the user's #eval runs it", async () => {
    const file = (action: string, proof: string) =>
      `def act : IO Nat := do ${action}; pure (#[1][0]'${proof})\n#eval! if false then act else pure 0\n`;
    const original = source(file("pure ()", "sorry"));
    expect((await lean.judge(original, file("pure ()", "(by decide)"))).verdicts).toMatchObject([{ status: "proved" }]);
    const { faults } = await lean.judge(original, file('IO.println "x"', "(by decide)"));
    expect(faults).toEqual([expect.stringContaining("is a program")]);
  });

  test("replays through the kernel what the user's own file let past it", async () => {
    const original = "set_option debug.skipKernelTC true\ntheorem t : 1 = 2 := sorry\n";
    const { faults, verdicts } = await lean.judge(source(original), original.replace("sorry", "by decide +kernel"));
    expect(faults).toEqual([expect.stringContaining("the kernel refuses")]);
    expect(verdicts).toMatchObject([{ status: "open" }]);
  });
});
