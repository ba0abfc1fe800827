import Prove.Auto.Mathlib.Shape
import Prove.Auto.Algebra.Certificate

/-! Closed real terms in floating point. That serves to guess what is then proved. -/

namespace Prove.Auto
open Lean Meta

private def functions : List (Name × Nat × (Float → Float)) := [
  (`Real.sqrt, 1, fun x => (max 0 x).sqrt), (`Real.log, 1, (·.abs.log)), (`Real.exp, 1, (·.exp)), (`Real.sin, 1, (·.sin)),
  (`Real.cos, 1, (·.cos)), (`Real.tan, 1, (·.tan)), (``Neg.neg, 3, (-·)), (``Inv.inv, 3, (1 / ·)), (`abs, 4, (·.abs))]

partial def approximate (e : Expr) : OptionT AutoM Float := do
  let e := e.headBeta
  if e.isConstOf `Real.pi then return Float.acos (-1)
  if let some (base, a) := e.app2? `Real.logb then return (← approximate a).abs.log / (← approximate base).abs.log
  if let some (arity, f) := functions.lookup (headName e) then
    if e.getAppNumArgs == arity then return f (← approximate e.appArg!)
  let some (operator, a, b) := operationOn? isOrderedField e | toFloat <$> OptionT.mk (evaluate (rational e))
  let (x, y) := (← approximate a, ← approximate b)
  match operator with
  | .add => return x + y | .sub => return x - y | .mul => return x * y | .div => return x / y | .pow => return x.pow y
  | .mod => failure

/-- By how much `b` exceeds `a`. -/
def approximateGap (a b : Expr) : OptionT AutoM Float := return (← approximate b) - (← approximate a)

/-- The fraction with a small denominator that a value seems to be. -/
def simpleFraction? (x : Float) : Option Rat :=
  let q := fractionNear x 1e-9
  if q.den ≤ 1000 && (toFloat q - x).abs < 1e-11 then some q else none

/-- Proves a closed inequality in the square roots of numerals. -/
def byBounds (e : Expr) : String :=
  let numerals := ((subterms #[e]).filterMap (·.app1? `Real.sqrt)).filterMap (·.nat?)
  let hints := numerals.flatMap fun n => #[s!"Real.sqrt_nonneg {n}", s!"Real.sq_sqrt (show (0 : ℝ) ≤ {n} by norm_num)"]
  s!"first | positivity | nlinarith{bracketed hints}"

/-- The tactic that proves an easy inequality in a field. A closed one is tried only if it seems to hold. -/
def signProof (p : Expr) : AutoM (Option String) := do
  let some (_, a, b) := comparisonOn? isOrderedField p | return none
  let some gap ← if p.hasFVar then pure none else (approximateGap a b).run | tacticFor p
  if gap < 0 then return none else tacticFor p #["positivity", "norm_num", byBounds p]

/-- As `truthOf`. Where that cannot tell, real comparisons are judged in floating point. -/
partial def likelyTruth (p : Expr) : AutoM Truth := do
  let truth ← truthOf p
  if truth != 0 then return truth
  let p ← if (membership? p).isSome then whnf p else pure p.headBeta
  if let some (a, b) := p.and? then return min (← likelyTruth a) (← likelyTruth b)
  if let some (a, b) := p.app2? ``Or then return max (← likelyTruth a) (← likelyTruth b)
  let some (relation, a, b) := comparisonOn? isOrderedField p | return 0
  let some gap ← (approximateGap a b).run | return 0
  return if relation.holds 0 (if gap.abs < 1e-9 then 0 else if gap > 0 then 1 else -1) then 1 else -1

end Prove.Auto
