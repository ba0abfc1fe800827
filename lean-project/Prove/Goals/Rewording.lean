import Lean

/-! Whether one statement only rewords another, so that proving it would be no step forward. -/

namespace Prove
open Lean Meta Elab

/-- In thousands, as `maxHeartbeats` counts. -/
def rewordingHeartbeats := 2000

private def briefly (test : MetaM Bool) : MetaM Bool :=
  withCurrHeartbeats <| withTheReader Core.Context ({ · with maxHeartbeats := rewordingHeartbeats * 1000 }) <|
    withoutModifyingState <| tryCatchRuntimeEx test fun _ => pure false

/-- Runs `action` on a statement's variables and on what it claims of them, without assuming its hypotheses. -/
private def withClaim (statement : Expr) (action : Array Expr → Expr → MetaM α) : MetaM α :=
  forallTelescope statement fun binders body => do
    let hypotheses ← binders.filterM fun binder => isProof binder
    let claim ← mkForallFVars hypotheses body
    let variables := binders.filter fun binder => !hypotheses.contains binder && claim.containsFVar binder.fvarId!
    withErasedFVars (hypotheses.map (·.fvarId!)) (action variables claim)

/-- Whether applying `premise` to the hypotheses at hand gives `conclusion`. -/
private def applies (premise conclusion : Expr) : MetaM Bool := briefly do
  let proof ← mkFreshExprMVar (← mkArrow premise conclusion)
  let (fact, rest) ← proof.mvarId!.intro1
  let goal ← (← rest.intros).2.casesAnd
  let facts _ : TermElabM (List Expr) := do
    (← getLocalHyps).toList.flatMapM fun fact => return fact :: (← observing? fact.applySymm).toList
  let open_ ← SolveByElim.solveByElim { maxDepth := 6, constructor := true, exfalso := false } [] facts [goal]
  return open_.isEmpty && (← instantiateMVars (.mvar rest)).containsFVar fact

private def grinds (claim : Expr) : MetaM Bool := briefly do
  let tactic ← ofExcept (Parser.runParserCategory (← getEnv) `tactic "grind")
  let goal ← mkFreshExprMVar claim
  let open_ ← (Term.withoutErrToSorry (Tactic.run goal.mvarId! (Tactic.withoutRecover (Tactic.evalTactic tactic)))).run'
  return open_.isEmpty && !(← instantiateMVars goal).hasSorry

/-- Whether a hypothesis compares a variable with a fixed value, as `n < 8` does. -/
private def isBound (hypothesis : Expr) : Bool :=
  let arguments := hypothesis.getAppArgs
  [``LT.lt, ``LE.le, ``GT.gt, ``GE.ge, ``Eq, ``Ne].any hypothesis.isAppOf &&
    match (arguments.extract (arguments.size - 2) arguments.size).filter (·.hasFVar) with
    | #[side] => side.isFVar
    | _ => false

/--
Whether `claim` is one case of `other`: it has a bound, or the same conclusion and any hypothesis, that those of `other`
do not imply. That is a step forward even where the remaining case is easy.
-/
private def isCaseOf (claim other : Expr) : MetaM Bool :=
  forallTelescope other fun given wanted => do
    let hypotheses ← forallTelescope claim fun own conclusion => do
      (← own.mapM inferType).filterM fun hypothesis => do
        let isClosed := !own.any (hypothesis.containsFVar ·.fvarId!)
        pure isClosed <&&> isProp hypothesis <&&>
          pure (isBound hypothesis || conclusion == wanted && !conclusion.occurs hypothesis)
    hypotheses.anyM fun hypothesis => do notM (grinds (← mkForallFVars given hypothesis))

/-- A lemma with more variables, or one that claims more at each value, may carry an induction that the other cannot. -/
def rewords (a b : Expr) : MetaM Bool := briefly (isDefEq a b) <||> withClaim a fun variables claim => do
  let other ← withClaim b fun variables claim => mkLambdaFVars variables claim
  unless other.getNumHeadLambdas == variables.size do return false
  let pointwise := mkIff claim (other.beta variables)
  (applies a b <&&> applies b a) <||> (isTypeCorrect pointwise <&&> grinds pointwise <&&> notM (grinds claim) <&&>
    notM (isCaseOf claim (other.beta variables)))

end Prove
