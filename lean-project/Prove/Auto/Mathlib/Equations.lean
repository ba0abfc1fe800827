import Prove.Auto.Mathlib.Shape
import Prove.Auto.Algebra.Fraction
import Prove.Auto.Algebra.Linear

/-! Polynomial equations that follow from others, and fractions. -/

namespace Prove.Auto
open Lean Meta Polynomial

/-- Polynomials `q` of one degree at most, with a common denominator, for which `p` is the sum of the `q i * zero i`. -/
private def cofactors (p : Polynomial) (zero : Array Polynomial) (unknowns degree : Nat) :
    Option (Array Polynomial × Nat) := do
  let monomials := monomialsUpTo unknowns degree
  guard (monomials.length * zero.size ≤ 160)
  let columns := (zero.flatMap fun f => monomials.toArray.map (monomial · * f)).push p
  let present := distinct (columns.flatMap (·.terms.toArray.map (·.1)))
  let (weights, denominator, _) ← solveLinear (columns.size - 1) (present.map fun m => columns.map (·.coefficient m))
  return (zero.mapIdx fun i _ => weighted monomials (weights.extract (i * monomials.length)), denominator)

/-- `linear_combination` with the coefficients found, if need be after multiplying by a factor that is not zero. -/
def linearCombination : Rule where
  name := `linearCombination
  moves goal := do
    let some (type, left, right) := (← targetOf goal).eq? | return #[]
    unless (← bounded 200 do synthInstance (← mkAppM `CommRing #[type])).isSome do return #[]
    let stated ← (← hypotheses).filterMapM fun h => do
      let some (relation, a, b) := comparisonOn? (· == type) (← typeOf h) | return none
      let name ← termText h
      if relation == .eq then return some (true, name, a, b)
      if relation == .ne then return some (false, name, a, b)
      return if relation == .lt && !(← typeOf h).isAppOf ``Not then some (false, s!"(ne_of_lt {name})", a, b) else none
    let reading : StateM (Array Expr) (Fraction × Array (Bool × String × Fraction)) := do
      return (← Fraction.difference left right,
        ← stated.mapM fun (equal, name, a, b) => return (equal, name, ← Fraction.difference a b))
    let ((wanted, gaps), unknowns) := reading.run #[]
    let (equations, nonzero) := gaps.partition (·.1)
    if equations.isEmpty then return #[]
    let names ← unknowns.mapM (exactText ·)
    let factors := #[("", (⟨constant 1, 1⟩ : Fraction))]
      ++ nonzero.map fun (_, name, gap) => (s!"apply mul_left_cancel₀ (sub_ne_zero.2 {name})\n", gap)
    for degree in [0:4] do
      for (opening, factor) in factors do
        let product := wanted * factor
        let some (found, denominator) := cofactors product.numerator (equations.map (·.2.2.numerator)) unknowns.size degree
          | continue
        let terms := (found.zip equations).filterMap fun (q, _, name, gap) =>
          let ⟨q, d⟩ := Fraction.of (q * constant gap.denominator) (denominator * product.denominator)
          if q.terms.isEmpty then none else some s!"{q.factorText names}{if d == 1 then "" else s!" / {d}"} * {name}"
        unless terms.isEmpty do return #[.plain s!"{opening}linear_combination {joined " + " terms}" 0]
    return #[]

/-- Shows that the denominators are not zero, and multiplies them away. Unless `thorough`, only if that is plain. -/
def denominators (thorough : Bool) : Rule where
  name := `denominators
  moves goal := do
    let hasFraction (p : Expr) := !p.isForall && (subterms #[p]).any fun t => !t.hasLooseBVars && (denominator? t).isSome
    let some location ← locationOf goal hasFraction | return #[]
    let mut facts := #[]
    let mut doubtful := #[]
    let mut unsigned := #[]
    for d in (distinct ((← closedSubterms goal).filterMap denominator?)).extract 0 8 do
      let (zero, text, isOrdered) := (← zeroOf d, ← exactText d, isOrderedField (← typeOf d))
      let nonzero ← mkAppM ``Ne #[d, zero]
      let sign ← if isOrdered then tacticFor (← mkLT zero d) #["assumption", "positivity", "linarith"] else pure none
      -- `positivity` finds the sign of a difference from the hypotheses, and `field_simp` does not.
      if sign == some "linarith" || sign == some "positivity" && (anyOperation? d).any (·.1 == .sub) then
        facts := facts.push s!": 0 < {text} := by {sign.getD ""}"
      if sign.isSome then continue
      if ← proves "first | assumption | positivity" nonzero then unsigned := unsigned.push d
      else if !thorough then return #[]
      else if ← pure isOrdered <&&> do proves "nlinarith" (← mkLT zero d) 2500 then
        facts := facts.push s!": 0 < {text} := by nlinarith"
      else if ← proves "grind" nonzero then (facts, unsigned) := (facts.push s!": {text} ≠ 0 := by grind", unsigned.push d)
      else doubtful := doubtful.push text
    -- An inequality cannot be multiplied by a term of unknown sign. Its quotient becomes an unknown with an equation.
    let inequalities := (← formulas goal).filter fun p => (anyComparison? p).any (·.1 matches .le | .lt)
    let quotient? := (subterms inequalities).find? fun t => !t.hasLooseBVars && (denominator? t).any unsigned.contains
    let step ← quotient?.elim (pure s!"field_simp{location}") fun t => do
      let (text, law) := (← exactText t, if t.isAppOf ``HDiv.hDiv then "div_mul_cancel₀ _" else "inv_mul_cancel₀")
      return s!"have : {text} * {← exactText t.appArg!} = _ := {law} (by first | assumption | positivity)
generalize {text} = {← freshName "q"} at *"
    let clearing := joined "\n" (#[← statements facts, step].filter (!·.isEmpty))
    let splits ← (doubtful.extract 0 1).mapM fun text => return Move.plain s!"by_cases {← freshName "h"} : {text} = 0" 0
    return #[Move.plain clearing (if doubtful.isEmpty then 0 else 1)] ++ splits

end Prove.Auto
