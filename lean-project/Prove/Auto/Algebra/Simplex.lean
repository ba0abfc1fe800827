import Prove.Auto.Algebra.Polynomial

/-! Linear programming in floating point. It only chooses hints, so rounding can cost a proof but never make one. -/

namespace Prove.Auto

private def tolerance : Float := 1e-7

/-- The weight of a polynomial with large coefficients is small. -/
private def negligible : Float := 1e-12

/--
The indices of some of the polynomials that, with positive weights, add up to `-unit`, so that they cannot all be
nonnegative. This is the first phase of the simplex method, with a row for each monomial.
-/
def infeasibleSubset (facts : Array Polynomial) (unit : Monomial := []) (mostRows := 80) :
    Option (Array Nat) := do
  let monomials := facts.foldl (init := #[unit]) fun all p =>
    p.terms.foldl (fun all (m, _) => if all.contains m then all else all.push m) all
  guard (monomials.size ≤ mostRows)
  let mut rows : Array (Array Float) := monomials.map fun m =>
    (facts.map fun p => Float.ofInt (-p.coefficient m)).push (if m == unit then 1 else 0)
  let mut cost := rows.foldl (Array.zipWith (· + ·)) (Array.replicate (facts.size + 1) 0)
  let mut basis : Array (Option Nat) := Array.replicate rows.size none
  for _ in [0:4 * rows.size + 20] do
    if cost.back! < tolerance then
      return (basis.zip rows).filterMap fun (column, row) => column.filter fun _ => row.back! > negligible
    let column := (Array.range facts.size).foldl (fun best j => if cost[j]! > cost[best]! then j else best) 0
    guard (cost[column]! > tolerance)
    -- Nearly every row is degenerate. Ties go to rows that still have no variable, which stops most cycling.
    let ratio (i : Nat) := (rows[i]!.back! + if basis[i]!.isSome then 1e-9 else 0) / rows[i]![column]!
    let eligible := (Array.range rows.size).filter (rows[·]![column]! > tolerance)
    let leaving := eligible.foldl (fun best i => if ratio i < ratio best then i else best) (← eligible[0]?)
    let pivot := rows[leaving]!.map (· / rows[leaving]![column]!)
    let eliminate (row : Array Float) :=
      let factor := row[column]!
      if factor.abs < negligible then row else row.zipWith (fun a b => a - factor * b) pivot
    rows := (rows.map eliminate).set! leaving pivot
    cost := eliminate cost
    basis := basis.set! leaving column
  failure

end Prove.Auto
