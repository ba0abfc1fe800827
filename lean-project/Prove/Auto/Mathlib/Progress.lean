import Prove.Auto.Mathlib.Shape

/-! For rules that write several lines, each of which depends on what the last has left. -/

namespace Prove.Auto
open Lean Meta Elab Tactic

/-- Tactics that have been run, and the goal that they leave. That is `True` if they leave none. -/
structure Progress where
  lines : Array String := #[]
  goal : MVarId

namespace Progress

def step (progress : Progress) (text : String) : OptionT AutoM Progress := do
  let (_, goals) ← OptionT.mk (bounded 8000 (traced { kind := .run, rule := `steps, text } (runTactics progress.goal text)))
  return ⟨progress.lines.push text, ← goals.head?.getDM (return (← mkFreshExprMVar (mkConst ``True)).mvarId!)⟩

/-- The laws that `simp` uses. Lean warns of the others. -/
private def usedLaws (goal : MVarId) (call : String) (laws : Array String) : MetaM (Array String) := goal.withContext do
  let (tactic, found) := (← parse `tactic call, ← IO.mkRef (#[] : Array Origin))
  let copy ← mkFreshExprSyntheticOpaqueMVar (← goal.getType)
  discard <| Term.TermElabM.run' <| Term.withoutErrToSorry <| Tactic.run copy.mvarId! <| withoutRecover do
    let { ctx, simprocs, .. } ← mkSimpContext tactic (eraseLocal := false)
    found.set (← simpLocation ctx simprocs none (expandOptLocation tactic[5])).usedTheorems.toArray
  let used ← (← found.get).mapM fun
    | .decl name .. => pure name
    | .fvar id => id.getUserName
    | .stx _ written => pure ((written.find? (·.isIdent)).elim .anonymous (·.getId))
    | _ => pure .anonymous
  laws.filterM fun law => do
    let name := ((wordsOf law).find? fun word => !["", "show"].contains word).getD "" |>.toName
    let names := name :: (← resolveGlobalName name).map (·.1)
    return used.any fun origin => names.contains origin || names.contains origin.getPrefix

/-- Rewrites with those of the laws that apply. The instances of a goal that is classical may stay so for now. -/
def rewriting (progress : Progress) (laws : Array String) (options location := "") : OptionT AutoM Progress := do
  let call (laws : Array String) := s!"simp{options} only{bracketed laws}{location}"
  if (← targetOf progress.goal).getUsedConstants.contains ``Classical.propDecidable && options.isEmpty then
    let used ← OptionT.mk <| sandboxed <| bounded 3000 <| withFreshCache do
      addInstance ``Classical.propDecidable .local 10
      usedLaws progress.goal (call laws) laws
    progress.step s!"classical {call used}"
  else progress.step (call (← OptionT.mk (sandboxed (bounded 3000 (usedLaws progress.goal (call laws) laws)))))

end Progress

end Prove.Auto
