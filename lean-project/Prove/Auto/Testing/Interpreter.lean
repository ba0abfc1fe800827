import Prove.Auto.Testing.Primitives

/-!
An interpreter for closed terms, many times faster than reduction. It goes through recursions as they were written, so that
no proof of termination stops it. It runs no compiled code of the user's, and no proof rests on it.
-/

namespace Prove.Auto
open Lean Meta Elab

/-- The body of a definition as its author wrote it, with recursive calls by name. -/
def writtenBody (name : Name) : MetaM Expr := do
  let env ← getEnv
  if let some info := Structural.eqnInfoExt.find? env name then return info.value
  if let some info := WF.eqnInfoExt.find? env name then return info.value
  return (← getConstInfo name).value!

/-- Marks the parameters of a function such as `ite`, which must not evaluate all its arguments. -/
private def lazily : Expr → Expr
  | .lam name type body _ => .lam name type (lazily body) .strictImplicit
  | body => body

private def builtinOf (info : ConstantInfo) : MetaM Value := do
  if let some (arity, _) := primitives[info.name]? then return .waiting (.primitive info.name) arity #[]
  match info with
  | .ctorInfo info =>
    let proofs ← forallTelescope info.type fun xs _ => (xs.extract info.numParams).mapM isProof
    return .waiting (.constructor info proofs) (info.numParams + info.numFields) #[]
  | .recInfo info => return .waiting (.recursor info) (info.getMajorIdx + 1) #[]
  | .quotInfo _ => return .waiting (.primitive info.name) info.type.getForallArity #[]
  | _ => return .stuck

