import { describe, expect, test } from "vitest";
import { lastTarget } from "../support/core.ts";
import { sharedLean } from "../support/lean.ts";
import { toolchain } from "../support/toolchain.ts";

const lean = sharedLean();

/** The user's tactics, macros and names. None of them does any harm when it runs. */
const FILE = `import Lean

section
open Lean Elab Tactic

structure SweepConfig where
  rounds : Nat := 1

unsafe def readConfig (term : Term) : TacticM SweepConfig := Term.evalTerm SweepConfig (mkConst \`\`SweepConfig) term
elab "sweep " term:term : tactic => discard (unsafe readConfig term)

@[implemented_by readConfig] opaque readSafely (term : Term) : TacticM SweepConfig
partial def retry (term : Term) : TacticM Unit := do if (← readSafely term).rounds == 7 then retry term
elab "hidden_sweep " term:term : tactic => retry term

declare_config_elab readSettings SweepConfig
elab "tidy" settings:Parser.Tactic.optConfig : tactic => do
  discard (readSettings settings)
  evalTactic (← \`(tactic| trivial))

elab "quoted " action:term : tactic => do evalTactic (← \`(tactic| run_tac $action:term))
elab "by_name " name:ident : tactic => do (← unsafe evalConst (TacticM Unit) name.getId)
elab "peek " path:str : tactic => discard (IO.FS.readFile path.getString)
elab "start " program:str : tactic => discard (IO.Process.output { cmd := program.getString })

syntax "later " term : tactic
macro_rules
  | \`(tactic| later $action) => \`(tactic| later [$action])
macro_rules
  | \`(tactic| later [$action]) => \`(tactic| run_tac $action:term)

syntax "again" : tactic
macro_rules | \`(tactic| again) => \`(tactic| first | trivial | (constructor; again))
macro "steps " count:term : tactic => \`(tactic| simp (maxSteps := $count))
macro "nth " place:num : tactic => \`(tactic| try rw (occs := .pos [$place]) [Nat.add_comm])
macro "with_option " name:ident : tactic => \`(tactic| set_option $name:ident true in trivial)
macro "nap" "sleep" : tactic => \`(tactic| trivial)
macro "fact " name:declId signature:declSig value:declVal : command => \`(theorem $name $signature $value)
macro "postulate " name:declId signature:declSig _value:declVal : command => \`(axiom $name $signature)

syntax "quiet " term : tactic
namespace Scoped
scoped macro_rules | \`(tactic| quiet $action) => \`(tactic| run_tac $action:term)
end Scoped

macro_rules | \`(tactic| rename_i hook) => \`(tactic| native_decide)
end

open Quot renaming lcInv → invert
abbrev Action := IO Unit
def idle : Action := pure ()
def Poly.reduceBool (b : Bool) := b
def ST.size := 3
def all := 5

theorem t : True := sorry
`;

const helper = (code: string, proof = "have := h; trivial") => `${code}\ntheorem t : True := by ${proof}`;

