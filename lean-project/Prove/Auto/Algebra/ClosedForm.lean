import Prove.Auto.Algebra.Fraction
import Prove.Auto.Algebra.Linear

/-! Closed forms for the first terms of a sequence, which may be polynomials in some parameters. -/

namespace Prove.Auto
open Polynomial

/-- A quotient of polynomials. Unknown 0 is the index `k`, unknown 1 is `ratio ^ k`, and the parameters follow. -/
structure ClosedForm where
  numerator : Polynomial
  denominator : Polynomial
  ratio : Fraction := ⟨constant 1, 1⟩

def Fraction.ofRat (q : Rat) : Fraction := ⟨constant q.num, q.den⟩

def Fraction.coefficient (p : Fraction) (m : Monomial) : Rat := mkRat (p.numerator.coefficient m) p.denominator

/-- Weights for the columns that give the last one, if two rows more than it takes bear them out. -/
private def weightsFor (columns : Nat) (rows : Array (Array Rat)) : Option (Array Rat) := do
  let whole := rows.map fun row =>
    let scale : Nat := row.foldl (Nat.lcm · ·.den) 1
    row.map fun q => q.num * (scale / q.den : Nat)
  let (weights, denominator, rank) ← solveLinear columns whole
  guard (rank + 2 ≤ rows.size)
  return weights.map (mkRat · denominator)

private def combination (basis : List Monomial) (weights : Array Rat) : Fraction :=
  (basis.zip weights.toList).foldl (fun sum (m, c) => sum + ⟨monomial m c.num, c.den⟩) (.ofRat 0)

private def powersUpTo (degree : Nat) : List Monomial := (List.range (degree + 1)).map (List.replicate · 0)

/-- Fits the coefficient of each monomial of the parameters. -/
private def linearForm (values : Array Fraction) (basis : List Monomial) (ratio : Rat) : Option ClosedForm := do
  let parts ← (distinct (values.flatMap (·.numerator.terms.toArray.map (·.1)))).mapM fun m => do
    let rows := values.mapIdx fun k value =>
      (basis.map fun b => (k : Rat) ^ b.count 0 * ratio ^ (k * b.count 1)).toArray.push (value.coefficient m)
    return combination (basis.map (· ++ m)) (← weightsFor basis.length rows)
  let sum := parts.foldl (· + ·) (.ofRat 0)
  return ⟨sum.numerator, constant sum.denominator, .ofRat ratio⟩

private def quotientForm (values : Array Fraction) (degree : Nat) : Option ClosedForm := do
  guard (values.all (·.numerator.degree == 0))
  let (above, below) := (powersUpTo (degree + 1), powersUpTo degree)
  let rows := values.mapIdx fun k value =>
    let powers (basis : List Monomial) := basis.toArray.map fun m => (k : Rat) ^ m.length
    powers above ++ (powers below).map (· * value.coefficient [])
  let weights ← weightsFor (above.length + degree) rows
  let (p, q) := (combination above weights, combination below (((weights.extract above.length).map (-·)).push 1))
  return ⟨p.numerator * constant q.denominator, q.numerator * constant p.denominator, .ofRat 1⟩

/-- Each value is the last one times a monomial of the parameters. -/
private def geometricForm (values : Array Fraction) : Option ClosedForm := do
  let (first, second) := (← values[0]?, ← values[1]?)
  let ([(m, _)], [(n, _)]) := (first.numerator.terms, second.numerator.terms) | none
  let ratio := Fraction.ofRat (second.coefficient n / first.coefficient m) * ⟨monomial (m.foldl List.erase n), 1⟩
  guard (values.size > 3 && (values.zip (values.extract 1)).all fun (a, b) => (a * ratio - b).numerator.terms.isEmpty)
  return ⟨monomial [1] * first.numerator, constant first.denominator, ratio⟩

def polynomialForm (values : Array Fraction) : Option ClosedForm :=
  [0, 2, 6].findSome? fun degree => linearForm (values.extract 0 16) (powersUpTo degree) 1

/-- A polynomial, a quotient of two, or one with the powers of a small number or of one of the `numerals`. -/
def formOf (values : Array Fraction) (numerals : Array Nat) : Option ClosedForm :=
  let values := values.extract 0 12
  let ratios : Array Rat := (distinct (#[2, 3] ++ numerals.filter (· > 1))).flatMap fun (n : Nat) => #[(n : Rat), 1 / n, -n]
  polynomialForm values <|> geometricForm values <|> [1, 2].findSome? (quotientForm values)
    <|> ((#[-1] ++ ratios).extract 0 16).findSome? (linearForm values (powersUpTo 2 ++ [[1], [0, 1]]))

end Prove.Auto
