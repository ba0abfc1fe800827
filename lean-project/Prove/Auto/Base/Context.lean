import Prove.Auto.Base.Instances
import Prove.Auto.Base.Trace
import Prove.Auto.Base.Value
import Prove.Extension

/-! The monad of automation, and the limits on its steps. -/

namespace Prove.Auto
open Lean Meta Elab

/-- A theorem that closing tactics are given as a hint. -/
structure Lemma where
  name : Name
  /-- Whether `simp` can rewrite with it from left to right. -/
  rewrites : Bool
  /-- It is the user's or the caller's, and no conjecture of this search. -/
  given : Bool := false
  deriving Inhabited

structure Context where
  /-- In milliseconds of the monotonic clock. -/
  deadline : Nat
  definitions : Array Name
  /-- The user's other names for types. -/
  aliases : Array Name
  /-- The well-known tactics that parse in the file. -/
  tactics : Array String
  /-- Unproved lemmas that a proof must not use. -/
  avoid : Array Name
  lemmas : Array Lemma
  /-- The rules whose moves have led to the goal. -/
  played : Array Name := #[]
  /-- The goal's own name, which no lemma may take. -/
  reserved : Name
  /-- Test values, by type and size. -/
  samples : IO.Ref (Std.HashMap (Expr × Nat) (Array Expr))
  /-- What has been found out about closed claims that come up at many goals. -/
  verdicts : IO.Ref (Std.HashMap Expr Bool)
  /-- The closed terms that the interpreter has met. -/
  values : IO.Ref (Std.HashMap Expr Value)
  /-- The instance that decides each relation, if one does for all its arguments. -/
  decisions : IO.Ref (Std.HashMap Expr (Option Expr))
  /-- How many cases are tried for a quantifier inside a statement under test. -/
  innerFuel : Nat := 60
  /-- None unless the request asks for it. -/
  trace : Option (IO.Ref (Array Event))
  /-- The rules that are turned off, to see what they are needed for. -/
  without : Array Name

abbrev AutoM := ReaderT Context MetaM

def expired : AutoM Bool := return (← IO.monoMsNow) ≥ (← read).deadline

def remainingMs : AutoM Nat := return (← read).deadline - (← IO.monoMsNow)

/-- Mathlib cannot be imported here. Its tactics are run as text, and its constants are known by name. -/
def hasMathlib : AutoM Bool := return (← read).tactics.contains "norm_num"

/-- Runs `x` with a deadline of its own. -/
def forMs (ms : Nat) (x : AutoM α) : AutoM α := do
  let deadline := (← IO.monoMsNow) + ms
  withReader ({ · with deadline }) x

/-- Runs `x` for at most `beats` thousand heartbeats. None if it throws, or if time is up. -/
def bounded (beats : Nat) (x : AutoM α) : AutoM (Option α) := do
  if ← expired then return none
  let start ← IO.getNumHeartbeats
  let limit (context : Core.Context) := { context with initHeartbeats := start, maxHeartbeats := beats * 1000 }
  tryCatchRuntimeEx (withTheReader Core.Context limit (some <$> mapMetaM keepingInstances x)) fun _ => pure none

/-- Judges a closed claim once in a request. One that takes more than `beats` counts as false. -/
def verdictOn (claim : Expr) (beats : Nat) (judge : AutoM Bool) : AutoM Bool := do
  let { verdicts, .. } ← read
  if let some verdict := (← verdicts.get)[claim]? then return verdict
  let verdict := (← bounded beats judge).getD false
  unless ← expired do verdicts.modify (·.insert claim verdict)
  return verdict

/-- Steps that belong to no rule are left out. -/
def report (event : Event) : AutoM Unit := do
  unless event.rule.isAnonymous do (← read).trace.forM (·.modify (·.push event))

/-- Runs `x`, and reports its time and its error. -/
def traced (event : Event) (x : AutoM α) : AutoM α := do
  if (← read).trace.isNone then return ← x
  let start ← IO.monoNanosNow
  let result : Except Exception α ← tryCatchRuntimeEx (.ok <$> x) (pure <| .error ·)
  let event := { event with ms := ((← IO.monoNanosNow) - start).toFloat / 1e6 }
  match result with
  | .ok value => report event; return value
  | .error error =>
    let outcome := if error.isRuntime then .exhausted else if event.kind == .run then .failed else .broken
    report { event with outcome, error := ← error.toMessageData.toString }
    throw error

/-- Runs `x` and forgets what it did to the environment and the goals. -/
def sandboxed (x : AutoM α) : AutoM α := do
  let saved ← Meta.saveState
  try x finally saved.restore

def parse (category : Name) (text : String) : MetaM Syntax := do
  ofExcept (Parser.runParserCategory (← getEnv) category text)

