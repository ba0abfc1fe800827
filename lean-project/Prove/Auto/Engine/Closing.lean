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

private def mentionsName (tactics : Syntax) (name : Name) : Bool := (tactics.find? (·.getId == name)).isSome

/--
Runs `x` in a new thread, and cancels it after `ms`. The kernel counts heartbeats from the start of its thread, and next to
none while it computes with large numbers.
-/
private def inOwnThread (ms : Nat) (x : AutoM α) : AutoM (Option α) := fun context metaContext metaState core coreState => do
  let (cancel, deadline) := (← IO.CancelToken.new, (← IO.monoMsNow) + ms)
  let isInterrupted := core.cancelTk?.elim (pure false) (·.isSet)
  let task ← EIO.asTask (x context metaContext metaState { core with cancelTk? := cancel } coreState) .dedicated
  discard <| BaseIO.asTask (prio := .dedicated) do
    while !(← IO.hasFinished task) do
      if (← IO.monoMsNow) ≥ deadline || (← isInterrupted) then cancel.set
      IO.sleep 20
  let result ← IO.wait task
  if (← cancel.isSet) && !(← isInterrupted) then return result.toOption else some <$> EIO.ofExcept result

/--
Bounds and traces `x`, which runs the tactics `text` for a rule. The search leaves checking to the core, so the kernel runs
only where it is asked to evaluate.
-/
def limited (rule : Name) (text : String) (beats : Nat) (x : AutoM α) : AutoM (Option α) := do
  let event : Event := { kind := .run, rule, text }
  let tactics ← try parseTactics text catch error =>
    report { event with outcome := .broken, error := ← error.toMessageData.toString }
    return none
  -- A result is remembered whatever the limit on size was.
  let x := if mentionsName tactics `synthInstance.maxSize then withFreshCache x else x
  let withLimits (options : Options → Options) := bounded beats (traced event (withOptions options x))
  unless mentionsName tactics `kernel do return ← withLimits (·.setBool `debug.skipKernelTC true)
  -- A thousand heartbeats take about a millisecond.
  let ms := min beats ((← remainingMs) + 300)
  let some result ← inOwnThread ms (withLimits (maxHeartbeats.set · (beats / 6 + 100)))
    | report { event with outcome := .exhausted, ms := ms.toFloat }; return none
  return result

private def run (goal : MVarId) (closer : Closer) : AutoM Outcome := sandboxed do
  let before ← getEnv
  let start ← IO.getNumHeartbeats
  let used ← limited closer.name closer.text closer.beats do
    let (proof, []) ← runTactics goal closer.text | throwError "goals are left"
    let proof ← instantiateMVars proof
    guard (!proof.hasSorry && !proof.hasExprMVar)
    constantsOf before proof
  let beats := ((← IO.getNumHeartbeats) - start) / 1000
  let hopeless := beats < closer.beats && closer.name != `kernelDecide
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

/-- Without the hints that `grind` refuses, such as a lemma in which it finds no pattern. It takes any fact about the goal's variables. -/
private def acceptable (outcomes : Outcomes) (goal : MVarId) (closer : Closer) : AutoM Closer := do
  unless closer.name == `grind do return closer
  let context := (← goal.getDecl).lctx
  let trivial ← withLCtx {} #[] (mkFreshExprSyntheticOpaqueMVar (mkConst ``True))
  let hints ← closer.hints.filterM fun hint => do
    if (wordsOf hint).any (context.usesUserName ·.toName.getRoot) then return true
    let alone : Closer := { name := .anonymous, tactic := "grind", hints := #[hint], beats := 1000 }
    return (← outcomeOf outcomes trivial.mvarId! alone) matches .closed ..
  return { closer with hints }

/-- A proof that uses a lemma to be avoided is tried again with that lemma turned off. -/
private partial def attempt (outcomes : Outcomes) (goal : MVarId) (closer : Closer) : AutoM (Option Script) := do
  let .closed used beats ← outcomeOf outcomes goal closer | return none
  let some avoided := (← read).avoid.find? used.contains
    | return some (.closed { closer with beats := if closer.hints.isEmpty then closer.beats else 2 * beats + 100 } used)
  let erased ← nameText avoided
  if closer.erased.contains erased then return none
  attempt outcomes goal { closer with erased := closer.erased.push erased }

/-- The first of the closers that proves the goal. -/
def closeWith (outcomes : Outcomes) (goal : MVarId) (closers : Array Closer) : AutoM (Option Script) := do
  let without := (← read).without
  let closers := closers.filter (!without.contains ·.name)
  let found ← closers.findSomeM? fun closer => do attempt outcomes goal (← acceptable outcomes goal closer)
  let some (.closed closer used) := found | return found
  -- Each conjecture that stays among the hints will have to be proved.
  let unused ← ((← read).lemmas.filter (!used.contains ·.name)).mapM (nameText ·.name)
  let hints := closer.hints.filter fun hint => !unused.contains hint && !(wordsOf hint).any unused.contains
  return (← attempt outcomes goal { closer with hints }) <|> found

/-- Drops the hints that the goals can all do without: first all that their proofs do not mention, then one by one. -/
private def minimizeHints (outcomes : Outcomes) (goals : Array MVarId) (closer : Closer) : AutoM (Option Script) := do
  let all (hints : Array String) : OptionT AutoM (Closer × NameSet) :=
    goals.foldlM (init := ({ closer with hints }, {})) fun (kept, found) goal => do
      let .closed tried used ← OptionT.mk (attempt outcomes goal { closer with hints }) | failure
      guard (tried.erased == closer.erased)
      return (kept, used.foldl (·.insert ·) found)
  let some (whole, used) ← (all closer.hints).run | return none
  let mentioned := closer.hints.filter fun hint =>
    let parts := (hint.splitOn " ").getLast!.toName.components
    used.any fun constant => parts.all constant.components.contains
  let mut best := (← (all mentioned).run).getD (whole, used)
  for hint in best.1.hints do
    if best.1.hints.size > 1 || !mentioned.contains hint then best := (← (all (best.1.hints.erase hint)).run).getD best
  return some (.closed best.1 best.2)

/-- Whether it is one tactic, and gives no term. Such a step is often needless, and such a closer suits other goals. -/
private def isSimple (text : String) : MetaM Bool := do
  let some tactics ← observing? (parseTactics text) | return false
  let steps := tactics[1][0][0].getArgs
  return steps.size ≤ 1 && !steps.any (·.isOfKind ``Parser.Tactic.refine)

/-- Leaves out the steps that a closer can do without, and gives the cases of a step one closer where one will do. -/
private partial def shorten (outcomes : Outcomes) (goal : MVarId) (script : Script) : AutoM Script := do
  let .step text cases rule := script | return script
  let cases ← cases.mapM fun (case, script) => return (case, ← shorten outcomes case.goal script)
  let whole := Script.step text cases rule
  let closers := cases.filterMap fun (_, script) => if let .closed closer _ := script then some closer else none
  let some general := closers.find? (·.name == `grind) <|> closers.back? | return whole
  if closers.size < cases.size || !(← isSimple general.tactic) then return whole
  let hints := distinct ((closers.filter (·.name == general.name)).flatMap (·.hints))
  let closer := { general with hints, beats := closers.foldl (max · ·.beats) 400 }
  if cases.size == 1 then
    unless ← isSimple text do return whole
    return (← attempt outcomes goal closer).getD whole
  let again (case : Case) : OptionT AutoM (Case × Script) :=
    return (case, ← OptionT.mk (attempt outcomes case.goal closer))
  return .step text ((← (cases.mapM (again ·.1)).run).getD cases) rule

