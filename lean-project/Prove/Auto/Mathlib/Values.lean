import Prove.Auto.Mathlib.Shape

/-! Terms that Lean cannot compute, such as `sInf s`. Tests find the value, and what is left to prove is finite. -/

namespace Prove.Auto
open Lean Meta

/-- The first values of a type of numbers that pass the tests of a predicate. None if the tests cannot tell. -/
private def members (type : Expr) (predicate : Expr → MetaM Expr) (wanted : Nat) : AutoM (Option (Array Expr)) := do
  let mut found := #[]
  for value in ← samplesOf type do
    let truth ← truthOf (← predicate value)
    if truth == 0 || (← expired) then return none
    if truth > 0 then found := found.push value
    if found.size ≥ wanted then break
  return found

private def holdsAt (set value : Expr) : MetaM Expr := mkAppM ``Membership.mem #[set, value]

/-- Rewrites a closed term with its value. -/
private def evaluation (t : Expr) : OptionT AutoM String := do
  match t.getAppFnArgs with
  | (`InfSet.sInf, #[type, _, set]) =>
    guard (isNatType type)
    let some least := (← OptionT.mk (members type (holdsAt set) 1))[0]?
      | return "rw [Nat.sInf_eq_zero.2 (.inr (Set.eq_empty_of_forall_notMem ?_))]"
    return s!"rw [IsLeast.csInf_eq (?_ : IsLeast _ {← typedText least})]"
  | (`SupSet.sSup, #[type, _, set]) =>
    guard (isNatType type)
    let small (value : Expr) := if value.nat?.any (· ≤ 100) then holdsAt set value else pure (mkConst ``False)
    let some greatest := (← OptionT.mk (members type small 100)).back? | failure
    return s!"rw [IsGreatest.csSup_eq (?_ : IsGreatest _ {← typedText greatest})]"
  | (`Nat.nth, #[predicate, index]) =>
    let count := (← OptionT.mk (evaluate (number index))).toNat
    let some value := (← OptionT.mk (members (mkConst ``Nat) (pure <| predicate.app ·) (count + 1)))[count]? | failure
    let (p, k, v) := (← typedText predicate, ← argumentText index, ← termText value)
    let counted := s!"congrArg (Nat.nth {p}) (by decide +kernel : {k} = Nat.count {p} {v})"
    return s!"rw [show Nat.nth {p} {k} = {v} from ({counted}).trans (Nat.nth_count (by decide +kernel))]"
  | _ => failure

def closedValues : Rule where
  name := `closedValues
  moves goal := do
    let closed := (subterms #[← targetOf goal]).filter fun t =>
      !t.hasLooseBVars && !t.hasFVar && [`InfSet.sInf, `SupSet.sSup, `Nat.nth].any t.isAppOf
    if closed.isEmpty then return #[]
    prepareReduction
    let (indexed, extreme) := closed.partition (·.isAppOf `Nat.nth)
    let lines ← (if indexed.isEmpty then extreme.extract 0 1 else indexed).filterMapM (evaluation · |>.run)
    return if lines.isEmpty then #[] else #[.plain (joined "\n" lines) 0]

private def literal (elements : Array Expr) : MetaM String :=
  if elements.isEmpty then pure "∅" else return s!"\{{joined ", " (← elements.mapM (termText ·))}}"

/-- Writes out a finite set that is given by a property of its elements. -/
def finiteSets : Rule where
  name := `finiteSets
  moves goal := do
    prepareReduction
    let listed (type : Expr) (predicate : Expr → MetaM Expr) : OptionT AutoM String := do
      guard (isNumberType type || isField type)
      let elements ← OptionT.mk (members type predicate 150)
      guard (elements.size < 150)
      literal elements
    let (h, x) := (← freshName "h", ← freshName "x")
    let described ← (← hypotheses).filterMapM fun given => OptionT.run do
      let .forallE _ type (mkApp2 (.const ``Iff _) (mkApp5 (.const ``Membership.mem _) _ container _ set (.bvar 0)) p) _ :=
        ← typeOf given | failure
      guard (container.isAppOf `Finset && set.isFVar && !p.hasFVar)
      let name ← termText given
      let proof := s!"Finset.ext fun {x} => ({name} {x}).trans ⟨?_, ?_⟩"
      return s!"have {h} : {← termText set} = {← listed type (pure <| p.instantiate1 ·)} := {proof}\nall_goals clear {name}"
    let counted ← (subterms #[← targetOf goal]).filterMapM fun t => OptionT.run do
      guard (!t.hasLooseBVars && (t.isAppOfArity `Set.ncard 2 || t.isAppOfArity `Set.toFinset 3))
      let (type, set) := (t.getArg! 0, t.getArg! 1)
      guard (!set.hasFVar && !set.isAppOf `SetLike.coe)
      let finset := s!"({← listed type (holdsAt set)} : Finset {← termText type})"
      let law := if t.isAppOf `Set.ncard then "Set.ncard_coe_finset" else "Finset.toFinset_coe"
      return s!"have {h} : {← typedText set} = ↑{finset} := Set.ext fun {x} => ⟨?_, ?_⟩\nsimp only [{h}, {law}]"
    return (described ++ counted).map (.plain · 0)

/-- The same term in `ℚ`, if it is made of numerals, casts, sums, products and field operations. -/
private partial def toRational (e : Expr) : OptionT MetaM Expr := do
  let rationals := mkConst `Rat
  unless (← typeOf e).isConstOf `Real do return e
  if let some n := e.int? then return ← rationalTerm rationals n
  if let some inner := anyCast? e then
    return ← if e.isAppOf `Rat.cast then pure inner else mkAppOptM (headName e) #[rationals, none, inner]
  if isBigOperator e then
    let term ← withLocalDeclD `k (e.getArg! 0) fun k => do mkLambdaFVars #[k] (← toRational (e.appArg!.beta #[k]))
    return ← mkAppM (headName e) #[e.getArg! 3, term]
  if e.isAppOfArity ``Neg.neg 3 || e.isAppOfArity ``Inv.inv 3 then return ← mkAppM (headName e) #[← toRational e.appArg!]
  let some (operator, a, b) := anyOperation? e | failure
  guard (operator != .mod && (operator != .pow || isNumberType (← typeOf b)))
  mkAppM (headName e) #[← toRational a, ← toRational b]

/-- States the value of a closed real sum or product. The kernel computes it in `ℚ`. -/
def rationalValues : Rule where
  name := `rationalValues
  moves goal := do
    let sums := (← closedSubterms goal).filter fun t => isBigOperator t && !t.hasFVar && (t.getArg! 1).isConstOf `Real
    let stated := ((← formulas goal).extract 1).filterMap (·.eq?.map (·.2.1))
    ((sums.filter (!stated.contains ·)).extract 0 2).filterMapM fun t => do
      let some sum ← (toRational t).run | return none
      let some value ← bounded 10000 (withTheReader Core.Context ({ · with maxRecDepth := 20000 }) (rational t))
        | return none
      let h ← freshName "h"
      let claim := s!"{← withOptions (·.setBool `pp.numericTypes true) (typedText sum)} = {value}"
      return some (.plain s!"have {h} : {claim} := by decide +kernel\nrify at {h}" 0)

end Prove.Auto