def parseTactics (text : String) : MetaM Syntax := parse `tactic s!"(\n{text})"

/-- A `grind` that fails would spend a good part of its time on a report that nobody reads. -/
private def quiet (tactics : Syntax) : MetaM Syntax := do
  let options := (← parse `tactic "grind -verbose")[1][0].getArgs
  tactics.replaceM fun step => do
    unless step.isOfKind `Lean.Parser.Tactic.grind do return none
    return step.modifyArg 1 (·.modifyArg 0 (·.modifyArgs (options ++ ·)))

/-- Runs lines of tactics on a copy of `goal`, so that it can be tried again. Gives the proof and the goals left. -/
def runTactics (goal : MVarId) (text : String) : MetaM (Expr × List MVarId) := goal.withContext do
  let tactics ← quiet (← parseTactics text)
  let copy ← mkFreshExprSyntheticOpaqueMVar (← goal.getType)
  Core.resetMessageLog
  let goals ← Term.TermElabM.run' <| Term.withoutErrToSorry <| Tactic.run copy.mvarId! <|
    Tactic.withoutRecover (Term.withSynthesize (Tactic.evalTactic tactics))
  if (← Core.getMessageLog).hasErrors then throwError "the tactic logged an error"
  return (copy, goals)

/-- The constants of a proof, looking into the auxiliary theorems that tactics have added since `before`. -/
partial def constantsOf (before : Environment) (e : Expr) (found : NameSet := {}) : MetaM NameSet :=
  e.getUsedConstants.foldlM (init := found) fun found name => do
    if before.contains name || isReservedName before name || found.contains name then return found.insert name
    let .thmInfo info ← getConstInfo name | return found.insert name
    constantsOf before info.value (found.insert name)

def elaborate (text : String) : MetaM Expr := Term.TermElabM.run' <| Term.withoutErrToSorry do
  let term ← Term.elabTermAndSynthesize (← parse `term text) none
  instantiateMVars (← Term.levelMVarToParam term)

def param [FromJson α] (request : GoalRequest) (key : String) (default : α) : α :=
  (request.params.getObjValAs? α key).toOption.getD default

/-- A definition that a proof might unfold: not a type, an instance or a part of another declaration. -/
private def unfoldable (name : Name) : MetaM Bool := do
  let .defnInfo info ← getConstInfo name | return false
  let env ← getEnv
  let generated := (privateToUserName? name |>.getD name).isInternalDetail || isAuxRecursor env name
  return !(generated || env.isProjectionFn name || (← isMatcher name) || (← isInstance name)
    || info.type.getForallBody.isSort && !info.type.getForallBody.isProp)

private def isAlias (name : Name) : MetaM Bool := do
  let .defnInfo info ← getConstInfo name | return false
  return info.type.isSort && !info.type.isProp && !info.value.isForall && (← isReducible name)

/-- These lemmas, and the theorems of this file that rest on them. -/
private partial def withDependents (names : Array Name) : MetaM (Array Name) := do
  if names.isEmpty then return names
  let more := (← getEnv).constants.foldStage2 (s := #[]) fun more name info => match info with
    | .thmInfo { value, .. } =>
      if !names.contains name && value.getUsedConstants.any names.contains then more.push name else more
    | _ => more
  if more.isEmpty then return names else withDependents (names ++ more)

/-- `simp` may use an equation or an equivalence that takes a function away, since that cannot loop. -/
def Lemma.ofGiven (name : Name) : MetaM Lemma := do
  let conclusion := (← getConstInfo name).type.getForallBody
  let rewrites ← (conclusion.eq?.map (·.2) <|> conclusion.iff?).toArray.anyM fun (left, right) => do
    let some head := left.getAppFn.constName? | return false
    return !(← getEnv).isProjectionFn head && !right.getUsedConstants.contains head
  return { name, rewrites, given := true }

/-- In its own proof, the last part of a theorem's name stands for that theorem. A constant of that name has to be written in full. -/
private def withOwnName (request : GoalRequest) : MetaM GoalRequest := request.goal.withContext do
  let short := request.name.updatePrefix .anonymous
  if (← resolveGlobalName short).isEmpty then return request
  let context := (← getLCtx).mkAuxDecl (← mkFreshFVarId) short (mkConst ``True) request.name
  let goal ← mkFreshExprMVarAt context (← getLocalInstances) (← request.goal.getType) .syntheticOpaque
  return { request with goal := goal.mvarId! }

/-- A JSON-RPC method that runs within the request's `seconds`. -/
def method [ToJson α] (name : String) (run : GoalRequest → AutoM α) : Method where
  name := name
  run request := request.goal.withContext do
    noteAllModules
    let request ← withOwnName request
    let seconds : JsonNumber := param request "seconds" 1
    let avoid ← (param request "avoid" #[]).flatMapM fun (name : String) =>
      return (← resolveGlobalName name.toName).toArray.map (·.1)
    let avoid ← withDependents avoid
    let context : Context := {
      deadline := (← IO.monoMsNow) + (seconds.toFloat * 1000).toUInt64.toNat
      definitions := ← request.definitions.filterM (unfoldable ·)
      aliases := ← request.definitions.filterM (isAlias ·)
      tactics := param request "tactics" #[]
      avoid
      lemmas := ← (request.lemmas.filter (!avoid.contains ·)).mapM (Lemma.ofGiven ·)
      reserved := request.name
      samples := ← IO.mkRef {}
      verdicts := ← IO.mkRef {}
      values := ← IO.mkRef {}
      decisions := ← IO.mkRef {}
      trace := ← if param request "trace" false then some <$> IO.mkRef #[] else pure none
      without := param request "without" #[] }
    return toJson (← request.goal.withContext ((run request).run context))

end Prove.Auto
