import Prove.Base.Session

/-! A statement with an answer in it, and where in it the answer stands. -/

namespace Prove
open Lean Meta

/-- None if `action` fails or takes long. The limit is a count and not a time, so that every run agrees. -/
def withinLimits (action : MetaM α) (heartbeats := 5000) : MetaM (Option α) :=
  let limit (context : Core.Context) := { context with maxHeartbeats := heartbeats * 1000, maxRecDepth := 2000 }
  tryCatchRuntimeEx (withCurrHeartbeats <| withTheReader Core.Context limit (some <$> action)) fun _ => pure none

def isOwnDefinition (session : Session) (name : Name) : MetaM Bool := do
  let env ← getEnv
  return (← session.owns env name) && env.find? name matches some (.defnInfo _) && !isAuxiliary name &&
    !(← isInstance name)

/-- Lean moves a definition's proofs into lemmas, so the answer as it was elaborated has others than the one in it. -/
private def withoutProofs (term : Expr) : MetaM Expr :=
  Meta.transform term fun part => do
    if ← isProof part then return .done (mkApp (mkConst ``lcProof) (← inferType part)) else return .continue

/-- Makes all variables alike, since the answer and the statement each bind their own, and `let` like `have`. -/
private partial def shapeOf (term : Expr) : Expr :=
  term.replace fun
    | .bvar _ | .fvar _ => mkConst `_variable
    | .app (.const ``lcProof _) _ => mkConst `_proof
    | .letE _ _ value body _ => mkApp2 (mkConst `_let) (shapeOf value) (shapeOf body)
    | .mdata _ inner => shapeOf inner
    | _ => none

private def bodyOf : Expr → Expr
  | .lam _ _ body _ => bodyOf body
  | term => term

structure Question where
  statement : Expr
  answer : Expr
  /-- By which the answer is known in the statement. -/
  shape : Expr
  /-- The shapes of what it gives for its arguments. Lean keeps only that of a hypothesis such as `answer(…) n`. -/
  values : Array Expr

/--
Unfolds the definition that is the answer. If `isDeep`, also the user's other definitions, short of recursion. `around`
are the terms of which the answer is a part.
-/
def Question.of (session : Session) (statement answer : Expr) (around : Array Expr) (isDeep : Bool) :
    MetaM Question := do
  let shapeAt (term : Expr) : MetaM Expr := do shapeOf <$> withoutProofs (← instantiateMVars term).headBeta
  let shape := shapeOf (← withoutProofs answer)
  let applications ← around.filterM fun term => pure term.isApp <&&> (· == shape) <$> shapeAt term.getAppFn
  let values ← applications.mapM shapeAt
  let unfold (term : Expr) : MetaM TransformStep := do
    let .const name levels := term.getAppFn | return .continue
    unless (← isOwnDefinition session name) && !(← isRecursiveDefinition name) do return .continue
    let value ← withoutProofs (← instantiateValueLevelParams (← getConstInfo name) levels)
    -- The answer is kept whole, so that it can be found.
    if shapeOf value == shape then return .continue (mkAppN value term.getAppArgs)
    return if isDeep then .visit (value.beta term.getAppArgs) else .continue
  let statement ← Core.transform (← withoutProofs statement) unfold
  return { statement, answer := answer.consumeMData, shape, values }

/-- Whether a part of the statement is the answer, a value of it, or membership in it. -/
partial def Question.isAnswer (question : Question) (part : Expr) : Bool :=
  let (answer, part) := (question.shape, shapeOf part)
  let isValue := question.values.contains part || (bodyOf answer).isApp && bodyOf part == bodyOf answer
  let isMembership := part.isAppOfArity ``Membership.mem 5 && question.isAnswer (part.getArg! 3)
  part == answer || part.getAppFn == answer || isValue || isMembership

/-- The statement with an unknown in the answer's place. -/
def Question.withoutAnswer (question : Question) : MetaM Expr :=
  Meta.transform question.statement fun part => do
    unless question.isAnswer part do return .continue
    return .done (← mkFreshExprMVar (← inferType part))

end Prove
