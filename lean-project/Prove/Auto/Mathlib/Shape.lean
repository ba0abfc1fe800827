import Prove.Auto.Moves.Numbers

/-! What a goal is about, as far as that decides among Mathlib's tactics. -/

namespace Prove.Auto
open Lean Meta

def anyOperation? : Expr → Option (Operator × Expr × Expr) := operationOn? fun _ => true

def anyComparison? : Expr → Option (Relation × Expr × Expr) := comparisonOn? fun _ => true

def isNonlinear (t : Expr) : Bool :=
  match anyOperation? t with
  | some (.mul, a, b) => a.hasFVar && b.hasFVar
  | some (.pow, a, _) => a.hasFVar
  | some (.div, _, b) => b.hasFVar && isField (t.getArg! 0)
  | _ => false

/-- The denominator of a division in a field, unless it is a number. -/
def denominator? (t : Expr) : Option Expr := do
  guard ((t.isAppOfArity ``HDiv.hDiv 6 || t.isAppOfArity ``Inv.inv 3) && isField (t.getArg! 0))
  guard (t.appArg!.hasFVar || t.appArg!.getUsedConstants.any [`Real.sqrt, `Real.pi, `Real.log].contains)
  return t.appArg!

/-- The least and the greatest value that the hypotheses plainly allow a variable in `ℕ` or `ℤ`. -/
def boundsOf (x : Expr) : MetaM (Option Int × Option Int) := do
  let natural := isNatType (← typeOf x)
  let start : Option Int × Option Int := (if natural then some 0 else none, none)
  (← hypotheses).foldlM (init := start) fun (low, high) h => do
    let some (relation, a, b) := comparison? (← typeOf h) | return (low, high)
    unless relation == .le || relation == .lt do return (low, high)
    let step : Int := (relation == .lt).toNat
    return (if b == x then Option.merge max low (a.int?.map (· + step)) else low,
      if a == x then Option.merge min high (b.int?.map (· - step)) else high)

/-- The variables with both bounds and the number of their values, the fewest first. -/
def boundedVariables (goal : MVarId) : AutoM (Array (Expr × Nat)) := do
  let found ← (← numberVariables goal).filterMapM fun x => do
    let (some low, some high) ← boundsOf x | return none
    return some (x, (high - low + 1).toNat)
  return found.insertionSort (·.2 < ·.2)

end Prove.Auto
