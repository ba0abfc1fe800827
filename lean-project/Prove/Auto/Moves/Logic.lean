import Prove.Auto.Moves.Normalization

/-! Moves on the logical form of a goal. -/

namespace Prove.Auto
open Lean Meta

def connectives : Rule where
  name := `connectives
  moves goal := do
    let target ← targetOf goal
    let mut moves := #[]
    if (comparison? target).any (·.1 == .ne) then moves := moves.push (.plain s!"intro {← freshName "h"}" 0)
    if target.isAppOf ``Iff then moves := moves.push (.plain "constructor" 1)
    if target.isAppOf ``And then moves := moves.push (.plain "and_intros" 0)
    if let some (type, _, _) := target.eq? then
      if (← whnf type).isForall then moves := moves.push (.plain s!"funext {← freshName "x"}" 0)
      else if type.isProp then moves := moves.push (.plain "apply propext" 1)
    if let some (a, b) := target.app2? ``Or then
      for (side, text) in [(a, "left"), (b, "right")] do
        if ← passesTests (← mkForallFVars (← locals) side) 20 then moves := moves.push (.plain text 1)
    if let some h ← (← hypotheses).findM? fun h => return (← typeOf h).isAppOf ``Or then
      let name ← termText h
      -- As from a membership in `x :: rest`.
      let givesValue := (← typeOf h).getAppArgs.any (·.eq?.any fun (type, x, _) => x.isFVar && !isNumberType type)
      moves := moves.push (.plain s!"rcases {name} with {name} | {name}" (!givesValue).toNat)
    let isPartOfVariable (p : Expr) := [``List.IsPrefix, ``List.IsSuffix].any (p.isAppOfArity · 3) && p.appArg!.isFVar
    if let some h ← (← hypotheses).findM? (isPartOfVariable <$> typeOf ·) then
      moves := moves.push (.plain s!"obtain ⟨{← freshName "rest"}, rfl⟩ := {← termText h}" 0)
    if let some (_, premise) := (← guarded)[0]? then
      moves := moves.push (.plain s!"by_cases {← freshName "h"} : {← termText premise}" 1)
    let opening (p : Expr) (text : String) : MetaM Move := return .plain text (← isOfLibrary (headName p)).toNat
    if ← isRecordOfClaims (headName target) then moves := moves.push (← opening target "constructor")
    if let some h ← (← hypotheses).findM? fun h => do isRecordOfClaims (headName (← typeOf h)) then
      moves := moves.push (← opening (← typeOf h) s!"cases {← termText h}")
    if ← isDerivable target then
      let constructors := (← getConstInfoInduct (headName target)).ctors.toArray
      let cost := if ← target.getAppArgs.anyM (isConstructorApp ·) then 0 else 1
      moves := moves ++ (← constructors.mapM fun name => return .plain s!"apply {← nameText name}" cost)
    return moves

/-- Splits an `if` or a `match`. -/
def branching : Rule where
  name := `branching
  moves goal := do
    let splits (p : Expr) : MetaM Bool := (subterms #[p]).anyM fun t => do
      if [``ite, ``dite].any t.isAppOf && t.getAppNumArgs ≥ 5 then return !(t.getArg! 1).hasLooseBVars
      return (← matchMatcherApp? t).any (·.discrs.all (!·.hasLooseBVars))
    if ← splits (← targetOf goal) then return #[.rewriting "split" 0]
    let some h ← (← hypotheses).findM? fun h => do splits (← typeOf h) | return #[]
    return #[.rewriting s!"split at {← termText h}" 0]

/-- Applies the hypothesis `h : statement` to values. Premises that `decide` cannot prove become goals. -/
def specialize (h : String) (statement : Expr) (values : Array Expr) : AutoM String := do
  let arguments ← values.mapM fun value => do
    if ← isProof value then
      return if ← proves "decide" value.appArg! then "(by decide)" else "?_"
    if (← isClass? (← inferType value)).isSome then return "inferInstance"
    argumentText value
  let explicit ← forallTelescope statement fun xs _ => xs.allM fun x => return (← x.fvarId!.getBinderInfo).isExplicit
  return s!"specialize {if explicit then "" else "@"}{h} {joined " " arguments}"

/-- On the way to `False`, applies a closed hypothesis to values that make it false. -/
def specialization : Rule where
  name := `specialization
  guide := .tests
  moves goal := do
    unless (← targetOf goal).isConstOf ``False do return #[]
    (← hypotheses).flatMapM fun h => do
      let type ← typeOf h
      if !type.isForall || type.hasFVar then return #[]
      let some (values, _) := (← counterexamples type 3000).found[0]? | return #[]
      return #[.plain (← specialize (← termText h) type values) 0]

end Prove.Auto
