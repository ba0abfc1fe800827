import Prove.Auto.Algebra.Polynomial

/-! Polynomials that are found by solving linear equations. -/

namespace Prove.Auto

/--
Weights for the columns that give the last one, as numerators and a denominator, and the rank. Earlier columns are
preferred. Gauss-Jordan elimination, without fractions.
-/
def solveLinear (columns : Nat) (rows : Array (Array Int)) : Option (Array Int × Nat × Nat) := do
  let mut rest := rows
  let mut pivots : Array (Nat × Array Int) := #[]
  for column in [0:columns] do
    let some pivot := rest.find? (·[column]!.natAbs == 1) <|> rest.find? (·[column]! != 0) | continue
    let eliminate (row : Array Int) : Array Int :=
      if row[column]! == 0 then row else
        let row := row.zipWith (fun a b => a * pivot[column]! - b * row[column]!) pivot
        let gcd : Nat := row.foldl (Int.gcd · ·) 0
        row.map (· / (gcd : Int))
    rest := rest.map eliminate
    pivots := (pivots.map fun (column, row) => (column, eliminate row)).push (column, pivot)
  guard (rest.all (·.back! == 0))
  let denominator : Nat := pivots.foldl (fun lcm (column, row) => Int.lcm lcm row[column]!) 1
  let weights := pivots.foldl (init := Array.replicate columns (0 : Int)) fun weights (column, row) =>
    weights.set! column (row.back! * denominator / row[column]!)
  let common : Nat := weights.foldl (Int.gcd · ·) denominator
  return (weights.map (· / (common : Int)), denominator / common, pivots.size)

def weighted (monomials : List Monomial) (weights : Array Int) : Polynomial :=
  (monomials.zip weights.toList).foldl (fun sum (m, c) => sum + .monomial m c) (.constant 0)

/-- The polynomial over these monomials that takes these values at these points, and its denominator. -/
def fit (monomials : List Monomial) (points : Array (Array Int × Int)) : Option (Polynomial × Nat) := do
  let rows := points.map fun (xs, value) => (monomials.map fun m => m.valueAt xs).toArray.push value
  let (weights, denominator, rank) ← solveLinear monomials.length rows
  guard (rank < points.size)
  return (weighted monomials weights, denominator)

/-- A `q` for which `p - q * divisor` is a sum of multiples of the polynomials that are `zero`. -/
def quotient (p divisor : Polynomial) (zero : Array Polynomial) (unknowns : Nat) : Option Polynomial :=
  [0, 1, 2, 3].findSome? fun degree => do
    let monomials := monomialsUpTo unknowns degree
    guard (monomials.length * (zero.size + 1) ≤ 180)
    let columns := ((zero.push divisor).flatMap fun f => monomials.toArray.map (.monomial · * f)).push p
    let present := distinct (columns.flatMap (·.terms.toArray.map (·.1)))
    let (weights, 1, _) ← solveLinear (columns.size - 1) (present.map fun m => columns.map (·.coefficient m)) | none
    return weighted monomials (weights.extract (zero.size * monomials.length))

end Prove.Auto
