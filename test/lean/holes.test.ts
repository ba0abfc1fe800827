import { afterAll, expect, test } from "vitest";
import type { Sketch } from "../../src/lean/protocol.ts";
import { Workspace } from "../support/cli.ts";
import { ask, plainLean, sharedLean, source } from "../support/lean.ts";

const lean = sharedLean();
const workspace = new Workspace();
afterAll(() => workspace.remove());

/** Each target with its obstacle, or `null` if it has none. */
async function targetsOf(text: string) {
  const { targets } = await ask(lean, "load", { source: source(text) });
  const obstacles = targets.map(({ name, obstacle }) => [name, obstacle && `${obstacle.status}: ${obstacle.reason}`]);
  return { lines: targets.map(({ line }) => line), obstacles: Object.fromEntries(obstacles) };
}

const blocked = (reason: string) => expect.stringMatching(new RegExp(`^blocked: .*${reason}`));
const error = (reason: string) => expect.stringMatching(new RegExp(`^error: .*${reason}`));

/** One command a line, so that lines can be compared with those of Lean's warnings. */
const HOLES = `macro "todo" : tactic => \`(tactic| sorry)
macro "lemma" n:declId s:declSig v:declVal : command => \`(theorem $n $s $v)
macro "exercise" n:ident ":" t:term ":=" p:term : command => \`(theorem $n : $t := $p)
macro "conjecture" n:ident ":" t:term : command => \`(theorem $n : $t := sorry)
macro "sample" t:term : command => \`(example : $t := sorry)
lemma one : 1 = 1 := sorry
exercise two : 2 = 2 := by sorry
conjecture three : 3 = 3
sample 4 = 4
example : 5 = 5 := by todo
theorem six : 6 = 6 := by todo
theorem backtracked : 7 = 7 := by first | (sorry; fail) | rfl
structure Frame where pos : 0 < 1 := sorry
inductive Tree | leaf (h : #[1][0]'sorry = 1)
partial def walk (n : Nat) (a : Array Nat) : Nat := walk (a[n]'sorry) a
unsafe def peek (a : Array Nat) : Nat := a[0]'sorry
opaque box : { n : Nat // 0 < n } := ⟨1, sorry⟩
axiom assumed : #[1][0]'sorry = 1
def outer : Nat := inner.val where inner : Fin 2 := ⟨1, sorry⟩
instance start : Inhabited (Fin 3) := ⟨⟨1, sorry⟩⟩
def half (n : Nat) : Fin (n + 1) := ⟨n / 2, sorry⟩
theorem finished : 8 = 8 := rfl
#check (sorry : Nat)
`;

test("every sorry that Lean warns of is a target, with or without the warning", async () => {
  workspace.write("holes.lean", HOLES);
  const { output } = await plainLean(workspace.path("holes.lean"));
  const warned = [...output.matchAll(/:(\d+):\d+: warning.*declaration uses .sorry./g)].map(([, line]) => Number(line));
  const { lines, obstacles } = await targetsOf(HOLES);
  expect(lines).toEqual([...new Set(warned)]);
  expect(obstacles).toEqual({
    one: null,
    two: null,
    three: blocked("made by `conjecture`"),
    "example@9": blocked("made by `sample`"),
    "example@10": null,
    six: null,
    Frame: blocked("a field"),
    Tree: blocked("a constructor"),
    walk: blocked("`partial`"),
    peek: blocked("`unsafe`"),
    box: null,
    assumed: blocked("in its statement"),
    outer: null,
    start: null,
    half: null,
  });
  for (const option of ["warn.sorry false", "warningAsError true"])
    expect((await targetsOf(`set_option ${option} ${HOLES}`)).obstacles).toEqual(obstacles);
});

test("a macro in the shape of a theorem hides no sorry", async () => {
  const { obstacles } = await targetsOf(`macro "ex" s:optDeclSig v:declVal : command => \`(example $s $v:declVal)
macro "pair" n:ident s:declSig v:declVal : command => \`(theorem $n $s $v
  theorem $(Lean.mkIdent (n.getId.appendAfter "_too")) : 1 = 2 := sorry)
ex : 1 = 2 := sorry
ex : 1 = 1 := rfl
pair one : 1 < 3 := sorry
`);
  expect(obstacles).toEqual({ "example@4": blocked("made by `ex`"), one: null, one_too: blocked("made by `pair`") });
});

