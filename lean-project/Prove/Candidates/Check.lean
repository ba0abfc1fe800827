import Prove.Candidates.Salvage
import Prove.Candidates.Sketch

/-! The verdict on a candidate. It guides the search and proves nothing. -/

namespace Prove
open Lean

inductive Checked where
  | accepted (trial : Trial) (holes : Array Hole) (footing : Footing)
  | rejected (trial : Trial) (failure : String) (errors : Array Diagnostic) (salvage : Option String)

def Checked.trial : Checked → Trial
  | .accepted trial .. | .rejected trial .. => trial

/-- Rejects a trial that Lean itself had no error for, at an offset in one of its runs. -/
private def objection (trial : Trial) (failure message : String) (run := trial.helpers.size) (offset := 0) : Checked :=
  let linesBefore := (trial.helpers.extract 0 run).foldl (· + lineCount ·.code + 1) 0
  let within := trial.runs[run]?.map fun run => lineCount (run.item.text.get ⟨run.span.start, offset⟩)
  let line := linesBefore + within.getD 1
  .rejected trial failure #[{ line, column := 0, endLine := line, endColumn := 0, message }] none

private def assess (subject : Subject) (draft : Draft) (trial : Trial) : SessionM Checked := do
  if trial.failed then
    if draft.isBridge && trial.helpers.all (·.effect.errors.isEmpty) then
      return objection trial "wrong_plan"
        s!"the code states something else. What has to be proved is\n{subject.goal.header}"
    let errors ← diagnosticsOf trial
    return .rejected trial (failureOf trial errors) errors (salvage trial)
  unless ← trial.keepsMeaning subject do
    return objection trial "wrong_plan" s!"the code changes what {subject.goal.name} means"
  let holes ← match ← holesOf subject trial with
    | .ok holes => pure holes
    | .error (run, hole, reason) =>
      return objection trial "format" s!"this `sorry` cannot be left: {reason}" run (spanOf hole).start
  let roots := if holes.isEmpty then trial.main.constants else trial.runs.flatMap (·.constants)
  let footing ← footingOf subject.place.state trial.main.effect.after roots
  -- Only the declarations with a hole may have a `sorry`.
  let open_ := (holes.filterMap (trial.runs[·.run]?)).flatMap (·.constants) |>.map ownerOf
  -- The target's command may hold other targets, as a `mutual` block does.
  let place := subject.place
  let siblings :=
    ((place.step.constants.eraseIdxIfInBounds place.target.index).filter fun _ => subject.isRoot).map ownerOf
  let (theirs, own) := footing.added.partition (siblings.contains ·.owner)
  if let some flaw := flawIn subject.policy (own.filter (!open_.contains ·.owner)) then
    return objection trial "failed_step" s!"this is no proof: {flaw}"
  let assumes := footing.assumes ++ (theirs.filter (·.hasSorry)).map (toString ·.owner)
  return .accepted trial holes { footing with assumes }

/-- A finished proof without the helpers that it did not use after all, if there are any. -/
private def withoutUnused (trial : Trial) (holes : Array Hole) (footing : Footing) : Option String := do
  guard (!holes.any (·.needed))
  let used := trial.helpers.filter fun run => !run.item.isOpen && run.constants.any fun name =>
    footing.added.any (·.info.name == name)
  let kept := keepNeeded trial.main.item.stx (trial.helpers.map (·.item)) fun item =>
    item.isAmbient && (!item.isLemma || used.any (·.item.ids == item.ids))
  guard (kept.size < trial.helpers.size)
  return paragraphs ((kept.map (·.code)).push trial.main.code)

partial def checkDrafts (subject : Subject) (drafts : Array Draft) (mayRewrite := true) : GateM Checked := do
  let mut failure : Option Checked := none
  for draft in drafts do
    let trial ← tryDraft subject draft
    let again (code : String) : GateM Checked := do checkDrafts subject (← draftsOf subject code) false
    if trial.runs.any (!·.searches.isEmpty) && !trial.failed then
      if let some code ← if mayRewrite then withSuggestions trial else pure none then return ← again code
      return objection trial "format" "a search tactic such as `exact?` may not stay in a proof: write out the step"
    match ← assess subject draft trial with
    | checked@(.accepted _ holes footing) =>
      let lean ← ((withoutUnused trial holes footing).filter fun _ => mayRewrite).mapM again
      return (lean.filter (· matches .accepted ..)).getD checked
    -- The reply's own wording gives the truer errors, and the first reading of its definitions the likelier ones.
    | checked => if failure.isNone || draft.isBridge && drafts.size ≤ 2 then failure := checked
  failure.elim (refuse "only the text between the EVOLVE-BLOCK markers may change") pure

def check (subject : Subject) (code : String) : GateM Checked := do
  if isBlank code then refuse "there is no Lean code"
  checkDrafts subject (← draftsOf subject code)

def Checked.report (subject : Subject) : Checked → SessionM Json
  | .accepted trial holes { assumes, .. } => return Json.mkObj [
      ("verdict", if holes.isEmpty then "proof" else "sketch"), ("verified", toJson (← verifiedIn subject trial)),
      ("sketch", Json.mkObj [("text", trial.text), ("holes", toJson holes), ("assumes", toJson assumes)])]
  | .rejected trial failure errors salvage => return Json.mkObj [
      ("verdict", "rejected"), ("failure", failure), ("text", trial.text), ("errors", toJson errors),
      ("verified", toJson (← verifiedIn subject trial)), ("salvage", toJson salvage)]

end Prove
