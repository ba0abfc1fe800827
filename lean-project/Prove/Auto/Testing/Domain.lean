import Prove.Auto.Testing.Samples

/-! The values worth trying for a variable, given the conditions on it. -/

namespace Prove.Auto
open Lean Meta

structure Domain where
  values : Array Expr
  /-- No other value meets the conditions. -/
  complete : Bool

def divisors (n : Nat) : Array Nat :=
  let small := Id.run do
    let mut small := #[]
    for d in [1:3000] do
      if d * d > n then break
      if n % d == 0 then small := small.push d
    return small
  distinct (small ++ small.reverse.map (n / ·))

/-- Whether `e` is `a * x + b`, judging by its form. -/
private partial def isLinearIn (x e : Expr) : Bool :=
  e == x || !mentions e x || match operationOn? (fun type => isNumberType type || isField type) e with
    | some (.div, a, b) => (operation? e).isNone && isLinearIn x a && !mentions b x
    | some (.add, a, b) => isLinearIn x a && isLinearIn x b
    | some (.sub, a, b) => !isNatSubtraction e && isLinearIn x a && isLinearIn x b
    | some (.mul, a, b) => !mentions a x && isLinearIn x b || !mentions b x && isLinearIn x a
    | _ => false

private def root (x type a b : Expr) : AutoM Domain := do
  let gap (n : Int) : AutoM Int :=
    return (← number (a.replaceFVar x (numeral type n))) - (← number (b.replaceFVar x (numeral type n)))
  let offset ← gap 0
  let slope := (← gap 1) - offset
  if slope == 0 && offset == 0 then failure
  let solved := slope != 0 && offset % slope == 0 && (-offset / slope ≥ 0 || !isNatType type)
  return ⟨if solved then #[numeral type (-offset / slope)] else #[], true⟩

/-- Whether `e` is made of sums, products and powers, so that over `Nat` it does not fall as `x` grows. -/
private partial def isRisingIn (x e : Expr) : Bool :=
  e == x || !mentions e x || match operation? e with
    | some (.add, a, b) | some (.mul, a, b) => isRisingIn x a && isRisingIn x b
    | some (.pow, a, b) => isRisingIn x a && !mentions b x
    | _ => false

private def risingRoot (x rising other : Expr) : AutoM Domain := do
  let wanted ← number other
  let valueAt (n : Nat) := number (rising.replaceFVar x (mkNatLit n))
  guard ((← valueAt 0) < (← valueAt 1))
  let mut (low, high) := (0, 1)
  while (← valueAt high) < wanted do high := 4 * high
  while low < high do
    let middle := (low + high) / 2
    if (← valueAt middle) < wanted then low := middle + 1 else high := middle
  return ⟨#[mkNatLit low], true⟩

/-- The root of a linear equation in a field, or values next to a bound. -/
private def narrowedInField (x type : Expr) (relation : Relation) (a b : Expr) : AutoM Domain := do
  guard (isLinearIn x a && isLinearIn x b && relation != .ne)
  let gap (q : Rat) : AutoM Rat := do
    let value ← rationalTerm type q
    return (← rational (b.replaceFVar x value)) - (← rational (a.replaceFVar x value))
  let slope := (← gap 1) - (← gap 0)
  guard (slope != 0)
  let root := -(← gap 0) / slope
  if relation == .eq then return ⟨#[← rationalTerm type root], true⟩
  let steps := smallRationals.filter (relation.holds 0 <| slope * ·)
  return ⟨← steps.mapM fun step => rationalTerm type (root + step), false⟩

/-- What one condition, whose only variable is `x`, leaves of its type. Throws if it says nothing of use. -/
private def narrowed (x type condition : Expr) : AutoM Domain := do
  if condition.isAppOfArity ``Membership.mem 5 && condition.appArg! == x then
    guard ([``List, `Finset].any (condition.getArg! 1).isAppOf)
    return ⟨← elementsOf (condition.getArg! 3), true⟩
  if let some (relation, a, b) := comparisonOn? (isField type && isField ·) condition then
    return ← narrowedInField x type relation a b
  if let .forallE name domain (mkApp3 (.const ``Eq _) _ (.app f (.bvar 0)) value) _ := condition then
    if f == x && !mentions value x then return ⟨#[.lam name domain value .default], true⟩
  if let some (.eq, a, b) := comparison? condition then
    if isNumberType type && isLinearIn x a && isLinearIn x b then return ← root x type a b
    for (rising, other) in [(a, b), (b, a)] do
      if isNatType type && isRisingIn x rising && !mentions other x then return ← risingRoot x rising other
  if let some (_, a, b) := condition.eq? then
    if a == x || b == x then return ⟨#[← normalForm (if a == x then b else a)], true⟩
    if b.isAppOfArity ``Option.some 2 && b.appArg! == x then return ⟨((← normalForm a).app2? ``Option.some).toArray.map (·.2), true⟩
  let some (relation, a, b) := comparison? condition | failure
  guard (isNatType type)
  let naturals ← samplesOf type
  if b == x && (relation == .le || relation == .lt) then
    let least := (← number a).toNat
    guard (least > 8)
    return ⟨(Array.range 300).map (mkNatLit <| least + ·), false⟩
  guard (a == x)
  let bound := (← number b).toNat
  match relation with
  | .le | .lt => return ⟨naturals.extract 0 (bound + 1), bound < naturals.size⟩
  | .dvd => guard (bound > 0); return ⟨(divisors bound).map mkNatLit, bound < 3000 * 3000⟩
  | _ => failure

def domainOf (x type : Expr) (conditions : Array Expr) : AutoM Domain := do
  let mut best : Domain := ⟨← samplesOf type, ← isSmallType type⟩
  for condition in conditions do
    if let some domain ← evaluate (narrowed x type condition) then
      let isBetter :=
        if domain.complete == best.complete then domain.values.size < best.values.size else domain.complete
      if isBetter then best := domain
  return best

end Prove.Auto
