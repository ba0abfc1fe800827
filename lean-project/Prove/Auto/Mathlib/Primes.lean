import Prove.Auto.Mathlib.Shape
import Prove.Auto.Algebra.Ideal
import Prove.Auto.Algebra.Linear

/-! A prime that is the value of a polynomial with two factors. One of them is `1` or `-1`. -/

namespace Prove.Auto
open Lean Meta Polynomial

/-- A factor of degree 1 or 2, and its cofactor, for a polynomial in one unknown or a form in two. -/
private def factorsOf (p : Polynomial) (unknowns : Nat) : Option (Polynomial × Polynomial) := do
  let terms := Terms.of p
  let ((_, leading), (_, trailing)) := (← terms.head?, ← terms.getLast?)
  let power (degree i : Nat) : Monomial := List.replicate i 0 ++ if unknowns == 1 then [] else List.replicate (degree - i) 1
  let signed (c : Rat) : Array Int := (divisors c.num.natAbs).flatMap fun (d : Nat) => #[(d : Int), -d]
  let ends := distinct (signed leading ++ signed trailing) |>.extract 0 24
  let candidates : Array Polynomial := ends.flatMap fun a => (ends.push 0).flatMap fun c =>
    if a < 0 then #[] else #[monomial (power 1 1) a + monomial (power 1 0) c] ++ (Array.range 17).map fun (b : Nat) =>
      monomial (power 2 2) a + monomial (power 2 1) (b - 8) + monomial (power 2 0) c
  let point : Array Int := #[1009, 101]
  candidates.findSome? fun factor => do
    guard (factor.degree < p.degree && p.valueAt point % factor.valueAt point == 0)
    return (factor, ← quotient p factor #[] unknowns)

def primeProducts : Rule where
  name := `primeProducts
  moves _ := do
    let premises ← (← hypotheses).mapM (typeOf ·)
    (← hypotheses).filterMapM fun given => OptionT.run do
      let some p := (← typeOf given).app1? `Nat.Prime | failure
      let equations := (premises.filterMap (·.eq?)).filter (isNatType ·.1)
      let values : Array (Polynomial × Array Expr) := if !p.isFVar then #[(Fraction.read p).run #[] |>.map (·.numerator) id] else
        equations.filterMap fun (_, a, b) =>
          let (⟨gap, _⟩, unknowns) := (Fraction.difference a b).run #[p]
          let value := monomial [0] - gap * constant (gap.coefficient [0])
          if value.terms.any (·.1.contains 0) then none else some (⟨value.terms.map fun (m, c) => (m.map (· - 1), c)⟩, unknowns.extract 1)
      let some ((a, b), unknowns) := values.findSome? fun (value, unknowns) =>
        if unknowns.size ≤ 2 then (factorsOf value unknowns.size).map (·, unknowns) else none | failure
      let names ← unknowns.mapM fun u => return s!"({← typedText u} : ℤ)"
      let (prime, product, h) := (← termText given, ← freshName "product", ← freshName "h")
      return .plain s!"have := {prime}.two_le
have {product} : (({← termText p} : ℕ) : ℤ) = {a.factorText names} * {b.factorText names} := by first | grind | (zify at *; grind)
have {h} := (Nat.prime_iff_prime_int.1 {prime}).irreducible.isUnit_or_isUnit {product}
rw [Int.isUnit_iff, Int.isUnit_iff] at {h}
clear {prime}
rcases {h} with ({h} | {h}) | {h} | {h}" 0

end Prove.Auto
