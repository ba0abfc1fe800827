import Prove.Auto.Lemmas.Values

/-! Which equations would be of no use, however true. -/

namespace Prove.Auto
open Lean Meta

/-- Whether `e` is an instance of the pattern, so that rewriting with the equation would not end. -/
partial def instanceOf (xs : Array Expr) (pattern e : Expr) : Bool :=
  xs.contains pattern || pattern == e
    || (pattern.isApp && e.isApp && instanceOf xs pattern.appArg! e.appArg! && instanceOf xs pattern.appFn! e.appFn!)

/-- Whether the term holds a call that an equation of its definition applies to. -/
def evaluates (term : Expr) : AutoM Bool := do
  let definitions := (← read).definitions
  (subterms #[substitute term #[] #[]]).anyM fun call => do
    if call.isAppOfArity ``HAppend.hAppend 6 then return ← isConstructorApp call.appFn!.appArg!
    let name := headName call
    unless (definitions.contains name || (← isRecursiveDefinition name)) && (← hasPatterns name) do return false
    ((← getEqnsFor? name).getD #[]).anyM fun equation => do
      forallTelescope (substitute (← getConstInfo equation).type #[] #[]) fun xs body =>
        return !(← xs.anyM (isProof ·)) && instanceOf xs body.appFn!.appArg! call

/-- The other definitions that rest on this function. They do not explain it. -/
def builtOn (function : Name) : AutoM (Array Name) := do
  ((← read).definitions.erase function).filterM fun name => do
    (← definitionsIn #[.const name []]).anyM fun used => return (← writtenBody used).getUsedConstants.contains function

/-- The calls inside `left` that hold some of its variables. -/
private def innerCalls (xs : Array Expr) (left : Expr) : Array Expr :=
  (subterms left.getAppArgs).filter fun t => t.isApp && xs.any (mentions t)

/-- Whether `right`, which has `size` functions, is no simpler than `left`. -/
def isRedundant (xs : Array Expr) (left right : Expr) (size : Nat) : AutoM Bool := do
  let inner := innerCalls xs left
  let isUnfolding : AutoM Bool := do
    return !(← isRecursiveCall left) && (← writtenBody (headName left)).getUsedConstants.contains (headName right)
  if ← pure (inner.isEmpty && (← read).definitions.contains (headName left)) <&&> isRecursiveCall right <&&> isUnfolding then return true
  let parts := subterms #[right]
  let isKept (call : Expr) := parts.any fun t => t.getAppFn == call.getAppFn
    && t.getAppArgs.all call.getAppArgs.contains && call.getAppArgs.all t.getAppArgs.contains
  if size > inner.size && inner.any isKept then return true
  if right.getAppFn == left.getAppFn then
    let reshuffles := !inner.isEmpty
      && inner.all fun call => parts.any (headName · == headName call) && call.getAppFn != left.getAppFn
    return reshuffles || size > inner.size + 1 && (← evaluates right)
  let repeats := (right.app2? ``or <|> right.app2? ``and).any fun (a, b) => a == b
  return repeats || (← evaluates right) || size > inner.size && (← builtOn (headName left)).contains (headName right)

/-- Whether two calls of one function have equal arguments at all the points, so that it is those that are equal. -/
def haveEqualArguments (values : Values) (xs : Array Expr) (points : Array (Array Expr)) (left right : Expr) :
    AutoM Bool := do
  if left.getAppFn != right.getAppFn then return false
  ((left.getAppArgs.zip right.getAppArgs).filter fun (a, b) => a != b).allM fun (a, b) => points.allM fun point => do
    let valueAt (e : Expr) := do valueOf values (← typeOf a) (substitute e xs point)
    return (← valueAt a) == (← valueAt b)

end Prove.Auto
