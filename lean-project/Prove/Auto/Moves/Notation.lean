import Prove.Auto.Moves.Folding

/-! What `+`, `≤`, `∈` and the like mean for the user's own types. -/

namespace Prove.Auto
open Lean Meta

/-- Their instances are mostly derived, and tactics know them by their laws. -/
private def derivable : List Name := [``BEq, ``Decidable, ``DecidableEq, ``Hashable, ``Inhabited, ``Ord, ``Repr, ``SizeOf]

private def isOwnInstance (name : Name) : MetaM Bool :=
  not <$> isOfLibrary name <&&> isInstance name <&&> do
    return !derivable.contains (headName (← getConstInfo name).type.getForallBody)

/-- An operation of a class, up to its instance, if that rests on one of these. -/
private def operationIn (own : Array Name) (t : Expr) : MetaM (Option Expr) := do
  let some { fromClass := true, numParams, .. } ← getProjectionFnInfo? (headName t) | return none
  let some given := t.getAppArgs[numParams]? | return none
  let operation := t.getAppPrefix (numParams + 1)
  if !given.getUsedConstants.any own.contains || operation.hasLooseBVars then return none
  return if (← isClass? (← inferType operation)).isSome then none else operation

private partial def meaningOf (own : Array Name) (t : Expr) : MetaM Expr := do
  if (← operationIn own t).isNone then return t
  (← unfoldProjInst? t).elim (pure t) (meaningOf own ·.headBeta)

/-- The equation that gives an operation its meaning, for as many arguments as the term `t` has. -/
private def lawOf (own : Array Name) (t : Expr) : MetaM (Option Expr) := do
  (← operationIn own t).mapM fun operation => do
    let arity := t.getAppNumArgs - operation.getAppNumArgs
    forallBoundedTelescope (← inferType operation) arity fun xs _ => do
      let call := mkAppN operation xs
      let law ← mkForallFVars xs (← mkEq call (← meaningOf own call))
      return law.updateForallBinderInfos (List.replicate arity (some .default))

/-- The second way is harder to read, but keeps the types that a `match` depends on. -/
private def printings : Array (Options → Options) :=
  #[(·.setBool `pp.numericTypes true), (·.setBool `pp.analyze true |>.setBool `pp.match false)]

/-- Puts the body of each such instance in the place of its symbol. -/
def notations : Rule := .normalization `notations fun goal => withOptions (·.setBool `pp.funBinderTypes true) do
  let formulas ← formulas goal
  let own ← (distinct (formulas.flatMap (·.getUsedConstants))).filterM (isOwnInstance ·)
  if own.isEmpty then return #[]
  let all := distinct (← (subterms formulas).filterMapM (lawOf own ·))
  -- A relation goes first, since it may not fit what its operands unfold to.
  let relations := all.filter (·.getForallBody.eq?.any (·.1.isProp))
  let laws := if relations.isEmpty then all else relations
  let some location ← locationOf goal (·.getUsedConstants.any own.contains) | return #[]
  if laws.isEmpty then return #[]
  printings.mapM fun printing => do
    let equations ← laws.mapM fun law => return s!"show {← withOptions printing (termText law)} by intros; rfl"
    return s!"simp only{bracketed equations}{location}"

end Prove.Auto
