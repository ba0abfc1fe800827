import Prove.Auto.Moves.Recursion

/-! Steps that see through the packaging of a specification: bundles of functions, names of types, fields and strings. -/

namespace Prove.Auto
open Lean Meta

/-- Whether a term builds a structure with a function among its fields, at any depth. -/
private partial def holdsFunctions (value : Expr) : MetaM Bool := do
  let value ← if value.isConst then pure ((← unfoldDefinition? value).getD value) else pure value
  let some constructor ← isConstructorApp? value | return false
  unless isStructure (← getEnv) constructor.induct do return false
  (value.getAppArgs.extract constructor.numParams).anyM fun field =>
    isData field <&&> ((·.isForall) <$> (typeOf field >>= whnfR) <||> holdsFunctions field)

/-- `dsimp` leaves the copies inside instances as they are, unless it has the option to go there. -/
private def unfoldingEverywhere (names : Array Name) (location : String) : MetaM (Array String) := do
  let list := bracketed (← names.mapM nameText)
  return #[s!"dsimp +instances only{list}{location}", s!"dsimp only{list}{location}"]

/-- Puts the functions of a bundle in the place of its fields, also inside the properties that it is handed to. -/
def bundles : Rule := .normalization `bundles fun goal => do
  let definitions ← definitionsIn (← formulas goal)
  let bundles ← definitions.filterM fun name => do holdsFunctions (← getConstInfo name).value!
  let used := (← formulas goal).flatMap (·.getUsedConstants)
  unless bundles.any used.contains do return #[]
  let types ← bundles.mapM fun name => return headName (← getConstInfo name).type
  let users ← definitions.filterM fun name =>
    return (← getConstInfo name).type.getUsedConstants.any types.contains && !(← isRecursiveDefinition name)
  let names := distinct (users ++ bundles)
  unfoldingEverywhere names ((← locationOf goal (·.getUsedConstants.any names.contains)).getD "")

/-- `omega` and the rules know a type by its usual name only. -/
def aliases : Rule := .normalization `aliases fun goal => do
  let used := (← statementOf goal).getUsedConstants
  let names := (← read).aliases.filter used.contains
  if names.isEmpty then return #[]
  unfoldingEverywhere names ((← locationOf goal (·.getUsedConstants.any names.contains) locals).getD "")

/-- The tactic that puts values in the place of the variables that have them, as after `fun_induction`. Empty if none has. -/
def withoutLets : MetaM String := do
  let variables ← (← locals).filterM (·.fvarId!.isLetVar)
  if variables.isEmpty then return "" else return s!"subst {← termsText variables.reverse}"

/-- Takes away the `let`s that unfolding has left, and each field of a constructor or `match` on one. -/
def reduction : Rule := .normalization `reduction fun goal => do
  let env ← getEnv
  let isConstructor (e : Expr) := env.find? (headName e) matches some (.ctorInfo _)
  let isDecided (e : Expr) := (getMatcherInfoCore? env (headName e)).any fun info =>
    e.getAppNumArgs == info.arity && info.getDiscrRange.toArray.all (isConstructor <| e.getArg! ·)
  let reduces (e : Expr) := e.isLet || e.isHeadBetaTarget || isDecided e || (env.getProjectionFnInfo? (headName e)).any fun info =>
    !info.fromClass && e.getAppArgs[info.numParams]?.any isConstructor
  let inside := (← locationOf goal (·.find? reduces |>.isSome)).toArray.map ("dsimp only" ++ ·)
  return #[← withoutLets].erase "" ++ inside

/-- What each `match` of the goal looks at, with repeats. -/
def discriminants (goal : MVarId) : AutoM (Array Expr) := do
  (subterms (← formulas goal)).flatMapM fun t => return (← matchMatcherApp? t).elim #[] (·.discrs)

/-- The terms that a recursion, a fold or a pass that changes the length goes through. -/
private def traversed (goal : MVarId) : AutoM (Array Expr) := do
  (subterms (← formulas goal)).flatMapM fun call => do
    if isListFold call || [``List.flatten, ``List.flatMap, ``List.filterMap, ``List.mapM].any call.isAppOf then return call.getAppArgs.back?.toArray
    if ← isRecursiveCall call then inspectedArguments call else return #[]

/-- Induction needs a variable, so a structure is taken apart if a recursion goes through one of its fields.
So do `subst`, and one split for several `match`es. -/
def fields : Rule := .normalization `fields fun goal => do
  let env ← getEnv
  let defined ← ((← formulas goal).extract 1).filterMapM fun p => do
    let some (type, left, _) := p.eq? | return none
    return if type.isAppOf ``List then some left else none
  let matched ← discriminants goal
  let some x := ((← traversed goal) ++ defined ++ matched.filter (matched.count · > 1)).findSome? fun t =>
    if t.isApp && t.appArg!.isFVar && env.isProjectionFn (headName t) then some t.appArg! else none | return #[]
  let type := headName (← whnfR (← typeOf x))
  unless isStructure env type do return #[]
  let names ← freshNames ((getStructureFields env type).map (·.getString!))
  return #[s!"obtain ⟨{joined ", " (names.map toString)}⟩ := {← termText x}"]

/-- The tactics that put a list of characters in the place of a string variable that the terms go through. -/
def asCharacters (terms : Array Expr) : AutoM (Option String) := do
  let some t := (subterms terms).find? fun t => t.isAppOfArity ``String.toList 1 && t.appArg!.isFVar | return none
  let (string, list) := (← termText t.appArg!, ← freshName "chars")
  return s!"obtain ⟨{list}, rfl⟩ : ∃ {list}, {string} = String.ofList {list} := ⟨{string}.toList, by simp⟩
simp only [String.toList_ofList, String.length_ofList] at *"

/-- Likewise a string becomes the list of its characters. -/
def characters : Rule := .normalization `characters fun goal => return (← asCharacters (← traversed goal)).toArray

end Prove.Auto
