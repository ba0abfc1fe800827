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

/-- The fraction with a small denominator that a value seems to be. -/
def simpleFraction? (x : Float) : Option Rat :=
  let q := fractionNear x 1e-9
  if q.den ≤ 1000 && (toFloat q - x).abs < 1e-11 then some q else none

end Prove.Auto
