import Prove.Auto.Moves.Folding

/-! Induction, guided by how the goal's functions recurse. -/

namespace Prove.Auto
open Lean Meta

/-- The clauses worth trying when the induction is on `fixed`, each with its extra cost. -/
private def generalizations (goal : MVarId) (fixed : Array Expr) : AutoM (Array (String × Nat)) := do
  let formulas ← formulas goal
  let types ← fixed.mapM (typeOf ·)
  let others := (← dataVariables).filter fun x =>
    !fixed.contains x && formulas.any (mentions · x) && !types.any (mentions · x)
  -- What a hypothesis gives as the value of a call on them changes with them.
  let isOnFixed (call : Expr) := call.isApp && call.getAppArgs.any fixed.contains && (operation? call).isNone
  let results := ((formulas.extract 1).filterMap (·.eq?)).filterMap fun (_, call, value) => if isOnFixed call then some value else none
  let varying := results ++ (← (subterms formulas).flatMapM (varyingArguments ·))
  let plain ← others.filterM fun x => return !(← typeOf x).isForall
  let clause (xs : Array Expr) : MetaM String := do
    if xs.isEmpty then return "" else return s!" generalizing {← termsText xs}"
  let clauses :=
    distinct #[← clause (plain.filter fun x => varying.any (mentions · x)), ← clause plain, "", ← clause others]
  return clauses.mapIdx fun index text => (text, if index == 0 then 0 else min (index + 1) 3)

