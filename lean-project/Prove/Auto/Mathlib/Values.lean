import Prove.Auto.Mathlib.Approximation
import Prove.Auto.Mathlib.Roots
import Prove.Auto.Algebra.ClosedForm

/-! Terms that Lean cannot compute, such as `sInf s`. Tests find the value, and what is left to prove is finite. -/

namespace Prove.Auto
open Lean Meta

/-- Those with small denominators, the simplest first. -/
private def plainRationals : Array Rat :=
  (Array.range' 1 6).flatMap fun q => ((Array.range 61).filter (Nat.gcd · q == 1)).flatMap fun (p : Nat) => #[mkRat p q, mkRat (-p) q]

/-- The test values of a type. A field has more, among them the rational roots of the equations that the predicate states. -/
private def candidates (type : Expr) (predicate : Expr → MetaM Expr) : AutoM (Array Expr) := do
  if let some (a, b) := type.app2? ``Prod then
    let (xs, ys) := ((← samplesOf a).extract 0 45, (← samplesOf b).extract 0 45)
    return ← xs.flatMapM fun x => ys.mapM fun y => mkAppM ``Prod.mk #[x, y]
  unless isField type do return ← samplesOf type
  let roots ← withLocalDeclD `x type fun x => do
    return (subterms #[← whnf (← predicate x)]).flatMap fun t => (t.eq?.toArray.filter (·.1 == type)).flatMap fun (_, a, b) =>
      let (gap, unknowns) := (Fraction.difference a.headBeta b).run #[x]
      if unknowns.size == 1 then (rationalRoots (.of gap.numerator) 0).1 else (#[] : Array Rat)
  (distinct (roots ++ plainRationals)).mapM (rationalTerm type ·)

/-- The first values of a type of numbers that pass the tests of a predicate. None if the tests cannot tell. -/
private def members (type : Expr) (predicate : Expr → MetaM Expr) (wanted : Nat) : AutoM (Option (Array Expr)) := do
  let mut found := #[]
  for value in ← candidates type predicate do
    let truth ← likelyTruth (← predicate value)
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
  | _ => failure

def closedValues : Rule where
  name := `closedValues
  moves goal := do
    let closed := (subterms #[← targetOf goal]).filter fun t =>
      !t.hasLooseBVars && !t.hasFVar && [`InfSet.sInf, `SupSet.sSup].any t.isAppOf
    if closed.isEmpty then return #[]
    prepareReduction
    return (← (evaluation closed[0]!).run).toArray.map (.plain · 0)

/-- Gives its value to a variable that is the least element of a closed set. -/
def leastElements : Rule := .normalization `leastElements fun _ => do
  (← hypotheses).filterMapM fun given => OptionT.run do
    let (`IsLeast, #[type, _, set, x]) := (← typeOf given).getAppFnArgs | failure
    guard (isNatType type && x.isFVar && !set.hasFVar)
    prepareReduction
    let some least := (← OptionT.mk (members type (holdsAt set) 1))[0]? | failure
    let (h, name) := (← freshName "h", ← termText given)
    return s!"have {h} : {← termText x} = {← termText least} := {name}.unique ?_\nsubst {h}\nall_goals clear {name}"

private def reduceProjections (p : Expr) : MetaM Expr := Core.transform p (post := fun t =>
  if [``Prod.fst, ``Prod.snd].any (t.isAppOfArity · 3) && t.appArg!.isAppOfArity ``Prod.mk 4
  then return .done (t.appArg!.getArg! (if t.isAppOf ``Prod.fst then 2 else 3)) else return .done t)

def literal (elements : Array Expr) : MetaM String :=
  if elements.isEmpty then pure "∅" else return s!"\{{joined ", " (← elements.mapM (termText ·))}}"

/-- Writes out a finite set that is given by a property of its elements. -/
def finiteSets : Rule where
  name := `finiteSets
  moves goal := do
    prepareReduction
    let listed (type : Expr) (predicate : Expr → MetaM Expr) : OptionT AutoM String := do
      guard (isNumberType type || isField type || (type.app2? ``Prod).any fun (a, b) => isNumberType a && isNumberType b)
      let elements ← OptionT.mk (members type predicate 150)
      guard (elements.size < 150)
      literal elements
    let (h, x, y) := (← freshName "h", ← freshName "x", ← freshName "y")
    let described ← (← descriptions).filterMapM fun ⟨given, set, type, predicate⟩ => OptionT.run do
      let name ← termText given
      let element := if type.isAppOf ``Prod then s!"({x}, {y})" else toString x
      let proof := s!"Finset.ext fun {element} => ({name} {element}).trans ⟨?_, ?_⟩"
      return s!"have {h} : {← termText set} = {← listed type (reduceProjections <| predicate.beta #[·])} := {proof}\nall_goals clear {name}"
    let counted ← (subterms #[← targetOf goal]).filterMapM fun t => OptionT.run do
      guard (!t.hasLooseBVars && t.isAppOfArity `Set.ncard 2)
      let (type, set) := (t.getArg! 0, t.getArg! 1)
      guard (!set.hasFVar && !set.isAppOf `SetLike.coe)
      let finset := s!"({← listed type (holdsAt set)} : Finset {← termText type})"
      return s!"have {h} : {← typedText set} = ↑{finset} := Set.ext fun {x} => ⟨?_, ?_⟩\nsimp only [{h}, Set.ncard_coe_finset]"
    return (described ++ counted).map (.plain · 0)

/-- Witnesses in a field that the usual tests do not come to or cannot judge, such as the place of a minimum. -/
def rationalWitnesses : Rule where
  name := `rationalWitnesses
  moves goal := do
    let target ← targetOf goal
    existsTelescope target fun xs conditions => do
      unless 0 < xs.size && xs.size ≤ 3 && !target.hasFVar && (← xs.allM fun x => isField <$> typeOf x) do return #[]
      let claim := mkAndN conditions.toList
      let choices ← xs.mapM fun x => do
        if xs.size == 1 then candidates (← typeOf x) (pure <| claim.replaceFVar x ·)
        else #[0, 1, 2, -1, 3, 1 / 2].mapM (rationalTerm (← typeOf x) ·)
      let points := choices.foldl (fun points values => points.flatMap fun point => values.map point.push) #[(#[] : Array Expr)]
      let passes (point : Array Expr) : AutoM Bool := not <$> expired <&&> (· > 0) <$> likelyTruth (claim.replaceFVars xs point)
      (← forMs 400 (points.findM? passes)).toArray.mapM fun point =>
        return .plain s!"refine ⟨{joined ", " (← point.mapM (termText ·))}, ?_⟩" 0

/-- The set of the two irrational roots of a quadratic is a pair, whose sum and product are known. -/
def quadraticRoots : Rule where
  name := `quadraticRoots
  moves _ := do
    (← descriptions).filterMapM fun ⟨given, set, _, predicate⟩ => OptionT.run do
      let some (.const `Real _, lhs, rhs) := predicate.bindingBody!.eq? | failure
      let (gap, unknowns) := (Fraction.difference lhs rhs).run #[.bvar 0]
      guard (unknowns.size == 1 && gap.numerator.degree == 2)
      let (sum, product) := (-gap.coefficient [0] / gap.coefficient [0, 0], gap.coefficient [] / gap.coefficient [0, 0])
      let d := sum * sum / 4 - product
      guard (d > 0 && (rationalRoots (.of gap.numerator) 0).1.isEmpty)
      let (a, b, h, name) := (← freshName "a", ← freshName "b", ← freshName "different", ← termText given)
      return .plain s!"obtain ⟨{a}, {b}, {h}, _, _⟩ : ∃ a b : ℝ, a ≠ b ∧ a + b = {sum} ∧ a * b = {product} := by
  have := Real.sq_sqrt (show 0 ≤ ({d} : ℝ) by norm_num)
  exact ⟨{sum / 2} + Real.sqrt ({d}), {sum / 2} - Real.sqrt ({d}), by grind, by grind, by grind⟩
obtain rfl : {← termText set} = \{{a}, {b}} := by
  ext x
  have : (x - {a}) * (x - {b}) = 0 ↔ x = {a} ∨ x = {b} := by simp only [_root_.mul_eq_zero, _root_.sub_eq_zero]
  simp only [{name}, Finset.mem_insert, Finset.mem_singleton, ← this]
  constructor <;> intro <;> grind
clear {name}
simp only [Finset.sum_pair {h}, Finset.prod_pair {h}, Finset.card_pair {h}]" 0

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
