import Prove.Auto.Testing.Interpreter

/-! The values of closed terms, as numbers, verdicts and terms. -/

namespace Prove.Auto
open Lean Meta

/-- What a `Decidable` instance says, if it can be evaluated. -/
def verdictOf (proposition decision : Expr) : AutoM (Option Bool) := do
  let .data verdict _ ← interpret (mkApp2 (mkConst ``Decidable.decide) proposition decision) | return none
  return verdict.name == ``Bool.true

/-- The instance that decides a proposition. That of a relation is looked for once, for any arguments. -/
def decisionOf (p : Expr) : AutoM (Option Expr) := do
  let search (p : Expr) : MetaM (Option Expr) := synthInstance? (mkApp (mkConst ``Decidable) p)
  let parameters := (← getFunInfo p.getAppFn).paramInfo
  let isPlain (pair : ParamInfo × Expr) := pair.1.isExplicit && !pair.1.hasFwdDeps && !pair.2.isLambda
  let arguments := ((parameters.zip p.getAppArgs).reverse.takeWhile isPlain).reverse.map (·.2)
  let relation := p.getBoundedAppFn arguments.size
  let table := (← read).decisions
  unless (← table.get).contains relation do
    let general ← forallBoundedTelescope (← inferType relation) arguments.size fun xs _ => do
      (← search (mkAppN relation xs)).mapM (mkLambdaFVars xs ·)
    table.modify (·.insert relation general)
  if let some general := (← table.get)[relation]?.join then return mkAppN general arguments else search p

/-- The value of a `Nat` or an `Int`. -/
partial def number (e : Expr) : AutoM Int := do
  if let some n := e.int? then return n
  if let some n := cast? e then return ← number n
  if let some (operator, a, b) := operation? e then
    let x ← number a
    let y ← number b
    return ← match operator with
      | .add => pure (x + y) | .mul => pure (x * y) | .div => pure (x / y) | .mod => pure (x % y)
      | .sub => pure (if x < y && isNatSubtraction e then 0 else x - y)
      | .pow => if (x.natAbs.log2 + 1) * y.toNat ≤ mostBits then pure (x ^ y.toNat) else failure
  let .number n ← interpret e | failure
  return n

def numeral (type : Expr) (n : Int) : Expr := if isNatType type then mkNatLit n.toNat else toExpr n

/-- Throws if it is stuck or holds a function. -/
partial def Value.toTerm (type : Expr) (value : Value) : MetaM Expr := withIncRecDepth do
  match value with
  | .number n => return numeral (← if isNumberType type then pure type else whnfD type) n
  | .text s => return toExpr s
  | .erased => guard (← isProp type); return mkApp (mkConst ``lcProof) type
  | .data info fields =>
    if info.induct == ``Char then return toExpr (Char.ofNat (← value.number?.getM).toNat)
    let type ← if type.isAppOf info.induct then pure type else withTransparency .all (whnf type)
    guard (type.isAppOf info.induct)
    let (levels, parameters) := (type.getAppFn.constLevels!, type.getAppArgs.extract 0 info.numParams)
    let signature ← instantiateForall (info.type.instantiateLevelParams info.levelParams levels) parameters
    let (term, _) ← fields.foldlM (init := (mkAppN (.const info.name levels) parameters, signature)) fun (term, rest) field => do
      let argument ← field.toTerm rest.bindingDomain!.cleanupAnnotations
      return (term.app argument, rest.bindingBody!.instantiate1 argument)
    return term
  | _ => failure

/-- Constructors and numerals all the way down. Throws if the term is stuck or is a function. -/
def normalForm (e : Expr) : AutoM Expr := do
  if (operation? e).isSome && e.getAppNumArgs == 6 then return numeral (e.getArg! 0) (← number e)
  (← interpret e).toTerm (← typeOf e)

/-- What is left of a closed term when the `if`s and `match`es at its head have been gone through. -/
partial def branchTaken (e : Expr) : AutoM Expr := do
  let e := e.consumeMData.headBeta
  if let .letE _ _ value body _ := e then return ← branchTaken (body.instantiate1 value)
  if e.isIte || e.isDIte then
    let condition := e.getArg! 1
    let some holds ← verdictOf condition (e.getArg! 2) | failure
    let arm := e.getArg! (if holds then 3 else 4)
    return ← branchTaken (if e.isIte then arm else arm.app (mkApp (mkConst ``lcProof) (if holds then condition else mkNot condition)))
  let some matcher ← matchMatcherApp? e | return e
  let discrs ← matcher.discrs.mapM fun term => normalForm term <|> pure term
  let .reduced arm ← withTransparency .all (reduceMatcher? { matcher with discrs }.toExpr) | failure
  branchTaken arm

/-- Runs one evaluation, which may fail or be too long. -/
def evaluate (x : AutoM α) : AutoM (Option α) :=
  bounded 600 <| withTheReader Core.Context (fun context => { context with maxRecDepth := 3000 }) x

/-- Gives values to variables, and sets the universe parameters to zero. -/
def substitute (e : Expr) (xs values : Array Expr) : Expr :=
  let e := (e.abstractRange values.size xs).instantiateRev values
  if !e.hasLevelParam then e else
    let parameters := (collectLevelParams {} e).params.toList
    e.instantiateLevelParams parameters (parameters.map fun _ => .zero)

end Prove.Auto
