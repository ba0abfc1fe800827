import Prove.Auto.Algebra.Ideal
import Prove.Auto.Algebra.Linear
import Prove.Auto.Testing.Domain

/-! Small factors of polynomials. -/

namespace Prove.Auto
open Polynomial

/-- The rational roots of a polynomial in the unknown `x`, and the factor that has none. -/
partial def rationalRoots (p : Terms) (x : Nat) : Array Rat × Terms :=
  let whole := p.toFraction.numerator.terms
  let candidates : Array Rat := if p.leading.isEmpty then #[] else
    #[0] ++ (divisors whole.getLast!.2.natAbs).flatMap fun (a : Nat) => (divisors whole.head!.2.natAbs).flatMap fun b =>
      #[mkRat a b, mkRat (-a) b]
  match (candidates.extract 0 1000).find? fun r => (p.map fun (m, c) => c * r ^ m.length).sum == (0 : Rat) with
  | none => (#[], p)
  | some r =>
    let quotient : Terms := p.foldl (init := []) fun sum (m, c) =>
      (List.range m.length).foldl (fun sum i => Terms.plus sum (Terms.scaled [(List.replicate i x, c)] (r ^ (m.length - 1 - i)))) sum
    let (others, rest) := rationalRoots quotient x
    (distinct (others.push r), rest)

/-- A factor of degree 1 or 2, and its cofactor, for a polynomial in one unknown or a form in two. -/
def smallFactor (p : Polynomial) : Option (Polynomial × Polynomial) := do
  let unknowns := (distinct (p.terms.flatMap (·.1)).toArray).insertionSort
  guard (unknowns.size ≤ 2)
  let p : Polynomial := ⟨p.terms.map fun (m, c) => (m.map unknowns.idxOf, c)⟩
  let restored (q : Polynomial) : Polynomial := ⟨q.terms.map fun (m, c) => (m.map (unknowns[·]!), c)⟩
  let terms := Terms.of p
  let ((_, leading), (_, trailing)) := (← terms.head?, ← terms.getLast?)
  let power (degree i : Nat) : Monomial := List.replicate i 0 ++ if unknowns.size == 1 then [] else List.replicate (degree - i) 1
  let signed (c : Rat) : Array Int := (divisors c.num.natAbs).flatMap fun (d : Nat) => #[(d : Int), -d]
  let ends := distinct (signed leading ++ signed trailing) |>.extract 0 24
  let candidates : Array Polynomial := ends.flatMap fun a => (ends.push 0).flatMap fun c =>
    if a < 0 then #[] else #[monomial (power 1 1) a + monomial (power 1 0) c] ++ (Array.range 25).map fun (b : Nat) =>
      monomial (power 2 2) a + monomial (power 2 1) (b - 12) + monomial (power 2 0) c
  let point : Array Int := #[1009, 101]
  candidates.findSome? fun factor => do
    guard (factor.degree < p.degree && p.valueAt point % factor.valueAt point == 0)
    return (restored factor, restored (← quotient p factor #[] unknowns.size))

/-- The different factors that `smallFactor` leads to. -/
partial def smallFactors (p : Polynomial) : Array Polynomial :=
  (smallFactor p).elim #[p] fun (a, b) => distinct (smallFactors a ++ smallFactors b)

end Prove.Auto
