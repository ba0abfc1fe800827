import Prove.Auto.Mathlib.Casts
import Prove.Auto.Algebra.Certificate

/-!
Polynomial inequalities over `ℚ` and `ℝ`. A sum of squares times products of the hypotheses contradicts the negated goal,
and `linarith` gets its terms as hints.
-/

namespace Prove.Auto
open Lean Meta Polynomial

private structure Constraint extends Weight where
  proof : String
  deriving Inhabited

private def Constraint.weak (fact : Constraint) : String := if fact.positive then s!"({fact.proof}).le" else s!"({fact.proof})"

private def Constraint.times (a b : Constraint) : Constraint :=
  let positive := a.positive && b.positive
  { value := a.value * b.value, positive
    proof := if positive then s!"mul_pos ({a.proof}) ({b.proof})" else s!"mul_nonneg {a.weak} {b.weak}" }

/-- Writes `x ^ (n + 1)` as `x ^ n * x ^ 1`. -/
private def splitPowers (e : Expr) : MetaM Expr := Core.transform e (post := fun t => do
  let some (.pow, _, exponent) := operationOn? isOrderedField t | return .done t
  let some (.add, i, j) := operationOn? isNatType exponent | return .done t
  if t.hasLooseBVars then return .done t else return .visit (← mkMul (t.appFn!.app i) (t.appFn!.app j)))

/-- What the hypothesis `h : p` says of the polynomial `gap`, the difference of its sides. None for an equation. -/
private def constraintOf (h : String) (p : Expr) (relation : Relation) (gap : Polynomial) : Option Constraint :=
  let turned (law : String) := if p.isAppOf ``Not then s!"({law}.1 {h})" else h
  match relation with
  | .le => some ⟨⟨gap, false⟩, s!"sub_nonneg.2 {turned "not_lt"}"⟩
  | .lt => some ⟨⟨gap, true⟩, s!"sub_pos.2 {turned "not_le"}"⟩
  | .ne => some ⟨⟨gap * gap, true⟩, s!"mul_self_pos.2 (sub_ne_zero.2 {h})"⟩
  | _ => none

/-- The sign that an unknown such as a cast or a power plainly has. -/
private def signOf (unknown : Expr) (index : Nat) : AutoM (Option Constraint) := do
  if unknown.isFVar || isUnknownCall unknown then return none
  [true, false].findSomeM? fun positive => do
    unless ← proves "positivity" (← (if positive then mkLT else mkLE) (← zeroOf unknown) unknown) do return none
    return some ⟨⟨monomial [index], positive⟩, s!"show 0 {if positive then "<" else "≤"} {← exactText unknown} by positivity"⟩

/-- The products of up to four constraints. One that is repeated is a square, and adds nothing unless it is positive. -/
private def productsOf (known : Array Constraint) (degree : Nat) : Array Constraint :=
  let extended (products : Array (Constraint × Nat)) := products.flatMap fun (product, last) =>
    (known.zipIdx.extract 0 (last + known[last]!.positive.toNat)).filterMap fun (factor, index) =>
      if product.value.degree + factor.value.degree ≤ degree then some (product.times factor, index) else none
  let singles := known.zipIdx.filter (·.1.value.degree ≤ degree)
  (((Array.range 4).flatMap (·.repeat extended singles)).map (·.1)).extract 0 120

