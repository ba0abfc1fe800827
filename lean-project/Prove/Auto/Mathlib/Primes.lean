import Prove.Auto.Mathlib.Shape
import Prove.Auto.Algebra.Factors

/-! A prime that is the value of a polynomial with two factors. One of them is `1` or `-1`. -/

namespace Prove.Auto
open Lean Meta Polynomial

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
      let some ((a, b), unknowns) := values.findSome? fun (value, unknowns) => (smallFactor value).map (·, unknowns)
        | failure
      let names ← unknowns.mapM fun u => return s!"({← typedText u} : ℤ)"
      let (prime, product, h) := (← termText given, ← freshName "product", ← freshName "h")
      return .plain s!"have := {prime}.two_le
have {product} : (({← termText p} : ℕ) : ℤ) = {a.factorText names} * {b.factorText names} := by first | grind | (zify at *; grind)
have {h} := (Nat.prime_iff_prime_int.1 {prime}).irreducible.isUnit_or_isUnit {product}
rw [Int.isUnit_iff, Int.isUnit_iff] at {h}
clear {prime}
rcases {h} with ({h} | {h}) | {h} | {h}" 0

end Prove.Auto
