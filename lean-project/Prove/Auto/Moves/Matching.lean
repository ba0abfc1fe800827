import Prove.Auto.Moves.Move
import Prove.Auto.Algebra.Fraction

/-! The instances of a universal statement that speak of the terms of a goal. -/

namespace Prove.Auto
open Lean Meta

/-- With its arithmetic worked out, as far as that makes a polynomial. -/
private def normalized (e : Expr) : MetaM Expr := do
  let type ← typeOf e
  unless isNumberType type || isField type do return e
  let (value, unknowns) := (Fraction.read e).run #[]
  if isNatType type && value.numerator.terms.all (·.2 < 0) then return mkNatLit 0
  value.toTerm type unknowns

/-- The applications that are neither logic nor linear arithmetic. -/
def callsIn (formulas : Array Expr) : MetaM (Array Expr) := (subterms formulas).filterM fun t => do
  if !t.isApp || t.hasLooseBVars || t.int?.isSome || (anyCast? t).isSome then return false
  if [``And, ``Or, ``Iff, ``Not, ``Exists, ``Neg.neg].any t.isAppOf then return false
  if let some (relation, _, _) := comparisonOn? (fun _ => true) t then return relation == .dvd
  if let some (operator, a, b) := operationOn? (fun _ => true) t then
    return operator != .add && operator != .sub && (operator != .mul || a.int?.isNone && b.int?.isNone)
  let type ← inferType t
  return !(type.isSort && !type.isProp || (← isProp type) || (← isClass? type).isSome)

/-- Gives the one unknown of a linear pattern the value that makes it `value`. -/
private def solveFor (pattern value : Expr) : MetaM Bool := do
  let #[x] ← getMVars pattern | return false
  let type ← typeOf (.mvar x)
  unless (isNumberType type || isField type) && (← typeOf pattern) == type do return false
  let (⟨gap, _⟩, unknowns) := (Fraction.difference value pattern).run #[.mvar x]
  let slope := gap.coefficient [0]
  let rest := gap - .monomial [0] slope
  if slope == 0 || rest.terms.any (·.1.any (unknowns[·]!.hasExprMVar)) then return false
  let root := Fraction.of rest (-slope)
  if !isField type && root.denominator != 1 || isNatType type && root.numerator.terms.any (·.2 < 0) then return false
  x.assign (← root.toTerm type unknowns)
  return true

/-- Makes a pattern equal to a term. For a function that is a variable, one of its arguments will do. -/
private def unify (pattern term : Expr) : MetaM Bool := do
  unless pattern.getAppNumArgs == term.getAppNumArgs && headName pattern == headName term do return false
  if pattern.getAppFn.isFVar && pattern.getAppFn != term.getAppFn then return false
  if ← withReducibleAndInstances (isDefEq pattern term) then return true
  if (operationOn? (fun _ => true) pattern).isSome then return false
  let pairs := pattern.getAppArgs.zip term.getAppArgs
  unless pattern.getAppFn.isFVar || pairs.all fun (a, b) => a.hasExprMVar || a == b do return false
  pairs.anyM fun (a, b) => solveFor a b

/-- A universal statement, applied to values. -/
structure Specialization where
  /-- One for each binder. Those for its premises are holes. -/
  arguments : Array Expr
  /-- The values of its variables. -/
  values : Array Expr
  premises : Array Expr
  conclusion : Expr
  deriving Inhabited

/-- Finds values for the variables `xs`: by matching while that can be done, and else among the `defaults`. -/
private partial def assign (xs patterns terms : Array Expr) (defaults : Expr → AutoM (Array Expr))
    (finish : AutoM Unit) (isFull : AutoM Bool) : AutoM Unit := do
  let some x ← xs.findM? fun x => return (← instantiateMVars x).isMVar | finish
  let branch (step : MetaM Bool) : AutoM Bool := sandboxed do
    if ← isFull then return true
    unless ← step do return false
    assign xs patterns terms defaults finish isFull
    return true
  let mut matched := false
  for pattern in (← patterns.mapM (instantiateMVars ·)).filter (·.hasExprMVar) do
    for term in terms do
      if headName pattern == headName term then
        matched := (← branch (unify pattern term <&&> (· != pattern) <$> instantiateMVars pattern)) || matched
  unless matched do
    for value in ← defaults (← typeOf x) do discard (branch (isDefEq x value))

/-- At most `limit` instances of the statement that `proof` proves. -/
def instancesOf (proof : Expr) (terms : Array Expr) (defaults : Expr → AutoM (Array Expr)) (limit : Nat) :
    AutoM (Array Specialization) := do
  let found ← IO.mkRef (#[] : Array Specialization)
  discard <| sandboxed <| bounded 3000 do
    let (xs, _, conclusion) ← forallMetaTelescope (← typeOf proof)
    let data ← xs.filterM (isData ·)
    let premises ← (← xs.filterM fun x => return (← isProof x) && (← isClass? (← typeOf x)).isNone).mapM (typeOf ·)
    let finish : AutoM Unit := do
      let values ← data.mapM (instantiateMVars ·)
      if values.any (·.hasExprMVar) || (← found.get).any (·.values == values) then return
      let found' : Specialization := ⟨← xs.mapM (instantiateMVars ·), values, ← premises.mapM (instantiateMVars ·),
        ← instantiateMVars conclusion⟩
      found.modify (·.push found')
    assign data (← callsIn (#[conclusion] ++ premises)) terms defaults finish (return (← found.get).size ≥ limit)
  found.get

/-- The calls that an instance brings in. -/
def Specialization.calls (found : Specialization) : MetaM (Array Expr) := do
  ((← callsIn #[found.conclusion]).filter (!·.hasExprMVar)).mapM fun call => do
    if call.getAppFn.isFVar then return mkAppN call.getAppFn (← call.getAppArgs.mapM (normalized ·)) else return call

/-- The term that proves an instance. Premises at the end that are not easy stay in it. None if it says nothing new. -/
def Specialization.text (found : Specialization) (name : String) (statement : Expr) : AutoM (Option String) := OptionT.run do
  guard (← found.premises.allM fun p => return p.hasFVar || p.hasExprMVar || (← truthOf p) > -2)
  guard (← (← hypotheses).allM fun h => return (← typeOf h) != found.conclusion)
  let binders ← forallTelescope statement fun xs _ => xs.mapM fun x => do
    return (← x.fvarId!.getBinderInfo, ← isData x, (← isProof x) && (← isClass? (← typeOf x)).isNone)
  let mut parts : Array (Option String) := #[]
  let mut premises := found.premises.toList
  for ((_, data, premise), argument) in binders.zip found.arguments do
    if premise then
      let p := premises.head!
      parts := parts.push (← if p.hasExprMVar then pure none else OptionT.lift (sideProof p))
      premises := premises.tail
    else parts := parts.push (← if data then argumentText argument else pure "_")
  let given := (parts.takeWhile (·.isSome)).reduceOption
  guard ((binders.extract given.size).all (·.2.2))
  return joined " " (#[if binders.all (·.1.isExplicit) then name else "@" ++ name] ++ given)

/-- The variables of the goal that have a type. -/
def variablesOfType (type : Expr) : AutoM (Array Expr) := do
  (← dataVariables).filterM fun x => sandboxed do withReducible (isDefEq (← typeOf x) type)

end Prove.Auto
