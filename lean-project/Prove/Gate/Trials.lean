import Prove.Gate

/-!
Tries each of the gate's rules against this release of Lean, while the checker is built. A rule that has stopped
matching, because Lean has renamed or reshaped what it looks for, fails the build.
-/

namespace Prove.Gate
open Lean Elab

/-- Earlier releases lack some of what the gate refuses. From this one on, a lack is taken for a renaming. -/
private def hasEveryForm : Bool := Lean.version.minor ≥ 33

/-- What a user's file may bring. -/
private def surroundings : List String :=
  ["open Lean Elab",
   "elab \"evaluating\" t:term : tactic => discard (unsafe Term.evalTerm Nat (mkConst ``Nat) t)",
   "elab \"reading\" : tactic => discard (IO.FS.readFile \"absent\")",
   "macro \"expanding\" t:term : tactic => `(tactic| run_tac $t:term)",
   "set_option doc.verso true"]

/-- Tactics, each with a part of the reason for which it must be refused. -/
private def tactics : List (String × String) :=
  [("run_tac pure ()", "`run_tac` runs code"),
   ("exact by_elab pure default", "`by_elab` runs code"),
   ("exact include_str \"absent\"", "`include_str` runs code"),
   ("exact (idbg 1; trivial)", "`idbg` runs code"),
   ("dbg_trace \"\"", "`dbg_trace` runs code"),
   ("sleep 1", "`sleep` runs code"),
   ("native_decide", "`native_decide` trusts"),
   ("bv_decide", "`bv_decide` trusts"),
   ("bv_decide?", "`bv_decide?` trusts"),
   ("bv_check \"absent\"", "`bv_check` trusts"),
   ("impossible by simp", "`impossible` admits"),
   ("decide +native", "`native` trusts"),
   ("decide (native := true)", "`native` trusts"),
   ("decide (config := { native := true })", "`native` trusts"),
   ("simp (maxSteps := Nat.succ 1)", "only literals"),
   ("set_option debug.skipKernelTC true in trivial", "the option"),
   ("exact set_option debug.skipKernelTC true in trivial", "the option"),
   ("exact sorryAx _ false", "`sorryAx` is not"),
   ("exact lcProof", "`lcProof` is not"),
   ("exact open Quot in lcInv", "`Quot.lcInv` is not"),
   ("exact unsafe 1", "`unsafe` is not"),
   ("exact `(1)", "quotations"),
   ("evaluating 1", "runs its input as code"),
   ("reading", "reaches outside"),
   ("expanding pure ()", "`run_tac` runs code")]

/-- Commands, likewise. -/
private def commands : List (String × String) :=
  [("set_option debug.skipKernelTC true", "the option"),
   ("axiom a : False", "`axiom` is not"),
   ("unsafe def a := 1", "`unsafe` is not"),
   ("partial def a := 1", "`partial` is not"),
   ("meta def a := 1", "`meta` is not"),
   ("@[export a] def a := 1", "the attribute"),
   ("attribute [csimp] a", "the attribute"),
   ("/-- {lean}`1` -/ def a := 1", "a docstring"),
   ("/-! {lean}`1` -/", "a docstring")]

private def trialFaults (start : State) : SessionM (List String) := do
  let mut state := start
  let mut faults := []
  for code in surroundings do
    let effect ← elaborate (parseOne code state) state
    state := effect.after
    unless effect.errors.isEmpty do faults := s!"`{code}` does not elaborate" :: faults
  let proofs := tactics.map fun (tactic, reason) => (s!"example : True := by {tactic}", reason)
  for (code, reason) in proofs ++ commands do
    let command := parseOne code state
    let isRefused := match ← (gateCommand {} state command.stx).run with
      | .error given => command.syntaxErrors.isEmpty && (given.splitOn reason).length > 1
      | .ok _ => false
    unless isRefused do faults := s!"`{code}` is not refused for its own reason" :: faults
  return faults

/-- The keywords that no trial is about. -/
private def untried : List String :=
  (runsCode ++ runsNatively).filter fun word => !tactics.any (·.2.startsWith s!"`{word}`")

private def missingNames (env : Environment) : List Name :=
  let native := if Lean.version.minor < 35 then nativeConstants else []
  let names := [`Lean.Parser.Tactic.DecideConfig.native] ++ native ++ modifiers ++ valueSettings ++ flagSettings
  (names ++ evaluators ++ programTypes).filter (!env.contains ·)

private def coversSockets (env : Environment) : Bool :=
  let sockets := env.header.moduleNames.filter (`TCP).isSuffixOf
  !sockets.isEmpty && sockets.all fun module => networkModules.any (·.isPrefixOf module)

run_cmd do
  unless hasEveryForm do return
  let env ← getEnv
  let faults := (← (trialFaults (initialState env {})).run (← Session.new none)) ++
    untried.map (s!"`{·}` has no trial") ++
    (missingNames env).map (s!"`{·}` does not exist") ++
    if coversSockets env then [] else ["the network library has moved"]
  unless faults.isEmpty do throwError "the gate's rules do not fit this Lean: {"; ".intercalate faults}"

-- What cannot be found is not trusted. There is no Aesop here, so its settings are missing as if renamed.
run_cmd do
  let env ← getEnv
  unless (reviewedLibraries env).isEmpty do throwError "Aesop is trusted without its settings"
  unless (← hazardOf env `absent false).isSome do throwError "code is trusted that cannot be read"

end Prove.Gate
