import Prove.File.Question

/-! Telling an answer that leaves a theorem nothing to say, since no values meet its hypotheses. -/

namespace Prove
open Lean Meta Elab

/-- Whether Lean's own tactics prove `False` from the hypotheses in scope, without those that are `unused`. -/
private def areContradictory (unused : Array Expr) : MetaM Bool := do
  let tactics := [← `(tactic| contradiction), ← `(tactic| omega), ← `(tactic| simp_all), ← `(tactic| grind)]
  tactics.anyM fun (tactic : TSyntax `tactic) => withoutModifyingState do
    let goal ← mkFreshExprSyntheticOpaqueMVar (mkConst ``False)
    let goal ← goal.mvarId!.tryClearMany (unused.map (·.fvarId!))
    let left ← withinLimits (Tactic.run goal (Tactic.withoutRecover (Tactic.evalTactic tactic))).run'
    return left.any (·.isEmpty)

/-- Whether the answer is to blame for hypotheses that contradict each other. -/
def isVacuous (question : Question) : MetaM Bool :=
  withLCtx {} #[] <| forallTelescope question.statement fun variables conclusion => do
    let hypotheses ← variables.filterM (isProof ·)
    let answered ← hypotheses.filterM fun hypothesis => return ((← inferType hypothesis).find? question.isAnswer).isSome
    if answered.isEmpty then return false
    -- A theorem that concludes `False` means its hypotheses to clash, though not the answer with itself.
    if conclusion.isFalse then return ← areContradictory (hypotheses.filter (!answered.contains ·))
    areContradictory #[] <&&> not <$> areContradictory answered

end Prove
