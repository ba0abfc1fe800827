import Prove.Auto.Mathlib.Logarithms
import Prove.Auto.Algebra.Factors

/-! Primes and products. -/

namespace Prove.Auto
open Lean Meta Polynomial

/-- A prime is the value of a polynomial with two factors, so one of them is `1` or `-1`. -/
def primeProducts : Rule where
  name := `primeProducts
  moves _ := do
    let premises ← (← hypotheses).mapM (typeOf ·)
    (← knownPrimes).filterMapM fun (p, prime) => OptionT.run do
      let equations := (premises.filterMap (·.eq?)).filter (isNatType ·.1)
      let values : Array (Polynomial × Array Expr) := if !p.isFVar then #[(Fraction.read p).run #[] |>.map (·.numerator) id] else
        equations.filterMap fun (_, a, b) =>
          let (⟨gap, _⟩, unknowns) := (Fraction.difference a b).run #[p]
          let value := monomial [0] - gap * constant (gap.coefficient [0])
          if value.terms.any (·.1.contains 0) then none else some (⟨value.terms.map fun (m, c) => (m.map (· - 1), c)⟩, unknowns.extract 1)
      let some ((a, b), unknowns) := values.findSome? fun (value, unknowns) => (smallFactor value).map (·, unknowns)
        | failure
      let names ← unknowns.mapM fun u => return s!"({← typedText u} : ℤ)"
      let (product, h) := (← freshName "product", ← freshName "h")
      return .plain s!"have := {prime}.two_le
have {product} : (({← termText p} : ℕ) : ℤ) = {a.factorText names} * {b.factorText names} := by first | grind | (zify at *; grind)
have {h} := (Nat.prime_iff_prime_int.1 {prime}).irreducible.isUnit_or_isUnit {product}
rw [Int.isUnit_iff, Int.isUnit_iff] at {h}
clear {prime}
rcases {h} with ({h} | {h}) | {h} | {h}" 0

/-- A prime that divides a product of primes is one of them. It comes from a numeral on the other side of an equation. -/
def primeFactorCases : Rule where
  name := `primeFactorCases
  moves _ := do
    let primes ← knownPrimes
    let equations := ((← (← hypotheses).mapM (typeOf ·)).filterMap (·.eq?)).filter (isNatType ·.1)
    let sides := equations.flatMap fun (_, a, b) => #[(a, b), (b, a)]
    sides.filterMapM fun (product, other) => OptionT.run do
      let (⟨[(factors, c)]⟩, unknowns) := (read product).run #[] | failure
      let proofs ← unknowns.mapM fun p => OptionT.mk (pure (primes.toList.lookup p))
      let some (d, _) := (primeFactors ((read other).run #[]).1.content).find? (c.natAbs % ·.1 != 0) | failure
      guard (factors.length > 1 && factors.length == unknowns.size && unknowns.all (·.isFVar))
      let (h, laws) := (← freshName "h", proofs.map (s!"Nat.prime_dvd_prime_iff_eq prime {·}"))
      return .plain s!"have prime : Nat.Prime {d} := by norm_num
have {h} : {d} ∣ {← termText product} := by omega
simp only [prime.dvd_mul, {joined ", " laws}] at {h}
clear prime" 0

end Prove.Auto
