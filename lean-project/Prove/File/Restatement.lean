import Prove.Base.Session

/-! Telling an answer from the question said over again. -/

namespace Prove
open Lean Meta

/-- Operators that describe a value without saying what it is. -/
private def descriptions : List Name :=
  [``Classical.choose, ``Classical.choice, ``Classical.epsilon, ``Exists.choose, ``Inhabited.default,
   ``Classical.ofNonempty, ``Classical.propDecidable, `Nat.find, `SupSet.sSup, `InfSet.sInf, `iSup, `iInf,
   `Filter.limUnder, `limUnder, `Nat.card, `Set.ncard, `Set.encard]

/--
Operators that run over a range, by the last part of their names. A question that has one asks for a form without it.
-/
private def aggregates : List String :=
  ["sum", "prod", "foldl", "foldr", "fold", "card", "length", "count", "countP", "tsum", "integral"]

/-- A term with all its variables made alike, since the answer and the question each bind their own. -/
private partial def shapeOf (term : Expr) : Expr :=
  term.replace fun
    | .bvar _ | .fvar _ => mkConst `_variable
    | .mdata _ inner => shapeOf inner
    | _ => none

private def bodyOf : Expr → Expr
  | .lam _ _ body _ => bodyOf body
  | term => term

private def isLiteral (term : Expr) : Bool :=
  !term.isApp || term.int?.isSome || term.isAppOf ``OfScientific.ofScientific

/-- Whether `answer` holds what the statement compares it with. -/
private def repeatsOtherSide (statement answer : Expr) : Bool :=
  let value := bodyOf (shapeOf answer)
  let holds (side other : Expr) := bodyOf side == value && !isLiteral (bodyOf other) && (bodyOf other).occurs value
  Option.isSome <| (shapeOf statement).find? fun part =>
    (part.isAppOfArity ``Eq 3 || part.isAppOfArity ``LE.le 4 || part.isAppOfArity ``Iff 2) &&
      (holds part.appArg! part.appFn!.appArg! || holds part.appFn!.appArg! part.appArg!)

private def withoutAnswer (statement answer : Expr) : Expr :=
  let answer := shapeOf answer
  (shapeOf statement).replace fun part => if part == answer || part == bodyOf answer then mkConst `_answer else none

/-- Whether `answer` has a quantified property that the question has too. -/
private def repeatsProperty (question answer : Expr) : Bool :=
  ((shapeOf answer).find? fun part =>
    (part.isAppOfArity ``Exists 2 || part.isForall && part.bindingBody!.isApp) && part.occurs question).isSome

/-- Why a value is no answer. `statement` is the question with the value in it. -/
def restatement (session : Session) (statement answer : Expr) : MetaM (Option String) := do
  let answer := answer.consumeMData
  if (← inferType answer).isProp then
    return if answer.isConstOf ``True || answer.isConstOf ``False then none
      else "a yes-or-no answer must be `True` or `False`"
  let env ← getEnv
  for name in answer.getUsedConstants do
    if descriptions.contains name || isRecCore env name || isAuxRecursor env name then
      return s!"`{name}` describes a value without giving it"
    if (← session.owns env name) && (env.find? name matches some (.defnInfo _)) && !isAuxiliary name &&
      !(← isInstance name) then
      return s!"it is given in terms of the problem's own `{userName name}`"
  let statement ← Core.betaReduce statement
  if repeatsOtherSide statement answer then return "it repeats the other side of the statement"
  let question := withoutAnswer statement answer
  if repeatsProperty question answer then return "it repeats the property that the statement asks about"
  let asked := question.getUsedConstants ++ (← dependencies session env question.getUsedConstants).flatMap meaning
  let isAggregate (name : Name) := name.componentsRev.head?.any (aggregates.contains ·.toString)
  if let some name := answer.getUsedConstants.find? isAggregate then
    if asked.any isAggregate then return s!"it has `{name}` where a closed form is asked for"
  return none

end Prove
