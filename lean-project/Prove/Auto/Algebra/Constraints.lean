import Prove.Auto.Algebra.Fraction
import Prove.Auto.Algebra.Simplex

/-! Comparisons in `ℚ` or `ℝ` as linear programming sees them. It tells in a millisecond what `linarith` could prove. -/

namespace Prove.Auto
open Lean Meta

/-- The comparisons with one term for each unknown. `simp` leaves casts that differ only in their instances. -/
def withSharedUnknowns (comparisons : Array Expr) : MetaM (Array Expr) := do
  let reading : StateM (Array Expr) (Array Fraction) :=
    (comparisons.filterMap (comparisonOn? isField)).mapM fun (_, a, b) => Fraction.difference a b
  let unknowns : Array Expr := (reading.run #[]).2
  let firsts : Array Expr ← unknowns.mapM fun u => do
    let first ← unknowns.findM? fun other => pure (headName other == headName u) <&&> withReducibleAndInstances (isDefEq other u)
    return first.getD u
  return comparisons.map (·.replace fun t => (unknowns.idxOf? t).map (firsts[·]!))

/-- Polynomials that are not negative. Unknown 0 is a small positive number, which makes a comparison strict. -/
structure Constraints where
  gaps : Array Polynomial
  unknowns : Array Expr

namespace Constraints

def of (claims : Array Expr) : MetaM Constraints := do
  let comparisons := (← withSharedUnknowns (claims.flatMap conjuncts)).filterMap (comparisonOn? isOrderedField)
  let reading : StateM (Array Expr) (Array Polynomial) := comparisons.flatMapM fun (relation, a, b) => do
    let gap := (← Fraction.difference b a).numerator
    return match relation with | .le => #[gap] | .lt => #[gap - .monomial [0]] | .eq => #[gap, -gap] | _ => #[]
  let (gaps, unknowns) := reading.run #[mkConst `epsilon]
  return ⟨gaps, unknowns⟩

def areImpossible (gaps : Array Polynomial) : Bool :=
  (infeasibleSubset (gaps.push (.constant 1 - .monomial [0])) [0] (mostRows := 200)).isSome

/-- With the products of any two, as `nlinarith` takes them. -/
def withProducts (gaps : Array Polynomial) : Array Polynomial :=
  let weak := gaps.map fun gap => gap - .monomial [0] (gap.coefficient [0])
  gaps ++ weak.zipIdx.flatMap fun (p, i) => (weak.extract 0 (i + 1)).map (p * ·)

end Constraints

/-- Whether the hypotheses give the claim by linear arithmetic in an ordered field. -/
def followsLinearly (claim : Expr) : MetaM Bool := do
  let premises ← (← hypotheses).mapM typeOf
  let contraries ← match comparisonOn? isOrderedField claim with
    | some (.eq, a, b) => pure #[← mkLT a b, ← mkLT b a]
    | _ => pure #[mkNot claim]
  contraries.allM fun contrary => return Constraints.areImpossible (← Constraints.of (premises.push contrary)).gaps

end Prove.Auto