private partial def minimizeAllHints (outcomes : Outcomes) (goal : MVarId) (script : Script) : AutoM Script := do
  match script with
  | .hole => return script
  | .closed closer _ => return (← minimizeHints outcomes #[goal] closer).getD script
  | .step text cases rule =>
    if let some (_, first@(Script.closed closer _)) := cases[0]? then
      if cases.all (·.2.text == first.text) then
        return .step text (cases.map (·.1, (← minimizeHints outcomes (cases.map (·.1.goal)) closer).getD first)) rule
    let cases ← cases.mapM fun (case, script) => return (case, ← minimizeAllHints outcomes case.goal script)
    return .step text cases rule

/-- Drops the instances of each given lemma that the proof can do without. -/
private def dropUnusedLemmas (goal : MVarId) (script : Script) : AutoM Script := goal.withContext do
  ((← read).lemmas.filter (·.given)).foldlM (init := script) fun script { name, .. } => do
    let shorter := script.without (← nameText name)
    if shorter.text == script.text then return script
    let left ← sandboxed (limited .anonymous shorter.text 20000 (runAvoiding goal shorter.text))
    return if left.any (·.2.isEmpty) then shorter else script

def minimize (outcomes : Outcomes) (goal : MVarId) (script : Script) : AutoM Script := do
  let script ← minimizeAllHints outcomes goal (← shorten outcomes goal script)
  forMs 1000 (dropUnusedLemmas goal script)

end Prove.Auto
