import Prove.Auto.Algebra.Ideal
import Prove.Auto.Algebra.Linear
import Prove.Auto.Algebra.Semidefinite
import Prove.Auto.Algebra.Simplex

/-!
Sums of squares that show polynomial constraints to have no real solution. Semidefinite programming finds one in floating
point. Its squares are rounded, and linear programming picks among them and their neighbours a sum that is exact.
-/

namespace Prove.Auto
open Polynomial Semidefinite

/-- The simplest fraction within `tolerance` of `x`, from its continued fraction. -/
def fractionNear (x tolerance : Float) (depth := 12) : Rat :=
  let whole : Rat := x.round.toInt64.toInt
  let rest := x - x.round
  match depth with
  | 0 => whole
  | depth + 1 => if rest.abs ≤ tolerance then whole else whole + 1 / fractionNear (1 / rest) (tolerance / (rest * rest)) depth

def toFloat (q : Rat) : Float := Float.ofInt q.num / q.den.toFloat

/-- A polynomial that is known not to be negative. -/
structure Weight where
  value : Polynomial
  positive : Bool
  deriving Inhabited

/-- The weight with this index, times a square. -/
structure Summand where
  weight : Nat
  root : Polynomial
  deriving BEq, Inhabited

/-- A weight times an unknown sum of squares of combinations of `monomials`. -/
private structure Part where
  weight : Nat
  monomials : Array Monomial
  /-- By monomial of the whole sum. -/
  entries : Array (Monomial × Entry)

private def Part.of (ideal : Ideal) (weight : Nat) (value : Terms) (monomials : Array Monomial) : Part :=
  let largest := value.foldl (fun most (_, c) => max most (toFloat c).abs) 0
  let entries := monomials.zipIdx.flatMap fun (m, i) => (monomials.extract 0 (i + 1)).zipIdx.flatMap fun (n, j) =>
    (ideal.reduce (value.scaled 1 (m.times n))).toArray.flatMap fun (product, c) =>
      let entry : Entry := ⟨i, j, toFloat c / largest⟩
      if i == j then #[(product, entry)] else #[(product, entry), (product, { entry with row := j, column := i })]
  { weight, monomials, entries }

/-- Drops each monomial whose square nothing can cancel, until there is none. -/
private partial def pruned (parts : Array Part) : Array Part :=
  let signs : Std.HashMap Monomial Int := parts.foldl (init := {}) fun signs part =>
    part.entries.foldl (init := signs) fun signs (m, e) =>
      let sign : Int := if e.row != e.column then 0 else if e.value > 0 then 1 else -1
      signs.alter m fun old => if old.all (· == sign) then some sign else some 0
  if signs.values.all (· == 0) then parts.filter (!·.entries.isEmpty) else
    pruned <| parts.map fun part =>
      let dropped := part.entries.filterMap fun (m, e) => if signs[m]! == 0 then none else some e.row
      let kept := (Array.range part.monomials.size).filter (!dropped.contains ·)
      { part with
        monomials := kept.map (part.monomials[·]!)
        entries := part.entries.filterMap fun (m, e) =>
          return (m, { e with row := ← kept.idxOf? e.row, column := ← kept.idxOf? e.column }) }

/-- An equation for each monomial of the whole sum, and their number. -/
private def blocksOf (parts : Array Part) : Nat × Array Block :=
  let indices : Std.HashMap Monomial Nat :=
    parts.foldl (fun all part => part.entries.foldl (fun all (m, _) => all.insertIfNew m all.size) all) {}
  (indices.size, parts.map fun { monomials, entries, .. } =>
    ⟨monomials.size, (entries.groupByKey (indices[·.1]!)).toArray.map fun (i, group) => (i, group.map (·.2))⟩)

/-- Writes a matrix as a sum of squares, the largest first. Each has its pivot, its size and its root. -/
private partial def squaresOf (gram : Matrix) (negligible : Float) : List (Nat × Float × FloatArray) :=
  let pivot := (List.range gram.size).foldl (fun best i => if gram[i]![i]! > gram[best]![best]! then i else best) 0
  let (size, row) := (gram[pivot]![pivot]!, gram[pivot]!)
  if size > negligible then
    (pivot, size, vector row.size (row[·]! / size))
      :: squaresOf (matrix gram.size fun i j => gram[i]![j]! - row[i]! * row[j]! / size) negligible
  else []

