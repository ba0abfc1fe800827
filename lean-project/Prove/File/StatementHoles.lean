import Prove.File.Targets
import Prove.Reply.Fill

/-!
Proof holes inside a statement, such as the bound in `xs[1]'sorry`. A reply may not change a statement, so these are
filled at load by a few standard tactics. The statement means the same whichever proof it holds.
-/

namespace Prove
open Lean

private def statementTactics : List String := ["decide", "omega", "assumption", "simp", "simp_all", "grind"]

/-- The first tactic after which the command, with its proof left out, has no error. -/
private def fillFor (step : Step) (decl : Decl) (hole : Syntax) : SessionM (Option Edit) :=
  statementTactics.findSomeM? fun tactic => do
    let fill := fillWithTactics step.text step.stx (spanOf hole) tactic
    let proof : Edit := ⟨⟨decl.headerStop, (spanOf decl.value).stop⟩, " := by sorry "⟩
    let command := parseOne (step.text.edited (spanOf step.stx) #[fill, proof] |> trimEnd) step.before
    return if (← elaborate command step.before).errors.isEmpty then some fill else none

/-- The edits that fill the holes in a target's statement, or the obstacle that one of them is. -/
def statementFills (document : Document) (target : Target) : ExceptT Obstacle SessionM (Array Edit) := do
  if target.obstacle.isSome then return #[]
  let (step, decl) ← document.stepOf target
  let holes := (holesIn decl.signature).filter fun hole => target.slots.all (!·.span.contains (spanOf hole))
  let advice := "State that as a lemma above it, and use the lemma there"
  if holes.isEmpty && target.slots.isEmpty && (step.after.env.find? target.constant).any (·.type.hasSorry) then
    throwThe Obstacle ⟨"blocked", s!"its statement has a `sorry` from a macro or a `variable`. {advice}"⟩
  holes.mapM fun hole => do
    let some fill ← fillFor step decl hole
      | let line := (step.text.position (spanOf hole).start).line
        throwThe Obstacle ⟨"blocked", s!"no standard tactic fills the `sorry` in its statement, on line {line}. {advice}"⟩
    return fill

end Prove