test("what no reply could settle is blocked, and a hole that Lean never reaches is a target", async () => {
  const { obstacles } = await targetsOf(`-- As in Batteries.
macro _m:declModifiers "proof_wanted" _n:declId _s:declSig : command => \`(section)
proof_wanted later (n : Nat) : n = n
example := (sorry : 1 = 1)
def claim := (sorry : 2 = 2)
theorem early (a : Nat) (h : a < 5) : a < 6 := by
  grind =>
    finish
    sorry
`);
  expect(obstacles).toEqual({
    later: blocked("write it as a `theorem`"),
    "example@4": blocked("no statement"),
    claim: blocked("no statement"),
    early: null,
  });
});

test("a hole behind a macro or an elaborator is a sorry in the partial proof", async () => {
  const file = source(`import Lean
elab "sorry_using" "[" ident,* "]" : tactic => do (← Lean.Elab.Tactic.getMainGoal).admit (synthetic := false)
macro "todo" : tactic => \`(tactic| (intros; sorry))
macro "gap" : term => \`(sorry)
theorem t : 1 = 1 ∧ 2 = 2 ∧ 3 = 3 ∧ 4 = 4 := by
  refine ⟨gap, ?_, ?_, ?_⟩
  · sorry_using [a, b]
  · rfl
  · todo
`);
  expect((await ask(lean, "open", { source: file, target: "t" })).partial).toMatch(
    "by\n  refine ⟨sorry, ?_, ?_, ?_⟩\n  · sorry\n  · rfl\n  · sorry",
  );
});

test("text that does not parse is an error, and its neighbours are not", async () => {
  const { obstacles } = await targetsOf(`theorem header (n : Nat : n = n := by sorry
theorem first : 1 = 1 := sorry
theorem body : 1 = 1 := by have := sorry; exact (1 + ] sorry
theorem finished : 1 = 1 := by rfl
theorm typo : 1 = 1 := sorry
theorem second : 1 = 1 := sorry
def value : Fin 2 := ⟨1 +, sorry⟩
def unrelated : Nat := (1 +
@[no_such_attribute] theorem tagged : 1 = 1 := sorry
theorem failing : 1 = 1 ∧ 2 = 2 := ⟨no_such_lemma, sorry⟩
end_of_file : 1 = 1 := sorry
`);
  expect(obstacles).toEqual({
    header: error("line 1"),
    first: null,
    body: error("line 3"),
    "command@5": error("line 5"),
    second: null,
    value: error("line 7"),
    tagged: error("no_such_attribute"),
    failing: null,
    "command@11": error("line 11"),
  });
});

test("a space that Lean refuses is named, since it cannot be seen", async () => {
  const { obstacles } = await targetsOf(`theorem pasted :\u00a01 = 1 := sorry
theorem joined : 1\u200b = 1 := sorry
theorem other : 1 = ] := sorry`);
  expect(obstacles).toEqual({
    pasted: error("line 1: column 17 holds a special or invisible"),
    joined: error("line 2: column 19 holds a special or invisible"),
    other: error("line 3: unexpected token"),
  });
});

test("a sorry that a #guard_msgs records is blocked", async () => {
  const { obstacles } = await targetsOf(`theorem under : 1 = 1 := sorry
theorem above : 1 = 1 := under
theorem apart : 2 = 2 := sorry
/-- info: 'above' depends on axioms: [sorryAx] -/
#guard_msgs in #print axioms above
#guard_msgs (drop warning) in theorem dropped : 3 = 3 := sorry
`);
  expect(obstacles).toEqual({ under: blocked("`#guard_msgs` on line 5"), apart: null, dropped: null });
});