/-- One equation for each constructor and no branches, so that its own induction is the structural one. -/
private def followsConstructors (name : Name) (type : Expr) : MetaM Bool := do
  let equations ← ((← getEqnsFor? name).getD #[]).mapM fun equation => return (← getConstInfo equation).type
  let isStructural := (Elab.Structural.eqnInfoExt.find? (← getEnv) name).isSome
  return isStructural && (← inductiveOf? type).any (·.ctors.length == equations.size) && !(← equations.anyM branches <||> overlaps name)

/-- Induction along the recursion of a call whose varying arguments are distinct variables. -/
private def functional (goal : MVarId) (call : Expr) : AutoM (Array Move) := do
  let name := headName call
  unless !call.hasLooseBVars && (← isRecursiveDefinition name) && !(← typeOf call).isForall do return #[]
  if ← isHidden name then return #[]
  let targets ← varyingArguments call
  unless !targets.isEmpty && targets.all fun x => x.isFVar && call.getAppArgs.countP (mentions · x) == 1 do return #[]
  let isStructural ← match ← inspectedArguments call with
    | #[x] => followsConstructors name (← typeOf x)
    | _ => pure false
  if isStructural && targets.size == 1 then return #[]
  let held := (← dataVariables).filter (mentions call)
  -- Another call of the function would not follow this recursion.
  let isHindered := (subterms (← formulas goal)).any fun other => other.isAppOf name &&
    (other.getAppArgs.zip call.getAppArgs).any fun (a, x) => targets.contains x && a.isAppOf ``HAppend.hAppend && mentions a.appArg! x
  let extra := if !(← read).definitions.contains name || isStructural || isHindered then 2 else 0
  let text ← functionalInduction call
  -- A hypothesis without quantifiers is easier on `grind`.
  return (← generalizations goal held).map fun (clause, cost) =>
    .induction (text ++ clause) (extra + if clause.isEmpty then min cost 1 else cost)

/-- For a type that holds lists of itself, which `induction` refuses. The claim is assumed of each element of such a list. -/
private def throughLists (goal : MVarId) (x : Expr) (type : InductiveVal) : MetaM (Array Move) := do
  unless type.numNested == 1 && type.all.length == 1 do return #[]
  let claim ← mkForallFVars (← (← hypotheses).filterM fun h => return mentions (← typeOf h) x) (← targetOf goal)
  let (name, list) := (← termText x, ← freshName "children")
  let motive := s!"fun {list} => ∀ {name} ∈ {list}, {← termText claim}"
  return #[.induction s!"induction {name} using {← nameText (mkRecName type.name)} (motive_2 := {motive})" 0]

/-- Plain and strong induction on `x`, and that of the unary functions with a recursion of their own. -/
private def onVariable (goal : MVarId) (x : Expr) (kept : Array Expr) : AutoM (Array Move) := do
  let type ← whnfR (← typeOf x)
  let info ← getConstInfoInduct (headName type)
  unless info.isRec do return #[]
  let name ← termText x
  let clauses ← generalizations goal (kept.push x)
  let after (principle : String) := Move.induction s!"induction {name} using {principle}{clauses[0]!.1}"
  let own ← (← definitionsIn (← formulas goal)).filterM fun definition => do
    let unary := (← getConstInfo definition).type.arrow?.any fun (domain, range) => domain == type && !range.isForall
    return unary && (← isRecursiveDefinition definition) && !(← followsConstructors definition type)
  let plain := clauses.map fun (clause, cost) => Move.induction s!"induction {name}{clause}" cost
  return (← if info.isNested then throughLists goal x info else pure plain)
    ++ (if isNatType type then #[after "Nat.strongRecOn" 2] else #[])
    ++ (← own.mapM fun definition => return after s!"{← nameText definition}.induct" 1)

private def onDerivation (goal : MVarId) (h : Expr) : AutoM (Array Move) := do
  let p ← typeOf h
  let (compound, opening) ← namingIndices h
  let isHeld (x : Expr) := p.getAppArgs.any fun a => !compound.contains a && mentions a x
  let (held, free) := ((← dataVariables).filter (mentions p)).partition isHeld
  let clauses ← if free.isEmpty then generalizations goal held else pure #[(s!" generalizing {← termsText free}", 0)]
  clauses.mapM fun (clause, cost) => return .induction s!"{opening}induction {← termText h}{clause}" cost

private def withExtraCost (extra : Nat) (moves : Array Move) : Array Move :=
  moves.map fun move => { move with cost := move.cost + extra }

/-- Whether an induction on `x` would have no use for its hypothesis, since no recursion comes back to it. -/
private def isPremature (calls : Array Expr) (x : Expr) : AutoM Bool := do
  let inspecting ← calls.filterM fun call =>
    return (← bounded 500 do (← inspectedArguments call).flatMapM (blockers ·)).any (·.contains x)
  let (own, others) := (← inspecting.mapM fun call => return (call, ← isRecursiveCall call)).partition (·.2)
  let isNumber := isNatType (← typeOf x)
  let startsAfresh (call : Expr) : AutoM Bool := do
    let varying ← varyingArguments call
    let isRepeated := isNumber && call.getAppArgs.count x > 1
    return varying.contains x && (isRepeated || (varying.erase x).any fun other => !other.hasFVar || other != x && mentions other x)
  unless own.isEmpty do return ← own.allM (startsAfresh ·.1)
  let isFixedIn (call : Expr) : AutoM Bool := do
    if isListFold call then return mentions (call.getArg! 2) x
    isRecursiveCall call <&&> return call.getAppArgs.contains x && !(← varyingArguments call).contains x
  let onlyBranches (call : Expr) : AutoM Bool := return (← read).definitions.contains (headName call) || (← isMatcherApp call)
  calls.anyM isFixedIn <||> pure !others.isEmpty <&&> others.allM (onlyBranches ·.1)

def induction : Rule where
  name := `induction
  guide := .recursion
  moves goal := do
    let target ← targetOf goal
    let calls := subterms (← formulas goal)
    let inspected ← inspectedVariables goal
    -- The variables of a divisor are best kept as they are, if there are others.
    let divisor := (comparison? target).bind fun (relation, d, _) => if relation == .dvd then some d else none
    let isKept (x : Expr) := divisor.any (mentions · x)
    let kept ← if inspected.all isKept then pure #[] else Array.filter isKept <$> dataVariables
    let alongCalls := withExtraCost (if kept.isEmpty then 0 else 2)
      (← calls.flatMapM fun call => return (← bounded 5000 (functional goal call)).getD #[])
    -- What the library's predicates say is known to `simp`, so the data can lead.
    let own ← ownDerivations
    let alongProofs ← own.flatMapM (onDerivation goal)
    let alongLibrary := withExtraCost 2 (← ((← derivations).filter (!own.contains ·)).flatMapM (onDerivation goal))
    let patterned ← (← calls.filterM isRecursiveCall).allM (hasPatterns <| headName ·)
    let competitors :=
      if !alongProofs.isEmpty || !patterned && !alongCalls.isEmpty then 3 else (alongCalls.any (·.cost == 0)).toNat
    -- From the front of the list, a fold would go on with another accumulator.
    let isFolded (x : Expr) := calls.any fun t => t.isAppOfArity ``List.foldl 5 && t.appArg! == x && !(t.getArg! 3).isFVar
    let alongData ← (distinct (inspected ++ (← natVariables goal))).zipIdx.flatMapM fun (x, rank) => do
      let own := if inspected.contains x then min ((rank + 1) / 2) 2 else min (2 + inspected.size) 4
      let isDoubtful ← pure (kept.contains x || isFolded x) <||> isPremature calls x
      withExtraCost (competitors + own + if isDoubtful then 2 else 0) <$> onVariable goal x kept
    let isGuarded := (← calls.filterM isRecursiveCall).any (isInBranch #[target])
    -- No induction follows two folds at once, where one goes on from the result of the other.
    let isChained := (subterms #[target]).any fun t => isListFold t && isListFold (t.getArg! 3)
    let isUnlikely := isGuarded || isChained || target.isAppOf ``Exists || target.isConstOf ``False && !(← calls.anyM isRecursiveCall)
    return withExtraCost isUnlikely.toNat (alongCalls ++ alongData ++ alongProofs ++ alongLibrary)

end Prove.Auto
