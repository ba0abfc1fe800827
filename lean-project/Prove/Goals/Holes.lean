import Prove.Base.Elaborate

/-! The goals that Lean met at the holes of a command. -/

namespace Prove
open Lean Meta Elab

structure HoleSite where
  stx : Syntax
  context : ContextInfo
  goal : MVarId

def HoleSite.isTerm (site : HoleSite) : Bool := site.stx.isOfKind ``Parser.Term.sorry

/-- In the order of the text. One hole can have several goals, as in `<;> sorry`, or none. -/
def holeSites (effect : Effect) : IO (Array HoleSite) := do
  let infos := effect.collect fun context info =>
    if isHole info.stx && isOriginal info.stx then some (context, info) else none
  let sites ← infos.flatMapM fun (context, info) => do
    match info with
    | .ofTacticInfo tactic =>
      let closed := tactic.goalsBefore.filter (!tactic.goalsAfter.contains ·)
      return closed.toArray.map (⟨tactic.stx, { context with mctx := tactic.mctxBefore }, ·⟩)
    | .ofTermInfo term => context.runMetaM term.lctx <| withLocalInstances (term.lctx.decls.toList.filterMap id) do
      let goal ← mkFreshExprSyntheticOpaqueMVar (← inferType term.expr)
      return #[⟨term.stx, { context with mctx := ← getMCtx, ngen := ← getNGen }, goal.mvarId!⟩]
    | _ => return #[]
  return (sites.zipIdx.qsort fun (a, i) (b, j) =>
    (spanOf a.stx).start < (spanOf b.stx).start || (spanOf a.stx).start == (spanOf b.stx).start && i < j).map (·.1)

/-- Runs `action` on a hole's goal, in its scope but in `state`'s environment. -/
def HoleSite.run (site : HoleSite) (state : State) (action : MVarId → TermElabM α) : SessionM α :=
  runMeta state do
    setMCtx site.context.mctx
    setNGen (site.context.ngen.mkChild.1)
    let scoped_ (context : Core.Context) : Core.Context :=
      { context with currNamespace := site.context.currNamespace, openDecls := site.context.openDecls }
    withTheReader Core.Context scoped_ do site.goal.withContext (action site.goal)

/-- The goal as the infoview prints it. -/
def HoleSite.print (site : HoleSite) (state : State) : SessionM String :=
  site.run state fun goal => return toString (← ppGoal goal)

/-- Like `run`, for tactics: the declaration itself is taken out of the context, so that they cannot assume it. -/
def HoleSite.runOnGoal (site : HoleSite) (state : State) (action : MVarId → TermElabM α) : SessionM α :=
  site.run state fun goal => do
    let recursion :=
      (← getLCtx).foldl (init := #[]) fun found local_ => if local_.isAuxDecl then found.push local_.fvarId else found
    let goal ← goal.tryClearMany recursion
    Term.withDeclName (site.context.parentDecl?.getD `goal) (goal.withContext (action goal))

/-- A hole's goal as a closed statement. -/
structure Closed where
  statement : Expr
  /-- How many of its leading binders are variables of the hole's context. -/
  binders : Nat
  /-- The variables that a lemma with this statement is applied to. -/
  arguments : Array Name
  /-- Those of them that have their name only after `expose_names`. -/
  exposed : Array Name

/-- In a loop, a `let mut` variable is defined by one that Lean hides. Here it stands for any value. -/
private def withoutHiddenValues (goal : MVarId) : MetaM MVarId := do
  let context := (← goal.getDecl).lctx
  let isHidden (id : FVarId) := (context.find? id).any (·.isImplementationDetail)
  context.foldrM (init := goal) fun local_ goal => do
    let some value := local_.value?.filter fun _ => !local_.isImplementationDetail | return goal
    if (← instantiateMVars value).hasAnyFVar isHidden then goal.clearValue local_.fvarId else return goal

def closeGoal (goal : MVarId) : MetaM Closed := do
  let goal ← withoutHiddenValues goal
  let before := (← goal.getDecl).lctx
  let goal ← goal.exposeNames
  goal.withContext do
    let locals := (← getLCtx).foldl (init := #[]) fun locals local_ =>
      if local_.isImplementationDetail then locals else locals.push local_
    let statement ← instantiateMVars (← mkForallFVars (locals.map (·.toExpr)) (← goal.getType) (usedLetOnly := false))
    let statement :=
      ((← getMCtx).levelMVarToParam (collectLevelParams {} statement).params.contains (fun _ => false) statement).expr
    if statement.hasMVar || statement.hasFVar || statement.hasSorry then throwError "its goal depends on another hole"
    let statement ← Core.transform statement (post := fun term => return .done term.cleanupAnnotations.headBeta)
    let variables := locals.filter (!·.isLet)
    let exposed := variables.filter fun local_ => (before.find? local_.fvarId).any (·.userName != local_.userName)
    let binders := (locals.takeWhile (!·.isLet)).size
    return { statement, binders, arguments := variables.map (·.userName), exposed := exposed.map (·.userName) }

end Prove
