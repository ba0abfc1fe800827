import Prove.File.Document
import Prove.File.Markers

/-! Answer slots: the only holes that take data. -/

namespace Prove
open Lean Meta Elab

structure Slot where
  id : String
  owner : String
  /-- The index of its command. -/
  step : Nat
  /-- Its placeholder. -/
  span : Span
  deriving Inhabited

private def isAnswer (stx : Syntax) : Bool :=
  stx.getNumArgs == 3 && stx[0].getAtomVal == "answer(" || stx.getNumArgs == 4 && stx[0].getAtomVal == "answer"

private def insideAnswer (stx : Syntax) : Syntax := stx[stx.getNumArgs - 2]

/-- Whether it is PutnamBench's `abbrev …_solution := sorry`. -/
def Decl.isSolution (decl : Decl) : Bool :=
  !decl.isTheorem && (toString decl.id).endsWith "_solution" && decl.bareHole?.isSome

/-- The placeholders of a declaration, given the file's EVOLVE-VALUE regions. -/
def placeholders (decl : Decl) (valueRegions : Array Span) : Array Span :=
  let marked := valueRegions.filterMap fun region =>
    if region.start < decl.span.start || decl.span.stop < region.start then none else
      match nodesIn region decl.node with
      | #[node] => some (spanOf node)
      | _ => none
  let answers := ((nodes isAnswer decl.node).map insideAnswer).filter isHole
  let solution := if decl.isSolution then decl.term? else none
  let all := (answers ++ solution.toArray).map spanOf ++ marked
  (all.foldl (fun all span => if all.contains span then all else all.push span) #[]).qsort (·.start < ·.start)

/-- What stands in `changed` where `original` has a placeholder. -/
partial def counterpart (placeholder : Span) (original changed : Syntax) : Option Syntax := do
  if spanOf original == placeholder || isAnswer original && !isAnswer changed then return changed
  guard (original.getKind == changed.getKind && original.getNumArgs == changed.getNumArgs)
  let index ← original.getArgs.findIdx? fun child => child.getPos?.isSome && (spanOf child).contains placeholder
  counterpart placeholder original[index] changed[index]

/-- The value that `changed` gives to a slot of `original`. -/
def answerIn (placeholder : Span) (original changed : Decl) : Option Syntax := do
  let byOrder := do
    let index ← (nodes isAnswer original.node).findIdx? fun stx => (spanOf stx).contains placeholder
    insideAnswer <$> (nodes isAnswer changed.node)[index]?
  let byPlace :=
    if (spanOf original.value).contains placeholder then counterpart placeholder original.value changed.value
    else counterpart placeholder original.signature changed.signature
  let answer ← byOrder <|> byPlace
  guard ((holesIn answer).isEmpty && !answer.hasMissing)
  return answer

/-- Runs `action` on the term that was elaborated at `span` and on those around it, in its local context. -/
def withTermAt (step : Step) (span : Span) (action : Expr → Array Expr → MetaM α) : SessionM (Option α) := do
  let effect ← elaborate step.toParsed step.before
  let innermostLast := effect.collect fun
    | context, .ofTermInfo term => if (spanOf term.stx).contains span then some (context, term) else none
    | _, _ => none
  let some (context, term) := innermostLast.find? (spanOf ·.2.stx == span) <|> innermostLast.back? | return none
  context.runMetaM term.lctx do action (← instantiateMVars term.expr) (innermostLast.map (·.2.expr))

def Slot.type (slot : Slot) (step : Step) : SessionM String := do
  return (← withTermAt step slot.span fun term _ => return toString (← ppExpr (← inferType term))).getD "?"

end Prove
