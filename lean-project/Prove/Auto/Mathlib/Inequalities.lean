import Prove.Auto.Mathlib.Shape
import Prove.Auto.Algebra.Fraction
import Prove.Auto.Algebra.Simplex
import Prove.Auto.Algebra.Squares

/-!
Polynomial inequalities over `ℚ` and `ℝ`. Among squares and products of the hypotheses, linear programming finds the few
that contradict the negated goal, and `linarith` gets those as hints.
-/

namespace Prove.Auto
open Lean Meta Polynomial

private inductive Sign | zero | nonnegative | positive
  deriving BEq, Inhabited

private structure Constraint where
  value : Polynomial
  sign : Sign
  proof : String
  /-- It is a hypothesis, which `linarith` has already. -/
  stated : Bool := false
  deriving Inhabited

private def Constraint.weak (fact : Constraint) : String := if fact.sign == .positive then s!"({fact.proof}).le" else s!"({fact.proof})"

private def Constraint.times (a b : Constraint) : Constraint :=
  if a.sign == .positive && b.sign == .positive then ⟨a.value * b.value, .positive, s!"mul_pos ({a.proof}) ({b.proof})", false⟩
  else ⟨a.value * b.value, .nonnegative, s!"mul_nonneg {a.weak} {b.weak}", false⟩

/-- What the hypothesis `h : p` says of the sign of a polynomial. -/
private def constraintOf (h : String) (p : Expr) : StateM (Array Expr) (Option Constraint) := do
  let some (relation, a, b) := comparisonOn? isOrderedField p | return none
  let gap := (← Fraction.difference b a).numerator
  let negated := p.isAppOf ``Not
  return match relation with
    | .le => some ⟨gap, .nonnegative, s!"sub_nonneg.2 {if negated then s!"(not_lt.1 {h})" else h}", true⟩
    | .lt => some ⟨gap, .positive, s!"sub_pos.2 {if negated then s!"(not_le.1 {h})" else h}", true⟩
    | .eq => if negated then none else some ⟨gap, .zero, s!"sub_eq_zero.2 {h}.symm", true⟩
    | .ne => some ⟨gap * gap, .positive, s!"mul_self_pos.2 (sub_ne_zero.2 {h})", false⟩
    | .dvd => none

/-- Linear forms that vanish where the inequality is tight, as every square in a proof has to. -/
private def tightForms (known : Array Constraint) (unknowns : Nat) : Array Polynomial := Id.run do
  let grid := smallRationals.extract 0 (if unknowns ≤ 2 then 24 else if unknowns == 3 then 9 else 0)
  let points := unknowns.repeat (fun points => points.flatMap fun point => grid.map point.push) #[#[]]
  let tight := points.filter fun (point : Array Rat) =>
    let coordinates := point.map fun q => Float.ofInt q.num / q.den.toFloat
    known.all fun fact =>
      let value := fact.value.terms.foldl (fun sum (m, c) => sum + m.foldl (· * coordinates[·]!) (.ofInt c)) 0
      value > -1e-9 && (fact.sign != .zero || value < 1e-9)
  let chosen := ((tight.filter (·.all (· != 0))).extract 0 2) ++ tight.extract 0 1
  chosen.flatMap fun point => point.zipIdx.flatMap fun (q, i) =>
    #[monomial [i] q.den - constant q.num] ++ (point.extract 0 i).mapIdx fun j r =>
      let form := monomial [i] (r.num * q.den) - monomial [j] (q.num * r.den)
      form.divided form.content

private def isHomogeneous (p : Polynomial) : Bool := p.terms.all (·.1.length == p.degree)

/-- A proof from such constraints needs terms of one degree only. -/
private def areHomogeneous (known : Array Constraint) : Bool := known.all (isHomogeneous ·.value)