/-- Tactics that derive `False` from the premises, each a name and a comparison in `type`. -/
private def refutation (type : Expr) (premises : Array (String × Expr)) (extraDegree : Nat) : OptionT AutoM String := do
  let premises := premises.filter fun (_, p) => (comparisonOn? (· == type) p).isSome
  let claims : Array Expr ← withSharedUnknowns (← premises.mapM fun (_, p) => do splitPowers p)
  let comparisons : Array (String × Expr × Relation × Expr × Expr) :=
    (premises.zip claims).filterMap fun ((h, p), claim) => (comparisonOn? (· == type) claim).map (h, p, ·)
  let reading : StateM (Array Expr) (Array (String × Expr × Relation × Polynomial)) :=
    comparisons.mapM fun (h, p, relation, a, b) => return (h, p, relation, (← Fraction.difference b a).numerator)
  let (gaps, unknowns) := reading.run #[]
  guard (gaps.any (·.2.2.2.degree ≥ 2) && unknowns.size ≤ 9)
  let ideal := Ideal.of (gaps.filterMap fun (_, _, relation, gap) => if relation == .eq then some gap else none)
  let stated := gaps.filterMap fun (h, p, relation, gap) => constraintOf h p relation gap
  let signs ← unknowns.zipIdx.filterMapM fun (unknown, index) => do
    if stated.any (·.value == monomial [index]) then return none else signOf unknown index
  -- No natural number lies strictly between 0 and 1.
  let steps ← unknowns.zipIdx.filterMapM fun (unknown, i) => do
    unless unknown.isAppOf `Nat.cast && gaps.any (·.2.2.2.terms.any (·.1.count i > 1)) do return none
    let (n, cast) := (← argumentText unknown.appArg!, ← exactText unknown)
    let proof := s!"sub_nonneg.2 (show {cast} ≤ {cast} * {cast} from mod_cast Nat.le_mul_self {n})"
    return some (⟨⟨monomial [i, i] - monomial [i], false⟩, proof⟩ : Constraint)
  let reducedDegree (p : Polynomial) := (ideal.reduce (.of p)).leading.length
  let degree := gaps.foldl (init := 2) fun most (_, _, relation, gap) => if relation == .ne then most else max most (reducedDegree gap)
  let statedDegree := gaps.foldl (max · ·.2.2.2.degree) degree
  let degree := if extraDegree > 1 then statedDegree else degree
  let one : Constraint := ⟨⟨constant 1, true⟩, s!"one_pos (α := {← termText type})"⟩
  let products := #[one] ++ productsOf (stated ++ signs ++ steps) (statedDegree + extraDegree)
  -- Under the equations, a product may be an earlier one again.
  let forms := products.map fun { value, positive, .. } =>
    let form := (ideal.reduce (.of value)).toFraction.numerator
    (form.divided form.content, positive)
  let weights := (products.zipIdx.filter fun (_, i) => forms.idxOf forms[i]! == i).map (·.1)
  let (summands, sum) ← OptionT.mk (sumOfSquares ideal (weights.map (·.toWeight)) unknowns.size (degree + extraDegree))
  let names ← unknowns.mapM (exactText ·)
  let hints := summands.filterMap fun { weight, root } =>
    let square := s!"sq_nonneg {root.factorText names}"
    if root.degree == 0 then (if weight == 0 then none else some weights[weight]!.proof)
    else some (if weight == 0 then square else s!"mul_nonneg {weights[weight]!.weak} ({square})")
  let isSplit ← premises.anyM fun (_, p) => do return (← splitPowers p) != p
  let opening := if isSplit then "simp only [pow_add] at *\n" else ""
  if sum.terms.isEmpty then return s!"{opening}linarith only{bracketed hints}"
  return s!"{opening}have : {sum.text names} = 0 := by grind\nlinarith only{bracketed (hints.push "this")}"

private def certificate (extraDegree : Nat) (goal : MVarId) : OptionT AutoM String := do
  let formulas ← formulas goal
  let target := formulas[0]!
  let some (_, side, _) := formulas.findSome? (comparisonOn? isOrderedField) | failure
  let type ← typeOf side
  let premises ← (← hypotheses).mapM fun h => return (← termText h, ← typeOf h)
  let h := toString (← freshName "h")
  let unknownsOf (p : Expr) : Array Expr := ((anyComparison? p).map fun (_, a, b) => ((Fraction.difference a b).run #[]).2).getD #[]
  -- Hypotheses that bring in other unknowns make the certificate harder to find, and are often needless.
  let near := premises.filter fun (_, p) => (unknownsOf p).all (unknownsOf target).contains
  let refuting (contrary : Expr) : OptionT AutoM String :=
    let among (premises : Array (String × Expr)) := refutation type (premises.push (h, contrary)) extraDegree
    if near.size < premises.size && !target.isEq then among near <|> among premises else among premises
  match comparisonOn? isOrderedField target with
  | some (.eq, a, b) =>
    let cases ← #[← mkLT a b, ← mkLT b a].mapM fun order => return "· " ++ (← refuting order).replace "\n" "\n  "
    return s!"by_contra {h}\nrcases lt_or_gt_of_ne {h} with {h} | {h}\n{joined "\n" cases}"
  | some (.ne, a, b) => return s!"intro {h}\n{← refuting (← mkEq a b)}"
  | some _ => return s!"by_contra {h}\n{← refuting (mkNot target)}"
  | none => return s!"exfalso\n{← refutation type premises extraDegree}"

/-- Certificates whose degree is that of the goal and `extraDegree` more. -/
def inequalities (extraDegree : Nat) : Rule where
  name := if extraDegree == 0 then `inequalities else `higherInequalities
  least := 2 * (extraDegree - 1)
  moves goal := return (← (certificate extraDegree goal).run).toArray.map (.plain · 0)

end Prove.Auto