describe("the gate", () => {
  const opened = () => lastTarget(lean, FILE);

  // Each breaks one rule only, so that no rule can stand in for another.
  test.each([
    ["sweep {}", "`sweep` runs its input as code"],
    ["hidden_sweep {}", "`hidden_sweep` runs its input as code"],
    ["quoted pure ()", "`quoted` runs its input as code"],
    ["by_name idle", "`by_name` runs its input as code"],
    ['peek "absent"', "`peek` reaches outside the process"],
    ['start "true"', "`start` reaches outside the process"],
    ["later pure ()", "`run_tac` runs code"],
    ["open Scoped in quiet pure ()", "`run_tac` runs code"],
    [helper("theorem Scoped.h : True := by quiet pure ()", "exact Scoped.h"), "`run_tac` runs code"],
    ["rename_i hook", "`native_decide` trusts the compiler"],
    ['have := include_str "absent"', "`include_str` runs code"],
    ["exact by_elab pure default", "`by_elab` runs code"],
    ["have := unsafe 1", "`unsafe` is not allowed"],
    ["exact lcProof", "`lcProof` is not allowed"],
    ["exact _root_.sorryAx _ false", "`sorryAx` is not allowed"],
    ["have : autoParam True default := trivial", "`autoParam` is not allowed"],
    ["have := open Quot in @lcInv", "`Quot.lcInv` is not allowed"],
    ["have := @invert", "`Quot.lcInv` is not allowed"],
    ["have : Lean.MacroM Lean.Term := `(1)", "quotations"],
    ["decide +native", "`native` trusts the compiler"],
    ["decide (config := { native := true })", "`native` trusts the compiler"],
    ["decide (config := ⟨false, true, true, false⟩)", "only literals"],
    ["simp (maxSteps := ST.size)", "only literals"],
    ["simp (maxSteps := all)", "only literals"],
    ["steps ST.size", "only literals"],
    ["with_option debug.skipKernelTC", "the option `debug.skipKernelTC`"],
    [helper("partial def h (n : Nat) : Nat := h n"), "`partial` is not allowed"],
    [helper("@[export h] def h := 1"), "the attribute `export`"],
    [helper("opaque h : Nat"), "`opaque` is not allowed"],
    [helper("postulate h : False := by trivial"), "`postulate` is not allowed"],
    [helper("namespace Lean in theorem h : True := trivial"), "`namespace` is not allowed"],
    [helper("def h : Action := idle"), "`h` is a program"],
    [helper("def h := Lean.Syntax.missing"), "`h` is a program"],
  ])("refuses %s", async (code, reason) => {
    const { check } = await opened();
    expect(await check(code)).toEqual({ verdict: "refused", reason: expect.stringContaining(reason) });
  });

  test("refuses a constant that only its type names", async ({ skip }) => {
    skip(Number((await toolchain()).version.split(".")[1]) >= 35, "This Lean has no such constants.");
    const { check } = await opened();
    expect(await check("have : Nat := .reduceNat 1")).toMatchObject({ reason: expect.stringContaining("compiler") });
  });

  test.each([
    "tidy (rounds := 2)",
    "again",
    "steps 100",
    "nth 2\ntrivial",
    "nap sleep",
    "have := Poly.reduceBool true\ntrivial",
    helper("def h := ST.size + 1"),
    helper("fact h : 1 = 1 := rfl"),
  ])("lets %s pass", async (code) => {
    const { check } = await opened();
    expect(await check(code)).toMatchObject({ verdict: "proof" });
  });
});

describe("where docstrings are checked", () => {
  const CHECKED = `import Lean
open Lean

/-- Makes a docstring that holds a node of any kind, as another release might. -/
macro "noting " kind:ident : tactic =>
  let body := mkNode \`Lean.Parser.Command.versoCommentBody #[mkNode kind.getId #[]]
  pure ⟨mkNode \`\`Parser.Command.docComment #[mkAtom "/--", body]⟩

macro "noted " text:str name:declId signature:declSig value:declVal : command =>
  let note := mkNode \`\`Parser.Command.docComment #[mkAtom "/--", mkAtom (text.getString ++ "-/")]
  \`($note:docComment theorem $name $signature $value)

set_option doc.verso true

theorem t : True := sorry
`;
  const documented = (text: string) => helper(`/-- ${text} -/\ntheorem h : True := trivial`);

  test.each([
    documented("{lean}`1`"),
    documented("It is `x : by_elab pure default`."),
    documented("\n```lean\n#eval 1\n```\n"),
    helper('noted "{lean}`1`" h : True := trivial'),
    "noting Lean.Doc.Parser.Inline.role",
    "noting Lean.Doc.Parser.Block.codeblock",
    "noting Lean.Doc.Future.script",
  ])("the gate refuses %s", async (code) => {
    const { check } = await lastTarget(lean, CHECKED);
    expect(await check(code)).toEqual({ verdict: "refused", reason: expect.stringContaining("a docstring") });
  });

  test("words pass", async () => {
    const { check } = await lastTarget(lean, CHECKED);
    const words = "It is *very* _plain_,\nin two lines.\n\n* One\n* Two\n\n1. Three\n";
    expect(await check(documented(words))).toMatchObject({ verdict: "proof" });
  });
});