/-- The likeliest first. -/
private def candidates (known : Array Constraint) (bases : Array Polynomial) (names : Array String) (degree : Nat) :
    Array Constraint :=
  let (equations, signs) := known.partition (·.sign == .zero)
  let signs := signs.filter (0 < ·.value.degree)
  let times (a b : Constraint) : Option Constraint := if a.value.degree + b.value.degree ≤ degree then a.times b else none
  let multiples := equations.flatMap fun fact =>
    (monomialsUpTo names.size (degree - fact.value.degree)).toArray.flatMap fun m =>
      let proof := s!"mul_eq_zero_of_left ({fact.proof}) ({(monomial m).text names})"
      #[1, -1].map fun sign => { fact with value := fact.value * monomial m sign, proof, stated := m.isEmpty }
  let roots := bases ++ tightForms known names.size ++ squareRoots (known.map (·.value)) names.size degree
  let roots := if areHomogeneous known then roots.filter isHomogeneous else roots
  let squares := (distinct roots).filterMap fun root =>
    if root.degree == 0 || 2 * root.degree > degree then none
    else some (⟨root * root, .nonnegative, s!"sq_nonneg ({root.text names})", false⟩ : Constraint)
  let products := signs.zipIdx.flatMap fun (a, i) => (signs.extract 0 (i + 1)).filterMap (times a)
  let triples := signs.zipIdx.flatMap fun (a, i) => (signs.extract 0 (i + 1)).zipIdx.flatMap fun (b, j) =>
    (signs.extract 0 (j + 1)).filterMap fun c => (times a b).bind (times · c)
  let linear := (squares.filter (·.value.degree == 2)).extract 0 12
  known.filter (·.sign != .zero) ++ multiples.extract 0 300 ++ squares ++ products
    ++ (squares.flatMap fun a => signs.filterMap (times a)) ++ triples
    ++ (linear.zipIdx.flatMap fun (a, i) => (linear.extract 0 (i + 1)).filterMap (times a))
    ++ (squares.flatMap fun a => products.filterMap (times a))

private def certificate (extraDegree : Nat) (goal : MVarId) : AutoM (Array Move) := do
  let target ← targetOf goal
  let contrary ← freshName "h"
  let mut premises ← (← hypotheses).mapM fun h => return (← termText h, ← typeOf h)
  let mut opening := ""
  match comparisonOn? isOrderedField target with
  | some (.le, _, _) | some (.lt, _, _) =>
    opening := s!"by_contra {contrary}\n"
    premises := premises.push (contrary.toString, mkNot target)
  | _ => unless target.isConstOf ``False do opening := "exfalso\n"
  let isEquation := (comparisonOn? isOrderedField target).any (·.1 == .eq)
  let squared := (subterms (premises.map (·.2))).filterMap fun t => do
    let (.pow, base, _) ← operationOn? isOrderedField t | none
    if t.hasLooseBVars then none else base
  let reading : StateM (Array Expr) (Array Constraint × Array Fraction) :=
    return (← premises.filterMapM fun (h, p) => constraintOf h p, ← squared.mapM Fraction.read)
  let ((known, bases), unknowns) := reading.run #[]
  let degree := (known.filter (·.stated)).foldl (max · ·.value.degree) 0
  if degree < 2 || degree + extraDegree > 8 || unknowns.size > 8 then return #[]
  let all := candidates known (bases.map (·.numerator)) (← unknowns.mapM (typedText ·)) (degree + extraDegree)
  let all := (all.filter fun fact => fact.value.degree == degree + extraDegree || !areHomogeneous known).extract 0 700
  -- What is positive is at least some ε, which is at most 1. The contradiction is that -ε is nonnegative.
  let epsilon := monomial [unknowns.size]
  let columns := all.map fun fact => if fact.sign == .positive then fact.value - epsilon else fact.value
  let some support := infeasibleSubset (columns.push (constant 1 - epsilon)) [unknowns.size] 130
    | return if isEquation && extraDegree == 0 then #[.plain "apply le_antisymm" 1] else #[]
  let hints := distinct (((support.filterMap (all[·]?)).filter (!·.stated)).map (·.proof))
  return #[.plain s!"{opening}linarith{bracketed hints}" 0]

/-- Certificates whose degree is that of the goal and `extraDegree` more. -/
def inequalities (extraDegree : Nat) : Rule where
  name := if extraDegree == 0 then `inequalities else `higherInequalities
  least := extraDegree
  moves := certificate extraDegree

end Prove.Auto
