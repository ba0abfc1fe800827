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

/-- Puts the body of each such instance in the place of its symbol. -/
def notations : Rule := .normalization `notations fun goal => do
  let formulas ← formulas goal
  let own ← (distinct (formulas.flatMap (·.getUsedConstants))).filterM (isOwnInstance ·)
  if own.isEmpty then return #[]
  let uses ← (subterms formulas).filterMapM fun t => return (← operationIn own t).map fun operation => (operation, t.getAppNumArgs - operation.getAppNumArgs)
  -- A relation goes first, since it may not fit what its operands unfold to.
  let relations ← uses.filterM fun (operation, _) => return (← inferType operation).getForallBody.isProp
  let laws ← (distinct (if relations.isEmpty then uses else relations)).mapM fun (operation, arity) => do
    forallBoundedTelescope (← inferType operation) arity fun xs _ => do
      let law ← mkForallFVars xs (← mkEq (mkAppN operation xs) (← meaningOf own (mkAppN operation xs)))
      return law.updateForallBinderInfos (List.replicate arity (some .default))
  let some location ← locationOf goal (·.getUsedConstants.any own.contains) | return #[]
  -- The second way of printing is harder to read, but keeps the types that a `match` depends on.
  #[[(`pp.numericTypes, true)], [(`pp.analyze, true), (`pp.match, false)]].mapM fun flags => do
    let printing (options : Options) := flags.foldl (fun options (flag, on) => options.setBool flag on) (options.setBool `pp.funBinderTypes true)
    let equations ← laws.mapM fun law => return s!"show {← withOptions printing (termText law)} by intros; rfl"
    return s!"simp only{bracketed equations}{location}"

end Prove.Auto