/-- A function of numbers that calls itself twice, as `fib` does. It is slow unless its values are remembered. -/
private def branchesOnNumbers (info : ConstantInfo) (body : Expr) : MetaM Bool :=
  isRecursiveDefinition info.name <&&> forallTelescope info.type fun xs _ => do
    let calls := (subterms #[body]).filter (·.isAppOf info.name)
    pure (calls.size > 1 && !xs.isEmpty) <&&> xs.allM (isNumberType <$> typeOf ·)

private def pendingIn (scope : List Value) (lazy : Bool) : Expr → Value
  | .bvar index => scope.getD index .stuck
  | term => .pending scope term lazy

/-- A level takes up to 7 kB of the 8 MB of a stack, and nothing checks for an overflow. -/
private def deepest := 800

mutual

/-- The value of `term` applied to `arguments`. A call in tail position takes no stack. -/
private partial def run (depth : Nat) (scope : List Value) (term : Expr) (arguments : List Value) : AutoM Value := do
  let next : Value ← match term, arguments with
    | .lam .., [] => return .closure scope term
    | .lam _ _ body .strictImplicit, .pending inner argument _ :: rest =>
      return ← run depth (.pending inner argument true :: scope) body rest
    | .lam _ _ body _, .pending inner argument false :: rest =>
      return ← run depth ((← nested depth inner argument) :: scope) body rest
    | .lam _ _ body _, value :: rest => return ← run depth (value :: scope) body rest
    | .letE _ _ value body _, _ => return ← run depth ((← nested depth scope value) :: scope) body arguments
    | .mdata _ inner, _ => return ← run depth scope inner arguments
    | .bvar index, _ => pure (scope.getD index .stuck)
    | .sort _, _ | .forallE .., _ => return .erased
    | .lit (.natVal n), _ => return .number n
    | .lit (.strVal s), _ => return .text s
    | .proj _ index whole, _ => do field depth index (← nested depth scope whole)
    | .app function argument, _ =>
      if term.hasLooseBVars then return ← run depth scope function (pendingIn scope false argument :: arguments)
      closed depth term
    | _, _ => closed depth term
  match next, arguments with
  | .pending inner term _, _ => run depth inner term arguments
  | .closure inner function, _ :: _ => run depth inner function arguments
  | .waiting builtin arity given, _ =>
    let missing := arity - given.size
    let given := given ++ arguments.take missing
    if given.size < arity then return .waiting builtin arity given
    run depth [← applied depth builtin given] (.bvar 0) (arguments.drop missing)
  | _, _ => return next

private partial def nested (depth : Nat) (scope : List Value) (term : Expr) (arguments : List Value := []) : AutoM Value := do
  if depth > deepest then failure
  Core.checkSystem "evaluation"
  run (depth + 1) scope term arguments

private partial def forced (depth : Nat) : Value → AutoM Value
  | .pending scope term _ => nested depth scope term
  | value => pure value

/-- Closed terms are remembered, which spares the instances of each operation and the calls that claims share. -/
private partial def closed (depth : Nat) (term : Expr) : AutoM Value := do
  let table := (← read).values
  if let some known := (← table.get)[term]? then return known
  let value ← match term with
    | .app function argument => nested depth [] function [.pending [] argument false]
    | .const name _ => constant depth name
    | .fvar x => do ((← getLCtx).find? x |>.bind (·.value?)).elim (pure .stuck) (nested depth [] ·)
    | _ => pure .stuck
  unless term.hasFVar || term.hasExprMVar do table.modify (·.insert term value)
  return value

private partial def constant (depth : Nat) (name : Name) : AutoM Value := do
  if let some standIn := (← (← read).values.get)[mkConst name]? then return standIn
  let info ← getConstInfo name
  if info.type.getForallBody.isSort || info.isTheorem || (← isProp info.type) then return .erased
  if primitives.contains name || !info.isDefinition then return ← builtinOf info
  let env ← getEnv
  let isLazy := isAuxRecursor env name || Compiler.hasMacroInlineAttribute env name || name.isInternalDetail && !isPrivateName name
  let body ← writtenBody name
  if ← branchesOnNumbers info body then return .waiting (.primitive name) info.type.getForallArity #[]
  nested depth [] (if isLazy && !isMatcherCore env name then lazily body else body)

private partial def field (depth index : Nat) : Value → AutoM Value
  | .data _ fields => pure (fields.getD index .stuck)
  | .text s => if index > 0 then pure .erased else closed depth (mkApp (mkConst ``ByteArray.mk) (toExpr s.toUTF8.data))
  | .erased => pure .erased
  | _ => pure .stuck

private partial def applied (depth : Nat) (builtin : Builtin) (arguments : Array Value) : AutoM Value := do
  match builtin with
  | .constructor info proofs =>
    return .data info (← proofs.mapIdxM fun i isProof => if isProof then pure .erased else forced depth arguments[info.numParams + i]!)
  | .recursor info => recursion depth info arguments
  | .primitive name =>
    if name == ``Quot.mk then return .quotient (← forced depth arguments.back!)
    if name == ``Quot.lift then
      let .quotient member ← forced depth arguments.back! | return .stuck
      return .pending [member, arguments[3]!] (.app (.bvar 1) (.bvar 0)) false
    let arguments ← arguments.mapM (forced depth)
    let some (_, operation) := primitives[name]? | remembered depth name arguments
    match operation arguments with
    | some (.inl value) => return value
    | some (.inr term) => closed depth term
    | none => return .stuck

private partial def remembered (depth : Nat) (function : Name) (arguments : Array Value) : AutoM Value := do
  let some numbers := arguments.mapM (·.number?) | return .stuck
  let (table, call) := ((← read).values, mkAppN (mkConst function) (numbers.map toExpr))
  if let some known := (← table.get)[call]? then return known
  let value ← nested depth [] (← writtenBody function) arguments.toList
  table.modify (·.insert call value)
  return value

/-- The case of a recursor that applies. Its induction hypotheses are lazy, since `casesOn` does not use them. -/
private partial def recursion (depth : Nat) (info : RecursorVal) (arguments : Array Value) : AutoM Value := do
  let major ← forced depth arguments.back!
  let (index, fields) ← match major with
    | .data constructor fields => pure (constructor.cidx, fields)
    | .number n =>
      if info.name == ``Nat.rec then pure (if n == 0 then (0, #[]) else (1, #[.number (n - 1)]))
      else pure (if n < 0 then (1, #[.number (-n - 1)]) else (0, #[major]))
    | .text _ => pure (0, #[← field depth 0 major, .erased])
    | .erased => pure (0, .replicate (info.rules.head?.elim 0 (·.nfields)) .erased)
    | _ => return .stuck
  let some rule := info.rules[index]? | return .stuck
  let scope := (arguments.extract 0 info.getFirstIndexIdx ++ fields).toListRev
  let body := rule.rhs.getLambdaBody
  let parts := (body.getAppArgs.map (pendingIn scope true)).push (pendingIn scope true body.getAppFn)
  return .pending parts.toList (mkAppN (.bvar (parts.size - 1)) ((Array.range (parts.size - 1)).map .bvar)) false

end

/-- Throws if it takes too long. -/
def interpret (term : Expr) : AutoM Value := do run 0 [] (← instantiateMVars term) []

/-- To be called before anything is evaluated. -/
def prepareReduction : AutoM Unit := do
  let table := (← read).values
  if (← table.get).contains (mkConst ``Array.uget) then return
  for (name, text) in standIns do
    let some info := (← getEnv).find? name | continue
    let elaborated : TermElabM Expr := do Term.elabTermEnsuringType (← parse `term text) info.type
    let some body ← liftM (m := MetaM) (observing? (Term.withoutErrToSorry (Term.withSynthesize elaborated)).run') | continue
    let body ← instantiateMVars body
    table.modify (·.insert (mkConst name) (.closure [] body))

end Prove.Auto
