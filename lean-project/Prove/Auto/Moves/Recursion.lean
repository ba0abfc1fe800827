import Prove.Auto.Moves.Move

/-! How the calls of a goal recurse, and what they wait for. -/

namespace Prove.Auto
open Lean Meta

/-- It is private to another file, so that no tactic can be given its name. -/
def isHidden (name : Name) : MetaM Bool := return isPrivateName name && (← getEnv).isImportedConst name

def isListFold (e : Expr) : Bool := e.isAppOfArity ``List.foldl 5 || e.isAppOfArity ``List.foldr 5

/-- Whether a recursion of the user's or a fold stands in the terms, or behind their names. -/
def recurses (terms : Array Expr) : AutoM Bool := do
  let definitions ← definitionsIn terms
  let bodies ← definitions.mapM fun name => return (← getConstInfo name).value!
  definitions.anyM (isRecursiveDefinition ·) <||> pure ((subterms (terms ++ bodies)).any fun t => isListFold t || isBigOperator t)

/-- Whether the term stands in a branch of an `if` that can be split. -/
def isInBranch (formulas : Array Expr) (term : Expr) : Bool :=
  (subterms formulas).any fun t => t.isIte && !(t.getArg! 1).hasLooseBVars && !term.occurs (t.getArg! 1) && term.occurs t

def isInductiveType (type : Expr) : MetaM Bool := return (← inductiveOf? type).isSome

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

/-- The terms under constructors and arithmetic, which block the evaluation of a call on `e`. -/
partial def blockers (e : Expr) : MetaM (Array Expr) := do
  if !e.hasFVar || e.hasLooseBVars then return #[]
  if let some (_, a, b) := operation? e then return (← blockers a) ++ (← blockers b)
  unless ← isConstructorApp e do return #[e]
  let type ← typeOf e
  let recursive := (← inductiveOf? type).any (·.isRec)
  (← e.getAppArgs.filterM fun field => return !recursive || (← typeOf field) == type).flatMapM blockers

/-- The variables of inductive type that calls take apart, the most often first. -/
def inspectedVariables (goal : MVarId) : AutoM (Array Expr) := do
  let formulas ← formulas goal
  let votes ← (subterms formulas ++ subterms #[formulas[0]!]).flatMapM fun call => do
    if call.hasLooseBVars && !call.getAppFn.isConst then return #[]
    let blocking := (← bounded 500 do (← inspectedArguments call).flatMapM (blockers ·)).getD #[]
    -- A call that waits for nothing else is sure to unfold, and the library has lemmas for its own functions.
    let isOwn ← pure (isListFold call) <||> isRecursiveCall call
    let weight := (if (distinct blocking).size == 1 then 3 else 1) * if isOwn then 2 else 1
    return blocking.flatMap (.replicate weight)
  let variables ← (← dataVariables).filterM fun x => do
    let type ← whnfR (← typeOf x)
    return votes.contains x && !type.isConstOf ``Int && !type.isConstOf ``String && (← isInductiveType type)
  return variables.insertionSort fun x y => votes.count x > votes.count y

/-- The positions of the arguments that change in the recursion of a call. -/
def varyingPositions (call : Expr) : MetaM (Array Nat) := do
  unless ← isRecursiveDefinition (headName call) do return #[]
  let info ← try getFunIndInfo? (cases := false) (unfolding := true) (headName call) catch _ => pure none
  return (Array.range call.getAppNumArgs).filter fun index => info.any (·.params[index]? == some .target)

/-- Those arguments, or the indices of a derivation. -/
def varyingArguments (call : Expr) : MetaM (Array Expr) := do
  if ← isDerivable call then return call.getAppArgs else return (← varyingPositions call).map call.getArg!

/-- Induction along the recursion of a call. The tactic takes no field notation. -/
def functionalInduction (call : Expr) : MetaM String :=
  return s!"fun_induction {← withOptions (·.setBool `pp.fieldNotation false) (termText call)}"

/-- The hypotheses that are instances of an inductive predicate with indices. -/
def derivations : AutoM (Array Expr) := do
  (← hypotheses).filterM fun h => do isDerivable (← typeOf h)

/-- The indices of a derivation that are not variables, and the tactics that give each a name and an equation. -/
def namingIndices (h : Expr) : MetaM (Array Expr × String) := do
  let p ← typeOf h
  let compound := (p.getAppArgs.extract (← getConstInfoInduct (headName p)).numParams).filter (!·.isFVar)
  let names ← freshNames (.replicate compound.size "index")
  let lines ← (compound.zip names).mapM fun (index, name) => return s!"generalize {name}_eq : {← typedText index} = {name} at {← termText h}\n"
  return (compound, joined "" lines)

end Prove.Auto
