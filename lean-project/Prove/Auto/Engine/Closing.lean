import Prove.Auto.Engine.Script

/-! Running closers, each at most once on a statement, and reducing a finished proof to what it needs. -/

namespace Prove.Auto
open Lean Meta

inductive Outcome
  | closed (used : NameSet) (beats : Nat)
  /-- It would fail with any limit up to this one. -/
  | failed (beats : Nat)

/-- By statement, tactic and the number of binders that are still to be introduced, which few tactics do themselves. -/
abbrev Outcomes := IO.Ref (Std.HashMap (Expr × String × Nat) Outcome)

/--
Bounds a run of the tactics `text`. The search leaves checking to the core, so the kernel runs only where it is asked to
evaluate. It counts slower heartbeats of its own, from the start of the thread, so it then gets a new thread.
-/
def limited (text : String) (beats : Nat) (x : AutoM α) : AutoM (Option α) :=
  if (text.splitOn "+kernel").length == 1 then bounded beats (withOptions (·.setBool `debug.skipKernelTC true) x)
  else fun context metaContext metaState coreContext coreState => do
    let action := bounded beats (withOptions (maxHeartbeats.set · (beats / 6 + 100)) x)
    EIO.ofExcept (← IO.wait (← EIO.asTask (action context metaContext metaState coreContext coreState) .dedicated))

private def run (goal : MVarId) (closer : Closer) : AutoM Outcome := sandboxed do
  let before ← getEnv
  let start ← IO.getNumHeartbeats
  let used ← limited closer.text closer.beats do
    -- A failure is remembered whatever the limit on size was.
    if (closer.text.splitOn "synthInstance").length > 1 then resetSynthInstanceCache
    let (proof, []) ← runTactics goal closer.text | failure
    let proof ← instantiateMVars proof
    guard (!proof.hasSorry && !proof.hasExprMVar)
    constantsOf before proof
  let beats := ((← IO.getNumHeartbeats) - start) / 1000
  let hopeless := beats < closer.beats && !closer.tactic.endsWith "+kernel"
  return used.elim (.failed (if hopeless then 1000000 else closer.beats)) (.closed · beats)

private def outcomeOf (outcomes : Outcomes) (goal : MVarId) (closer : Closer) : AutoM Outcome := do
  let key := (← statementOf goal, closer.text, (← targetOf goal).getNumHeadForalls)
  match (← outcomes.get)[key]? with
  | some (.failed beats) => if closer.beats ≤ beats then return .failed beats
  | some closed => return closed
  | none => pure ()
  -- A step that outlasts the request is cancelled, and all that the search has found is lost with it.
  let outcome ← run goal { closer with beats := min closer.beats (5000 + 4 * (← remainingMs)) }
  if outcome matches .closed .. || !(← expired) then outcomes.modify (·.insert key outcome)
  return outcome

/-- Without the hints that `grind` refuses, such as a lemma in which it finds no pattern. -/
private def acceptable (outcomes : Outcomes) (closer : Closer) : AutoM Closer := do
  unless closer.tactic.startsWith "grind" do return closer
  let trivial ← withLCtx {} #[] (mkFreshExprSyntheticOpaqueMVar (mkConst ``True))
  let hints ← closer.hints.filterM fun hint =>
    return (← outcomeOf outcomes trivial.mvarId! ⟨"grind", #[hint], 1000⟩) matches .closed ..
  return { closer with hints }

/-- A proof that uses a lemma to be avoided is tried again with that lemma turned off. -/
private partial def attempt (outcomes : Outcomes) (goal : MVarId) (closer : Closer) : AutoM (Option Script) := do
  let .closed used beats ← outcomeOf outcomes goal closer | return none
  let some avoided := (← read).avoid.find? used.contains
    | return some (.closed { closer with beats := if closer.hints.isEmpty then closer.beats else 2 * beats + 100 } used)
  let erased := s!"-{← nameText avoided}"
  if closer.hints.contains erased then return none
  attempt outcomes goal { closer with hints := closer.hints.push erased }

/-- The first of the closers that proves the goal. -/
def closeWith (outcomes : Outcomes) (goal : MVarId) (closers : Array Closer) : AutoM (Option Script) := do
  let found ← closers.findSomeM? fun closer => do attempt outcomes goal (← acceptable outcomes closer)
  let some (.closed closer used) := found | return found
  -- Each conjecture that stays among the hints will have to be proved.
  let unused ← ((← read).lemmas.filter (!used.contains ·.name)).mapM (nameText ·.name)
  return (← attempt outcomes goal { closer with hints := closer.hints.filter (!unused.contains ·) }) <|> found

/-- Drops the hints that the goals can all do without: first all that their proofs do not mention, then one by one. -/
private def minimizeHints (outcomes : Outcomes) (goals : Array MVarId) (closer : Closer) : AutoM (Option Script) := do
  let all (hints : Array String) : OptionT AutoM (Closer × NameSet) :=
    goals.foldlM (init := ({ closer with hints }, {})) fun (kept, found) goal => do
      let .closed tried used ← OptionT.mk (attempt outcomes goal { closer with hints }) | failure
      guard (tried.hints == hints)
      return (kept, used.foldl (·.insert ·) found)
  let some (whole, used) ← (all closer.hints).run | return none
  let mentioned := closer.hints.filter fun hint =>
    let parts := (hint.splitOn " ").getLast!.toName.components
    hint.startsWith "-" || used.any fun constant => parts.all constant.components.contains
  let mut best := (← (all mentioned).run).getD (whole, used)
  for hint in best.1.hints do
    if best.1.hints.size > 1 || !mentioned.contains hint then best := (← (all (best.1.hints.erase hint)).run).getD best
  return some (.closed best.1 best.2)

/-- Leaves out the steps that a closer can do without, and gives the cases of a step one closer where one will do. -/
private partial def shorten (outcomes : Outcomes) (goal : MVarId) (script : Script) : AutoM Script := do
  let .step text cases := script | return script
  let cases ← cases.mapM fun (case, script) => return (case, ← shorten outcomes case.goal script)
  let closers := cases.filterMap fun (_, script) => if let .closed closer _ := script then some closer else none
  let some general := closers.find? (·.tactic == "grind") <|> closers.back? | return .step text cases
  if closers.size < cases.size || general.tactic.startsWith "revert" then return .step text cases
  let hints := distinct ((closers.filter (·.tactic == general.tactic)).flatMap (·.hints))
  let closer := { general with hints, beats := closers.foldl (max · ·.beats) 400 }
  if cases.size == 1 then
    if text.contains '\n' || text.startsWith "refine" then return .step text cases
    return (← attempt outcomes goal closer).getD (.step text cases)
  let again (case : Case) : OptionT AutoM (Case × Script) :=
    return (case, ← OptionT.mk (attempt outcomes case.goal closer))
  return .step text ((← (cases.mapM (again ·.1)).run).getD cases)

private partial def minimizeAllHints (outcomes : Outcomes) (goal : MVarId) (script : Script) : AutoM Script := do
  match script with
  | .hole => return script
  | .closed closer _ => return (← minimizeHints outcomes #[goal] closer).getD script
  | .step text cases =>
    if let some (_, first@(Script.closed closer _)) := cases[0]? then
      if cases.all (·.2.text == first.text) then
        return .step text (cases.map (·.1, (← minimizeHints outcomes (cases.map (·.1.goal)) closer).getD first))
    return .step text (← cases.mapM fun (case, script) => return (case, ← minimizeAllHints outcomes case.goal script))

/-- Drops the instances of each given lemma that the proof can do without. -/
private def dropUnusedLemmas (goal : MVarId) (script : Script) : AutoM Script := goal.withContext do
  ((← read).lemmas.filter (·.given)).foldlM (init := script) fun script { name, .. } => do
    let shorter := script.without (← nameText name)
    if shorter.text == script.text then return script
    let left ← sandboxed (limited shorter.text 20000 (runAvoiding goal shorter.text))
    return if left.any (·.2.isEmpty) then shorter else script

def minimize (outcomes : Outcomes) (goal : MVarId) (script : Script) : AutoM Script := do
  let script ← minimizeAllHints outcomes goal (← shorten outcomes goal script)
  forMs 1000 (dropUnusedLemmas goal script)

end Prove.Auto
