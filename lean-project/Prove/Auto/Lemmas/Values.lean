import Prove.Auto.Moves.Move

/-! Points at which terms are compared, and their values there. -/

namespace Prove.Auto
open Lean Meta

/-- The values of closed terms met so far. None where evaluation failed. -/
abbrev Values := IO.Ref (Std.HashMap Expr (Option Expr))

def valueOf (values : Values) (type term : Expr) : AutoM (Option Expr) := do
  if let some known := (← values.get)[term]? then return known
  let value ← if type.isForall then pure (some term) else if !type.isProp then bounded 80 (normalForm term) else
    let truth ← truthOf term
    pure (if truth == 0 then none else some (mkConst (if truth > 0 then ``True else ``False)))
  values.modify (·.insert term value)
  return value

/-- Values for the types, instances and variables of a pattern. Numbers stay below `reach`. -/
def samplePoint (xs : Array Expr) (seed : Nat) (reach := 5) : AutoM (Option (Array Expr)) := do
  let mut point := #[]
  let mut types := #[]
  for x in xs do
    let type := substitute (← typeOf x) xs point
    if ← isProp type then
      if (← truthOf type) ≤ 0 then return none
      point := point.push (mkApp (mkConst ``lcProof) type)
      continue
    let samples ← samplesOf type
    if samples.isEmpty then return none
    -- Unary numbers have few samples and grow fast under multiplication.
    let count := min samples.size (if isNumberType type then reach else if samples.size == 10 then 4 else 8 * reach)
    let rank := types.count type
    let index := if seed == 0 then count - 1 - (rank + if isNumberType type then 1 else 0) % count
      else pick (hash (seed, rank, type)) count
    point := point.push samples[index]!
    types := types.push type
  return point

end Prove.Auto
