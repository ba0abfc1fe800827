import Prove.Auto.Testing.Copies

/-! The values of closed terms, by reduction. No compiled code of the user's is run. -/

namespace Prove.Auto
open Lean Meta

def reduceHead (e : Expr) : AutoM Expr := do
  let { copied, fastGrowing, .. } ← read
  let fastGrowing ← fastGrowing.get
  if !fastGrowing.isEmpty && e.getUsedConstants.any fastGrowing.contains then
    guard (e.find? (·.rawNatLit?.any (· > 14))).isNone
  let env ← getEnv
  withTransparency .all (whnf (if (← copied.get) == some true then useCopies env e else e))

/-- What a `Decidable` instance says, if it reduces. Its own constructors differ between releases. -/
def verdictOf (proposition decision : Expr) : AutoM (Option Bool) := do
  let verdict ← reduceHead (mkApp2 (mkConst ``Decidable.decide) proposition decision)
  return [true, false].find? (toExpr · == verdict)

/-- The value of a `Nat` or an `Int`. Arithmetic is done here, which is several times faster than unfolding it. -/
partial def number (e : Expr) : AutoM Int := do
  if let some n := e.int? then return n
  if let some n := cast? e then return ← number n
  if let some (operator, a, b) := operation? e then
    let x ← number a
    let y ← number b
    return ← match operator with
      | .add => pure (x + y) | .mul => pure (x * y) | .div => pure (x / y) | .mod => pure (x % y)
      | .sub => pure (if x < y && isNatSubtraction e then 0 else x - y)
      | .pow => if (x.natAbs.log2 + 1) * y.toNat ≤ 100000 then pure (x ^ y.toNat) else failure
  if e.isAppOfArity `Nat.sqrt 1 then return (← number e.appArg!).toNat.toFloat.sqrt.toUInt64.toNat
  match ← reduceHead e with
  | .lit (.natVal n) => return n
  | .const ``Nat.zero _ => return 0
  | .app (.const ``Nat.succ _) n => return (← number n) + 1
  | .app (.const ``Int.ofNat _) n => number n
  | .app (.const ``Int.negSucc _) n => return -(← number n) - 1
  | _ => failure

def numeral (type : Expr) (n : Int) : Expr := if isNatType type then mkNatLit n.toNat else toExpr n

/-- Constructors and numerals all the way down. Throws if the term is stuck or is a function. -/
partial def normalForm (e : Expr) : AutoM Expr := do
  if e.int?.isSome && (e.getAppArgs[0]?.any isNumberType) then return e
  if (operation? e).isSome && e.getAppNumArgs == 6 then return numeral (e.getArg! 0) (← number e)
  let e ← reduceHead e
  if let .lit literal := e then return if let .natVal n := literal then mkNatLit n else e
  let .ctorInfo info ← getConstInfo (headName e) | failure
  if info.induct == ``Nat || info.induct == ``Int then return numeral (mkConst info.induct) (← number e)
  let arguments := e.getAppArgs
  let fields ← (arguments.extract info.numParams arguments.size).mapM fun field => do
    if info.induct != ``List && (← isProof field) then pure field else normalForm field
  return mkAppN e.getAppFn (arguments.extract 0 info.numParams ++ fields)

/-- Runs one evaluation, which may fail or be too long. -/
def evaluate (x : AutoM α) : AutoM (Option α) :=
  bounded 600 <| withTheReader Core.Context (fun context => { context with maxRecDepth := 3000 }) x

/-- Whether the number of its digits grows exponentially. Arithmetic on such numbers cannot be interrupted. -/
private def growsFast (name : Name) : AutoM Bool := do
  let info ← getConstInfo name
  let domains ← forallTelescope info.type fun xs range => do
    if isNumberType range then xs.mapM (typeOf ·) else pure #[]
  unless !domains.isEmpty && domains.all isNumberType && info.levelParams.isEmpty do return false
  [4, 7, 10, 13].anyM fun n => do
    let value ← evaluate (number (mkAppN (mkConst name) (domains.map (numeral · n))))
    return value.any (·.natAbs.log2 > 400)

/-- To be called before anything is evaluated. -/
def prepareReduction : AutoM Unit := do
  let { definitions, copied, fastGrowing, .. } ← read
  if (← copied.get).isSome then return
  copied.set (← addCopies definitions)
  fastGrowing.set (← definitions.filterM growsFast)

/-- Gives values to variables, and sets the universe parameters to zero. -/
def substitute (e : Expr) (xs values : Array Expr) : Expr :=
  let e := (e.abstractRange values.size xs).instantiateRev values
  if !e.hasLevelParam then e else
    let parameters := (collectLevelParams {} e).params.toList
    e.instantiateLevelParams parameters (parameters.map fun _ => .zero)

end Prove.Auto
