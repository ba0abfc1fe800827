import Prove.Compare
import Prove.File.Targets

/-! What the judge has to know of a target's surroundings: its section's variables, and its `mutual` block. -/

namespace Prove
open Lean Meta Elab

/-- A statement without its universes, and without the default values of its binders. -/
private def plain (statement : Expr) : CoreM Expr := do
  let statement ← Core.transform statement (post := fun term => return .done term.cleanupAnnotations.headBeta)
  return statement.replaceLevel fun _ => some .zero

/--
Whether the statement that a disproof has to negate is all that the user would have had to prove. Lean runs the user's
own command with `sorry` for its proof. The goal there, under every hypothesis in scope, must be that statement.
-/
def isWholeStatement (document : Document) (target : Target) : SessionM Bool := do
  if target.kind != .theorem || target.obstacle.isSome then return false
  let (step, decl) ← document.stepOf target
  let some stated := step.closed[target.index]?.bind step.after.env.find? | return false
  let goals := (← step.withoutProof decl).collect fun
    | context, .ofTacticInfo tactic =>
      if isHole tactic.stx && (spanOf tactic.stx).start ≥ decl.headerStop then
        tactic.goalsBefore.head?.map ({ context with mctx := tactic.mctxBefore }, ·)
      else none
    | _, _ => none
  let some (context, goal) := goals[0]? | return false
  context.runMetaM {} <| goal.withContext do
    let hypotheses := (← getLCtx).foldl (init := #[]) fun all local_ =>
      if local_.isAuxDecl then all else all.push local_.toExpr
    let whole ← plain (← instantiateMVars (← mkForallFVars hypotheses (← goal.getType)))
    return Compare.run (Compare.ownConstants step.after.env) (← getEnv) (Compare.terms (← plain stated.type) whole)

/-- A proof may give a definition new arguments from the section only if nothing below it uses the definition. -/
def newArgumentsObjection (document : Document) (target : Target) (solution : Environment) : Option String := do
  let step ← document.steps[target.step]?
  guard (step.closed != step.constants)
  let (old, new) := (← step.after.env.find? target.constant, ← solution.find? target.constant)
  guard (old.type.getNumHeadForalls != new.type.getNumHeadForalls)
  let user ← (constantsOfFile document.final.env).find? fun info =>
    !step.after.env.contains info.name && (references info).contains old.name
  return s!"its proof takes in a section variable as a new argument, which `{ownerOf user.name}` does not give it"

/--
Another target of the same `mutual` block that still has a hole in `command`, if this one has none. They share their
auxiliary constants, so the `sorry` cannot be told by the constant that holds it.
-/
def openSibling? (targets : Array Target) (target : Target) (command : Parsed) : Option String := do
  let isOpen (target : Target) := command.decls[target.index]?.all fun decl => !(holesIn decl.node).isEmpty
  guard (!isOpen target)
  (·.name) <$> targets.find? fun other => other.step == target.step && !other.isStray && isOpen other

end Prove
