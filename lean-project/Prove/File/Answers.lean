import Prove.File.Objections
import Prove.File.Restatement
import Prove.File.Vacuity

/-! Writing answers into a file, and whether they do. -/

namespace Prove
open Lean

/-- By the id of the slot. -/
abbrev Answers := List (String × String)

def answersOf : Json → Answers
  | .obj fields => fields.foldl (fun answers id value => (id, value.getStr?.toOption.getD "") :: answers) []
  | _ => []

def answerEdits (text : Text) (slots : Array Slot) (answers : Answers) : Array Edit :=
  slots.filterMap fun slot => (answers.lookup slot.id).map fun answer =>
    ⟨slot.span, hang (text.position slot.span.start).column answer⟩

/-- Where an edit's text stands once all of `edits` are made. -/
private def spanAfter (edits : Array Edit) (edit : Edit) : Span :=
  let earlier := edits.filter (·.span.start < edit.span.start)
  let start := earlier.foldl (init := edit.span.start) fun start other =>
    start + other.text.utf8ByteSize + other.span.start - other.span.stop
  ⟨start, start + edit.text.utf8ByteSize⟩

private def faultOf (session : Session) (statement answer : Expr) (around : Array Expr) : MetaM (Option String) := do
  let examine (isDeep : Bool) : MetaM (Option String) := do
    let question ← Question.of session statement answer around isDeep
    if let some reason ← restatement session question then return s!"only restates the question: {reason}"
    if ← isVacuous question then return "makes the theorem's hypotheses contradict each other"
    return none
  -- A statement may be too large to unfold.
  (← withinLimits (examine true) (heartbeats := 60000)).getDM (examine false)

/-- Why the answers that were written into `answered` by `edits` do not do for a target. -/
def answerRefusal (answered : Document) (target : Target) (edits : Array Edit) : SessionM (Option String) := do
  let (step, _) ← answered.stepOf target
  let some info := (step.after.env.find? step.constants[target.index]!).filter (!·.type.hasSyntheticSorry)
    | return "the statement does not elaborate with this answer"
  for slot in target.slots do
    let some edit := edits.find? (·.span == slot.span) | return s!"the answer slot of {slot.owner} is not filled"
    let some holder := answered.steps[slot.step]? | continue
    if let some error := holder.errors[0]?.filter fun _ => slot.step != target.step then
      return s!"the answer does not elaborate: {← error.data.toString}"
    let session ← read
    let faultOf answer around := withEnv step.after.env (faultOf session info.type answer around)
    match ← withTermAt holder (spanAfter edits edit) faultOf with
    | some none => continue
    | some (some fault) => return s!"`{edit.text}` {fault}"
    | none => return s!"`{edit.text}` is not a term"
  return none

end Prove
