import Prove.Auto.Mathlib.Roots

/-! Terms that Lean cannot compute, such as `sInf s`. Tests find the value, and what is left to prove is finite. -/

namespace Prove.Auto
open Lean Meta

/-- The test values of a type, and in a field the rational roots of the equations that the predicate states. -/
private def candidates (type : Expr) (predicate : Expr → MetaM Expr) : AutoM (Array Expr) := do
  unless isField type do return ← samplesOf type
  let roots ← withLocalDeclD `x type fun x => do
    return (subterms #[← whnf (← predicate x)]).flatMap fun t => (t.eq?.toArray.filter (·.1 == type)).flatMap fun (_, a, b) =>
      let (gap, unknowns) := (Fraction.difference a.headBeta b).run #[x]
      if unknowns.size == 1 then (rationalRoots (.of gap.numerator) 0).1 else (#[] : Array Rat)
  return distinct ((← samplesOf type) ++ (← roots.mapM (rationalTerm type ·)))

/-- The first values of a type of numbers that pass the tests of a predicate. None if the tests cannot tell. -/
private def members (type : Expr) (predicate : Expr → MetaM Expr) (wanted : Nat) : AutoM (Option (Array Expr)) := do
  let mut found := #[]
  for value in ← candidates type predicate do
    let truth ← truthOf (← predicate value)
    if truth == 0 || (← expired) then return none
    if truth > 0 then found := found.push value
    if found.size ≥ wanted then break
  return found

def holdsAt (set value : Expr) : MetaM Expr := mkAppM ``Membership.mem #[set, value]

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

/-- Gives its value to a variable that is the least element of a closed set. -/
def leastElements : Rule := .normalization `leastElements fun _ => do
  (← hypotheses).filterMapM fun given => OptionT.run do
    let (`IsLeast, #[type, _, set, x]) := (← typeOf given).getAppFnArgs | failure
    guard (isNatType type && x.isFVar && !set.hasFVar)
    prepareReduction
    let some least := (← OptionT.mk (members type (holdsAt set) 1))[0]? | failure
    let (h, name) := (← freshName "h", ← termText given)
    return s!"have {h} : {← termText x} = {← termText least} := {name}.unique ?_\nsubst {h}\nall_goals clear {name}"

/-- Replaces a finite set of naturals by a filter of the range or the divisors that its description confines it to. -/
def boundedSets : Rule where
  name := `boundedSets
  moves _ := do
    (← hypotheses).filterMapM fun given => do forallBoundedTelescope (← typeOf given) (some 1) fun xs body => OptionT.run do
      let (#[x], some (mkApp5 (.const ``Membership.mem _) _ container _ set element, p)) := (xs, body.iff?) | failure
      guard (container.isAppOf `Finset && set.isFVar && element == x && isNatType (← typeOf x) && onlyVariable x p)
      let some (relation, _, bound) := ((conjuncts p).filterMap comparison?).find? fun (relation, a, b) =>
        a == x && !b.hasFVar && relation != .eq && relation != .ne | failure
      let bound ← argumentText bound
      let range := match relation with
        | .dvd => s!"Nat.divisors {bound}" | .lt => s!"Finset.range {bound}" | _ => s!"Finset.range ({bound} + 1)"
      let (n, h) := (← termText x, ← termText given)
      return .plain s!"obtain rfl : {← termText set} = ({range}).filter fun {n} => {← exactText p} := by
  ext {n}
  rw [{h}, Finset.mem_filter, iff_and_self]
  simp +contextual [Nat.lt_succ_iff, Nat.factorial_ne_zero]
clear {h}" 0

def literal (elements : Array Expr) : MetaM String :=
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
