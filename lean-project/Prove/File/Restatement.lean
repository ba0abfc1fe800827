import Prove.File.Question
import Prove.File.Skeleton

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

private def mostUnfoldings := 4

/-- Unfolds the definition at the head of a term, or of the body of a function or a set. Fails at recursion. -/
private partial def unfoldHead (term : Expr) : MetaM Expr := do
  let term ← withoutPlumbing term
  if term.isLambda then return ← lambdaTelescope term fun bound body => do mkLambdaFVars bound (← unfoldHead body)
  if ← isRecursiveDefinition term.getAppFn.constName then failure
  (← unfoldDefinition? term).getDM failure

/-- A term, and what it becomes as it is unfolded. -/
private def unfoldings (term : Expr) : MetaM (Array Expr) := do
  let mut forms := #[term]
  for _ in [0:mostUnfoldings] do
    let some form ← withinLimits (unfoldHead forms.back!) | break
    forms := forms.push form
  return forms

/-- Whether `side` is the answer, and holds `other`. The variables in scope keep their names. -/
private def repeats (question : Question) (side other : Expr) : MetaM Bool := do
  unless question.isAnswer side do return false
  let scope ← getLCtx
  let some given ← withinLimits (skeletonOf scope side) | return false
  (← unfoldings other).anyM fun form => do
    let asked ← withinLimits (skeletonOf scope form)
    return asked.any fun asked => !isValue asked && isPartOf asked given

/-- The two terms that a proposition compares. -/
private def sidesOf? (part : Expr) : Option (Expr × Expr) :=
  if [(``Eq, 3), (``Iff, 2), (``LE.le, 4), (``GE.ge, 4)].any fun (name, arity) => part.isAppOfArity name arity then
    some (part.appFn!.appArg!, part.appArg!)
  else none

/-- Whether the answer holds what the statement compares it with, draws from it, or draws it from. -/
private def repeatsOtherSide (question : Question) : MetaM Bool := do
  let found ← IO.mkRef false
  let compare (left right : Expr) : MetaM Unit := do
    if ← repeats question left right <||> repeats question right left then found.set true
  forEachExpr question.statement fun part => (sidesOf? part).forM fun (left, right) => compare left right
  forallTelescope question.statement fun variables conclusion => do
    for hypothesis in ← variables.filterM (isProof ·) do compare (← inferType hypothesis) conclusion
  found.get

/-- Whether the answer has a quantified property that the rest of the statement has too. -/
private def repeatsProperty (answer rest : Expr) : Bool :=
  (answer.find? fun part => isQuantified part && part.occurs rest).isSome

/-- Why a value is no answer. -/
def restatement (session : Session) (question : Question) : MetaM (Option String) := do
  let answer := question.answer
  if (← inferType answer).isProp then
    return if answer.isConstOf ``True || answer.isConstOf ``False then none
      else "a yes-or-no answer must be `True` or `False`"
  let env ← getEnv
  for name in answer.getUsedConstants do
    if descriptions.contains name || isRecCore env name || isAuxRecursor env name then
      return s!"`{name}` describes a value without giving it"
    if ← isOwnDefinition session name then return s!"it is given in terms of the problem's own `{userName name}`"
  let some given ← withinLimits (skeletonOf {} answer) | return "it takes too long to reduce to be a closed form"
  if ← repeatsOtherSide question then return "it repeats the other side of the statement"
  let rest ← question.withoutAnswer
  if (← withinLimits (skeletonOf {} rest)).any (repeatsProperty given) then
    return "it repeats the property that the statement asks about"
  let asked := rest.getUsedConstants ++ (← dependencies session env rest.getUsedConstants).flatMap meaning
  let isAggregate (name : Name) := name.componentsRev.head?.any (aggregates.contains ·.toString)
  if let some name := answer.getUsedConstants.find? isAggregate then
    if asked.any isAggregate then return s!"it has `{name}` where a closed form is asked for"
  return none

end Prove