test("the judge counts the section variables that an example or a definition may use", async () => {
  const cases: Record<string, [original: string, solution: string]> = {
    True: ["example : 2 < k := sorry", "example : 2 < k := by omega"],
    Dropped: [
      "example : 2 < k := sorry",
      "theorem example_1.disproof : ¬ ∀ k, 2 < k := fun h => nomatch h 0\nexample : 2 < k := sorry",
    ],
    False: [
      "example : 4 < k := sorry",
      "theorem example_1.disproof : ¬ ∀ k, 3 < k → 4 < k := fun h => absurd (h 4) (by decide)\nexample : 4 < k := sorry",
    ],
    Claim: [
      "def t : 2 < k := sorry",
      "theorem t.disproof : ¬ ∀ k, 2 < k := fun h => nomatch h 0\ndef t : 2 < k := sorry",
    ],
    Old: [
      "set_option deprecated.oldSectionVars true\ntheorem t : 2 < k := sorry",
      "set_option deprecated.oldSectionVars true\ntheorem t.disproof : ¬ ∀ k, 2 < k := fun h => nomatch h 0\ntheorem t : 2 < k := sorry",
    ],
    Theorem: [
      "theorem t : 2 < k := sorry",
      "theorem t.disproof : ¬ ∀ k, 2 < k := fun h => nomatch h 0\ntheorem t : 2 < k := sorry",
    ],
    Data: ["def t : Fin k := ⟨2, sorry⟩", "def t : Fin k := ⟨2, by omega⟩"],
    Changed: ["def t : Fin k := ⟨2, sorry⟩", "def t : Fin k := ⟨1, by omega⟩"],
    Shadowed: ["def t (k : Nat) : Fin k := ⟨2, sorry⟩", "def t : Fin k := ⟨2, by omega⟩"],
    Added: ["def t : Fin k := ⟨9, sorry⟩", "variable (more : 9 < k)\ndef t : Fin k := ⟨9, more⟩"],
  };
  const file = (side: 0 | 1) =>
    Object.entries(cases)
      .map(([name, texts]) => `namespace ${name}\nvariable (k : Nat) (hk : 3 < k)\n${texts[side]}\nend ${name}\n`)
      .join("");
  const { faults, verdicts } = await lean.judge(source(file(0)), file(1));
  expect(faults).toEqual([]);
  const open = (reason: string) => expect.stringMatching(new RegExp(`^open: .*${reason}`));
  const told = verdicts.map(({ status, reason }) => (reason ? `${status}: ${reason}` : status));
  expect(Object.fromEntries(Object.keys(cases).map((name, index) => [name, told[index]]))).toEqual({
    True: "proved",
    Dropped: open("still has a `sorry`"),
    False: "disproved",
    Claim: open("not its negation"),
    Old: open("leaves out hypotheses"),
    Theorem: "disproved",
    Data: "proved",
    Changed: open("outside its holes"),
    Shadowed: open("outside its holes"),
    Added: open("outside its holes"),
  });

  const used = (proof: string) => `variable (k : Nat) (hk : 3 < k)\ndef t : Fin k := ⟨2, ${proof}⟩\ndef u := t 5`;
  expect(await lean.judge(source(used("sorry")), used("by omega"))).toMatchObject({
    faults: ["`u` no longer means what it did"],
    verdicts: [{ status: "open", reason: expect.stringContaining("`u` does not give it") }],
  });
});

test("holes below a long chain of `have`s are stated as Lean reads their headers, and can be filled", async () => {
  const steps = Array.from({ length: 10 }, (_, k) => `  have h${k} : (n : Int) - ${k} ≤ n := sorry\n`);
  const last = [
    "  have hall : ∀ m : Nat, m ≤ m + n := by intro m; sorry\n",
    "  have hin : 0 < a.size := by omega\n  have hget : a[0] ≤ a[0] + n := sorry\n",
    "  sorry",
  ];
  const place = {
    source: source("theorem t (a : Array Nat) (n : Nat) (h : n < a.size) : n ≤ a.size := sorry"),
    target: "t",
  };
  const { goal } = await ask(lean, "open", place);
  const checked = await ask(lean, "check", { ...place, goal, code: `by\n${[...steps, ...last].join("")}` });
  const { text, holes } = (checked as { sketch: Sketch }).sketch;
  const stated = await ask(lean, "state", { ...place, lemmas: holes });
  expect(stated.map((one) => one?.key)).toEqual(holes.map(({ key }) => key));
  expect(holes[10]!.state).toMatch(/m : Nat\n[^]*h9 : .* - 9 ≤ .*\n⊢ m ≤ m \+ n$/);

  const proofs = Object.fromEntries(holes.map(({ key, header }) => [key, `${header} := by omega`]));
  expect(await ask(lean, "assemble", { ...place, goal, sketch: text, proofs })).toMatchObject({ verdict: "proof" });
});