/--
The roots of the squares, rounded, and then their sums and differences, which can make up for the rounding. Where the
inequality is tight every root has to vanish exactly. So what is rounded finely is the echelon form of the space that they
span, whose entries are simple if anything is.
-/
private def roundedRoots (monomials : Array Monomial) (gram : Matrix) (negligible : Float) : Array Terms × Array Terms :=
  let squares := squaresOf gram negligible
  let echelon : List (Nat × FloatArray) := squares.foldr (init := []) fun (pivot, _, root) later =>
    (pivot, later.foldl (fun root (p, row) => vector root.size fun i => root[i]! - root[p]! * row[i]!) root) :: later
  let basis : List Terms := echelon.map fun (_, row) => monomials.zipIdx.foldl (init := []) fun sum (m, i) =>
    Terms.plus sum (Terms.scaled [(m, 1)] (fractionNear row[i]! (0.3 * negligible.sqrt)))
  let roots : Array (Float × Terms) := squares.toArray.map fun (_, size, root) =>
    (size, (squares.zip basis).foldl (init := []) fun sum ((pivot, other, _), b) =>
      Terms.plus sum (b.scaled (fractionNear root[pivot]! (0.5 * min 1 (other / size).sqrt / squares.length.toFloat))))
  let pairs := roots.zipIdx.flatMap fun ((small, a), i) => (roots.extract 0 i).flatMap fun (large, b) =>
    let ratio : Rat := (large / small).sqrt.round.toUInt64.toNat
    #[a.plus (b.scaled ratio), a.plus (b.scaled (-ratio))]
  (basis.toArray ++ roots.map (·.2), pairs)

/-- Some of the summands, of which one is positive, and a combination of them that lies in the ideal. -/
private def exactSum (ideal : Ideal) (weights : Array Weight) (unknowns : Nat) (summands : Array Summand) :
    Option (Array Summand × Polynomial) := do
  let values := summands.map fun { weight, root } => weights[weight]!.value * root * root
  let reduced := values.map fun value => (ideal.reduce (.of value)).toFraction
  -- What is positive is at least some ε, so the contradiction is that -ε is not negative.
  let epsilon := monomial [unknowns]
  let columns := summands.zipWith (bs := reduced) fun { weight, root } value =>
    if weights[weight]!.positive && root.degree == 0 then value.numerator - epsilon else value.numerator
  let support ← infeasibleSubset columns [unknowns] 130
  let chosen := (support.map (columns[·]!)).push (-epsilon)
  let present := distinct (chosen.flatMap (·.terms.toArray.map (·.1)))
  let (factors, _, _) ← solveLinear support.size (present.map fun m => chosen.map (·.coefficient m))
  guard (factors.all (· ≥ 0))
  let sum := (support.zip factors).foldl (fun sum (i, c) => sum + values[i]! * constant (c * reduced[i]!.denominator)) (constant 0)
  return (support.map (summands[·]!), sum.divided sum.content)

private def mostWork := 700000

/--
Summands up to a degree, of which one is positive, and a combination of them with positive factors that lies in the ideal.
Where all is homogeneous, only those of the full degree can help.
-/
def sumOfSquares (ideal : Ideal) (weights : Array Weight) (unknowns degree : Nat) :
    AutoM (Option (Array Summand × Polynomial)) := OptionT.run do
  let values := weights.map fun weight => ideal.reduce (.of weight.value)
  if let some i := (weights.zip values).findIdx? fun (weight, value) => weight.positive && value.isEmpty then
    return (#[⟨i, constant 1⟩], weights[i]!.value)
  let homogeneous := (ideal.basis ++ values).all fun p => p.all (·.1.length == p.leading.length)
  let plans := values.zipIdx.flatMap fun (value, i) =>
    let fits (m : Monomial) := 2 * m.length + value.leading.length == degree
      || !homogeneous && 2 * m.length + value.leading.length < degree
    let monomials := ((monomialsUpTo unknowns (degree / 2)).filter fun m => fits m && ideal.isReduced m).toArray
    -- A positive weight also stands alone, so that one can see whether it takes part.
    distinct (#[(i, monomials)] ++ if weights[i]!.positive && fits [] then #[(i, #[[]])] else #[])
  guard ((plans.map fun (i, monomials) => values[i]!.length * monomials.size ^ 2).sum ≤ 6000)
  let parts := pruned (plans.map fun (i, monomials) => Part.of ideal i values[i]! monomials)
  let isPositive (part : Part) := weights[part.weight]!.positive && part.monomials == #[[]]
  let (count, blocks) := blocksOf parts
  guard (parts.any isPositive && work count blocks ≤ mostWork)
  let solved := parts.zip (← OptionT.mk (solve count blocks))
  for negligible in [1e-3, 1e-5, 1e-7] do
    unless solved.any fun (part, gram) => isPositive part && gram[0]![0]! > negligible do continue
    let rounded := solved.map fun (part, gram) => (part.weight, roundedRoots part.monomials gram negligible)
    let summands (chosen : Array Terms × Array Terms → Array Terms) : Array Summand :=
      rounded.flatMap fun (weight, roots) => (chosen roots).map fun root => ⟨weight, root.monic.toFraction.numerator⟩
    let (plain, pairs) := (distinct (summands (·.1)), summands (·.2))
    for candidates in if pairs.isEmpty then [plain] else [plain, (plain ++ pairs).extract 0 300] do
      guard !(← expired)
      if let some found := exactSum ideal weights unknowns candidates then return found
  failure

end Prove.Auto
