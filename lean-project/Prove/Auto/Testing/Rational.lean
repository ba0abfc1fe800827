import Prove.Auto.Testing.Reduce

/-! The values of closed terms that the interpreter cannot give: rational numbers in `ℚ`, `ℝ` and `ℂ`, and finite sets. -/

namespace Prove.Auto
open Lean Meta

/-- The elements of a `List` or a `Finset`. -/
def elementsOf (collection : Expr) : AutoM (Array Expr) := do
  let list ← match ← interpret collection with
    | .data _ #[.quotient list, .erased] => pure list
    | list => pure list
  let element := (← whnfR (← typeOf collection)).appArg!
  (← list.elements?.getM).mapM (·.toTerm element)

def Relation.holds : Relation → Rat → Rat → Bool
  | .eq, a, b => a == b | .ne, a, b => a != b | .le, a, b => a ≤ b | .lt, a, b => a < b
  | .dvd, a, b => a != 0 || b == 0

private def power (base : Rat) (exponent : Int) : AutoM Rat := do
  guard (((base.num.natAbs * base.den).log2 + 1) * exponent.natAbs ≤ 100000)
  return base ^ exponent

private def exactRoot (q : Rat) : AutoM Rat := do
  let root (n : Nat) : Nat := n.toFloat.sqrt.toUInt64.toNat
  let guess := mkRat (root q.num.toNat) (root q.den)
  guard (q ≤ 0 || guess * guess == q)
  return guess

/-- Throws if the value is not rational, or cannot be computed. -/
partial def rational (e : Expr) : AutoM Rat := withIncRecDepth do
  let e := e.cleanupAnnotations.headBeta
  if let some n := e.int? then return n
  if let some inner := anyCast? e then return ← rational inner
  if let some (operator, a, b) := operationOn? isField e then
    let (x, y) := (← rational a, ← rational b)
    return ← match operator with
      | .add => pure (x + y) | .sub => pure (x - y) | .mul => pure (x * y) | .div => pure (x / y)
      | .pow => if y.den == 1 then power x y.num else failure
      | .mod => failure
  if isBigOperator e then
    let values ← (← elementsOf (e.getArg! 3)).mapM fun x => rational (e.appArg!.app x)
    return if e.isAppOf `Finset.sum then values.foldl (· + ·) 0 else values.foldl (· * ·) 1
  match e.getAppFnArgs with
  | (``Neg.neg, #[_, _, a]) => return -(← rational a)
  | (``Inv.inv, #[_, _, a]) => return 1 / (← rational a)
  | (`abs, #[_, _, _, a]) => let x ← rational a; return if x < 0 then -x else x
  | (``Max.max, #[_, _, a, b]) => let (x, y) := (← rational a, ← rational b); return if x < y then y else x
  | (``Min.min, #[_, _, a, b]) => let (x, y) := (← rational a, ← rational b); return if x < y then x else y
  | (`Real.sqrt, #[a]) => exactRoot (← rational a)
  | (`Int.floor, #[_, _, _, _, a]) => return (← rational a).floor
  | (`Int.ceil, #[_, _, _, _, a]) => return (← rational a).ceil
  | (``OfScientific.ofScientific, #[_, _, digits, sign, exponent]) =>
    return OfScientific.ofScientific (← number digits).toNat (sign.isConstOf ``true) (← number exponent).toNat
  | (``ite, #[_, condition, decision, a, b]) =>
    if let some (relation, x, y) := comparisonOn? isField condition then
      return ← rational (if relation.holds (← rational x) (← rational y) then a else b)
    let some holds ← verdictOf condition decision | failure
    rational (if holds then a else b)
  | (name, _) =>
    if isNumberType (← typeOf e) then return ← number e
    guard ((← read).definitions.contains name)
    let some unfolded ← withTransparency .all (unfoldDefinition? e) | failure
    rational (← whnfCore unfolded)

def rationalTerm (type : Expr) (q : Rat) : MetaM Expr := do
  let size ← mkNumeral type q.num.natAbs
  let signed ← if q < 0 then mkAppM ``Neg.neg #[size] else pure size
  if q.den == 1 then return signed else mkAppM ``HDiv.hDiv #[signed, ← mkNumeral type q.den]

/-- The simplest first. -/
def smallRationals : Array Rat :=
  #[0, 1, -1, 2, 1 / 2, -2, 3, -1 / 2, 1 / 3, 4, -3, 3 / 2, 1 / 4, 5, -4, 2 / 3, 10, -1 / 3, 1 / 10, 6, -5, 9, -3 / 2, 7,
    8, -10, 3 / 4, 5 / 2, 100, 1 / 100, 9 / 10, 11 / 10, -100, 1000]

end Prove.Auto
