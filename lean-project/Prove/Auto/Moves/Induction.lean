import Prove.Auto.Moves.Move

/-! Induction and case analysis, guided by how the goal's functions recurse. -/

namespace Prove.Auto
open Lean Meta

private def isInductiveType (type : Expr) : MetaM Bool := return (← inductiveOf? type).isSome

/-- The arguments that a call takes apart: those with a pattern in some equation, or all for a recursion with none. -/
def inspectedArguments (call : Expr) : MetaM (Array Expr) := do
  let name := headName call
  let arguments := call.getAppArgs
  if let some (.pow, _, exponent) := operation? call then return #[exponent]
  if [``HAppend.hAppend, ``Membership.mem, ``GetElem.getElem, ``GetElem?.getElem?].contains name then
    return arguments.extract (arguments.size - 2) (arguments.size - 1)
  if ← isDerivable call then return arguments
  let some (.defnInfo _) := (← getEnv).find? name | return #[]
  if (← getEnv).isProjectionFn name || (← isInstance name) || (← isReducible name) then return #[]
  let positions ← ((← getEqnsFor? name).getD #[]).flatMapM fun equation => do
    forallTelescope (← getConstInfo equation).type fun _ body => do
      let some (_, left, _) := body.eq? | return #[]
      return (Array.range left.getAppNumArgs).filter fun i => !(left.getArg! i).isFVar
  return if positions.isEmpty then arguments else (distinct positions).filterMap (arguments[·]?)

/-- The variables under constructors and arithmetic, which block the evaluation of a call on `e`. -/
private partial def blockers (e : Expr) : MetaM (Array Expr) := do
  if e.isFVar then return #[e]
  if (operation? e).isSome || (← isConstructorApp e) then e.getAppArgs.flatMapM blockers else return #[]

/-- The variables of inductive type that calls take apart, the most often first. -/
private def inspectedVariables (goal : MVarId) : AutoM (Array Expr) := do
  let formulas ← formulas goal
  let votes ← (subterms formulas ++ subterms #[formulas[0]!]).flatMapM fun call => do
    if call.hasLooseBVars && !call.getAppFn.isConst then return #[]
    (← bounded 500 do (← inspectedArguments call).flatMapM (blockers ·)).getDM (pure #[])
  let variables ← (← dataVariables).filterM fun x => do
    let type ← whnfR (← typeOf x)
    return votes.contains x && !type.isConstOf ``Int && (← isInductiveType type)
  return variables.insertionSort fun x y => votes.count x > votes.count y

/-- The arguments that change in the recursion of a call, or the indices of a derivation. -/
private def varyingArguments (call : Expr) : MetaM (Array Expr) := do
  if ← isDerivable call then return call.getAppArgs
  unless ← isRecursiveDefinition (headName call) do return #[]
  let info ← try getFunIndInfo? (cases := false) (unfolding := true) (headName call) catch _ => pure none
  return (call.getAppArgs.zip (info.elim #[] (·.params))).filterMap fun (argument, kind) =>
    if kind == .target then some argument else none

/-- The clauses worth trying when the induction is on `fixed`, each with its extra cost. -/
private def generalizations (goal : MVarId) (fixed : Array Expr) : AutoM (Array (String × Nat)) := do
  let formulas ← formulas goal
  let types ← fixed.mapM (typeOf ·)
  let others := (← dataVariables).filter fun x =>
    !fixed.contains x && formulas.any (mentions · x) && !types.any (mentions · x)
  let varying ← (subterms formulas).flatMapM (varyingArguments ·)
  let plain ← others.filterM fun x => return !(← typeOf x).isForall
  let clause (xs : Array Expr) : MetaM String := do
    if xs.isEmpty then return "" else return s!" generalizing {← termsText xs}"
  let clauses :=
    distinct #[← clause (plain.filter fun x => varying.any (mentions · x)), ← clause plain, "", ← clause others]
  return clauses.mapIdx fun index text => (text, min index 2)

/-- One equation for each constructor and no branches, so that its own induction is the structural one. -/
private def followsConstructors (name : Name) (type : Expr) : MetaM Bool := do
  let equations ← ((← getEqnsFor? name).getD #[]).mapM fun equation => return (← getConstInfo equation).type
  return (← inductiveOf? type).any (·.ctors.length == equations.size) && !(← equations.anyM branches)

/-- Induction along the recursion of a call whose varying arguments are distinct variables. -/
private def functional (goal : MVarId) (call : Expr) : AutoM (Array Move) := do
  let name := headName call
  unless !call.hasLooseBVars && (← isRecursiveDefinition name) && !(← typeOf call).isForall do return #[]
  let targets ← varyingArguments call
  unless !targets.isEmpty && targets.all fun x => x.isFVar && call.getAppArgs.countP (mentions · x) == 1 do return #[]
  if let #[x] := targets then if ← followsConstructors name (← typeOf x) then return #[]
  let held := (← dataVariables).filter (mentions call)
  let extra := if (← read).definitions.contains name then 0 else 1
  let text ← withOptions (·.setBool `pp.fieldNotation false) (termText call)
  return (← generalizations goal held).map fun (clause, cost) => ⟨s!"fun_induction {text}{clause}", 2 + extra + cost⟩

/-- The hypotheses that are instances of an inductive predicate with indices. -/
private def derivations : AutoM (Array Expr) := do
  (← hypotheses).filterM fun h => do isDerivable (← typeOf h)

def induction : Rule where
  least := 2
  moves goal := do
    let calls := subterms (← formulas goal)
    let mut moves ← calls.flatMapM fun call => return (← bounded 5000 (functional goal call)).getD #[]
    let inspected ← inspectedVariables goal
    for (x, rank) in (distinct (inspected ++ (← natVariables goal))).zipIdx do
      let type ← whnfR (← typeOf x)
      unless (← getConstInfoInduct (headName type)).isRec do continue
      let name ← termText x
      let base := if !inspected.contains x then min (3 + inspected.size) 4 else if rank < 2 then 2 else 3
      let clauses ← generalizations goal #[x]
      moves := moves ++ clauses.map fun (clause, cost) => ⟨s!"induction {name}{clause}", base + cost⟩
      let clause := clauses[0]!.1
      if isNatType type then moves := moves.push ⟨s!"induction {name} using Nat.strongRecOn{clause}", base + 1⟩
      for definition in ← definitionsIn calls do
        let unary := (← getConstInfo definition).type.arrow?.any fun (domain, range) =>
          domain == type && !range.isForall
        if unary && (← isRecursiveDefinition definition) && ((← getEqnsFor? definition).getD #[]).size != 2 then
          moves := moves.push ⟨s!"induction {name} using {← nameText definition}.induct{clause}", base + 1⟩
    for h in ← derivations do
      let held := (← dataVariables).filter (mentions (← typeOf h))
      for (clause, cost) in ← generalizations goal held do
        moves := moves.push ⟨s!"induction {← termText h}{clause}", 2 + cost⟩
    return moves

def caseAnalysis : Rule where
  least := 1
  moves goal := do
    let formulas ← formulas goal
    let finite ← (← dataVariables).filterM fun x => do
      let type ← whnfR (← typeOf x)
      return (← inductiveOf? type).any (!·.isRec) && !type.isConstOf ``Int && formulas.any (mentions · x)
    let variables := (distinct ((← inspectedVariables goal) ++ finite ++ (← derivations))).extract 0 4
    let mut moves ← variables.mapM fun x => return (⟨s!"cases {← termText x}", 1⟩ : Move)
    let definitions := (← read).definitions
    for call in subterms formulas do
      unless definitions.contains (headName call) && !call.hasLooseBVars do continue
      for argument in ← inspectedArguments call do
        if definitions.contains (headName argument) && argument.hasFVar && (← isInductiveType (← typeOf argument)) then
          moves := moves.push ⟨s!"cases {← freshName "h"} : {← termText argument}", 2⟩
      unless ← hasPatterns (headName call) do
        if formulas[0]!.getUsedConstants.contains (headName call) then
          moves := moves.push ⟨s!"rw [{← nameText (headName call)}]", 2⟩
    return moves

end Prove.Auto
